#include "tools/mps-debug/Subject.h"

#include "dialect/IR/ElementTypes.h"
#include "dialect/IR/ShapeRules.h"
#include "dialect/Model/Deferral.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/OutputFile.h"
#include "lowering/Driver/Arguments.h"
#include "runtime/Io/Elements.h"
#include "tools/Common/Running/EngineChoice.h"
#include "tools/mps-debug/Variant.h"

using namespace mlir;

namespace mps::debug {

Subject::Subject(Tool &tool) : tool(tool) {
  tool.getOptions().addString("--function", "NAME",
                              "the function (default: main)", functionName);
  loading.addTo(tool.getOptions());
}

void Subject::addRunOptions() {
  inputs.addTo(tool.getOptions());
  jit.addCodeOptionsTo(tool.getOptions());
  timeout.addTo(tool.getOptions());
  addThreadsOption(tool.getOptions());
}

void Subject::addSelectionOption(StringRef help) {
  tool.getOptions().addList("--ops", "LIST", help, [this](StringRef list) {
    for (StringRef pattern : llvm::split(list, ','))
      patterns.push_back(pattern.str());
    return llvm::Error::success();
  });
}

llvm::Expected<FunctionOpInterface>
Subject::bindShapes(FunctionOpInterface function) {
  if (!inputs.hasInputs() && inputs.shapes.empty())
    return checkConverted(function, convertFirst);
  if (llvm::Error error =
          mps::getArguments(inputs, getSignature(function), Precision::Declared,
                            tool.getConsole())
              .moveInto(arguments))
    return error;
  return model->bindShapes(function, getShapes(*arguments));
}

llvm::Error Subject::load(ArrayRef<std::string> positional) {
  if (llvm::Error error = getModelPath(positional).moveInto(modelPath))
    return error;
  timeout.start(modelPath);
  tool.getConsole().setActivity("loading the model");
  ModelSummary summary;
  llvm::Expected<Model> loaded =
      loadModel(modelPath, loading, summary, tool.getConsole());
  if (!loaded)
    return loaded.takeError();
  model.emplace(std::move(*loaded));
  llvm::Expected<FunctionOpInterface> function =
      model->getFunction(functionName);
  if (function && isDeferred(*function))
    function = bindShapes(*function);
  if (!function)
    return function.takeError();
  graph.emplace(*function);
  return llvm::Error::success();
}

llvm::Error Subject::checkWritable(StringRef path) const {
  for (const std::string &source : inputs.getPaths())
    protectInput(source);
  return checkNotInput(path);
}

/// A copy of `source` in the type that the engine carries `value` in.
static llvm::Expected<Tensor> convertFor(Value value, TensorView source,
                                         Precision precision) try {
  Type type = elementTypeOf(value);
  ElementType element =
      toElementType(precision == Precision::Wide ? getWideType(type) : type);
  return convertTensor(resolveOpaque(source, element), element);
} catch (const std::invalid_argument &error) {
  return makeInputError(error.what());
}

llvm::Expected<Values> Subject::run(ArrayRef<Value> wanted, RunMode mode,
                                    ArrayRef<Feed> feeds) {
  Console &console = tool.getConsole();
  FunctionOpInterface original = graph->getFunction();
  if (!arguments)
    if (llvm::Error error = mps::getArguments(inputs, getSignature(original),
                                              mode.precision, console)
                                .moveInto(arguments))
      return error;

  // Copies, since state is updated in place.
  std::vector<Tensor> given;
  for (auto [argument, tensor] :
       llvm::zip(original.getArguments(), *arguments)) {
    llvm::Expected<Tensor> copy =
        convertFor(argument, tensor.view(), mode.precision);
    if (!copy)
      return copy.takeError();
    given.push_back(std::move(*copy));
  }
  Variant variant(original);
  variant.dropResults();
  for (const auto &[value, tensor] : feeds) {
    // What the type cannot hold differs from our result, and is not passed on.
    std::optional<Tensor> copy =
        llvm::expectedToOptional(convertFor(value, tensor, mode.precision));
    if (!copy)
      continue;
    variant.cut(graph->getName(value), value);
    given.push_back(std::move(*copy));
  }
  for (auto [index, value] : llvm::enumerate(wanted))
    variant.addResult("wanted" + std::to_string(index), value);

  EngineOptions options = jit.apply(
      {.precision = mode.precision,
       .reportProgress = [&](StringRef text) { console.setActivity(text); }});
  std::vector<Tensor> results;
  console.setActivity("running");
  if (llvm::Error error =
          (mode.usesReference ? createReferenceEngine
                              : createJitEngine)(variant.finish(), options)
              ->run(given, results))
    return error;
  Values values;
  for (auto [value, result] : llvm::zip(wanted, results))
    values.try_emplace(value, std::move(result));
  return values;
}

} // namespace mps::debug
