#include "tools/mps-debug/Subject.h"

#include "dialect/IR/ElementTypes.h"
#include "dialect/IR/ShapeRules.h"
#include "dialect/Model/Deferral.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/OutputFile.h"
#include "lowering/Driver/Arguments.h"
#include "runtime/Io/Elements.h"
#include "tools/Common/Running/Binding.h"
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

llvm::Error Subject::buildGraph() {
  if (!isDeferred(entry)) {
    graph.emplace(entry);
    return llvm::Error::success();
  }
  if (!inputs.hasInputs() && inputs.shapes.empty() && !arguments)
    return checkConverted(entry, convertFirst);
  if (!arguments)
    if (llvm::Error error =
            mps::getArguments(inputs, getSignature(entry), Precision::Declared,
                              tool.getConsole())
                .moveInto(arguments))
      return error;
  if (llvm::Error error =
          convertForShapes(entry, getShapes(*arguments)).moveInto(bound))
    return error;
  graph.emplace(bound.function);
  return llvm::Error::success();
}

llvm::Error Subject::open() {
  tool.getConsole().setActivity("loading the model");
  ModelSummary summary;
  llvm::Expected<Model> loaded =
      loadModel(modelPath, loading, summary, tool.getConsole());
  if (!loaded)
    return loaded.takeError();
  container = summary.container;
  model.emplace(std::move(*loaded));
  return model->getFunction(functionName).moveInto(entry);
}

llvm::Error Subject::load(ArrayRef<std::string> positional) {
  if (llvm::Error error = getModelPath(positional).moveInto(modelPath))
    return error;
  timeout.start(modelPath);
  if (llvm::Error error = open())
    return error;
  return buildGraph();
}

Subject::Subject(const Subject &original, Unregistered)
    : tool(original.tool), loading(original.loading), jit(original.jit),
      functionName(original.functionName) {}

llvm::Expected<std::unique_ptr<Subject>>
Subject::loadTwin(const std::string &path) {
  std::unique_ptr<Subject> twin(new Subject(*this, {}));
  twin->modelPath = path;
  if (llvm::Error error = twin->open())
    return error;
  // In wide precision each argument's type is one that the twin's may be given
  // as.
  llvm::Expected<std::vector<Tensor>> copies = copyArguments(Precision::Wide);
  if (!copies)
    return copies.takeError();
  std::vector<NamedTensor> named;
  for (auto [port, tensor] : llvm::zip(getSignature(entry).arguments, *copies))
    named.push_back({port.name, std::move(tensor)});
  if (llvm::Error error = bindInputs(named, getSignature(twin->entry),
                                     Precision::Declared, tool.getConsole())
                              .moveInto(twin->arguments))
    return prefixError(path, std::move(error));
  if (llvm::Error error = twin->buildGraph())
    return error;
  return twin;
}

llvm::Error Subject::setInputs(InputOptions others) {
  inputs = std::move(others);
  arguments.reset();
  return isConvertedPerShape() ? buildGraph() : llvm::Error::success();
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

llvm::Expected<std::vector<Tensor>>
Subject::copyArguments(Precision precision) {
  FunctionOpInterface original = graph->getFunction();
  if (!arguments)
    if (llvm::Error error = mps::getArguments(inputs, getSignature(original),
                                              precision, tool.getConsole())
                                .moveInto(arguments))
      return error;
  std::vector<Tensor> given;
  for (auto [argument, tensor] :
       llvm::zip(original.getArguments(), *arguments)) {
    llvm::Expected<Tensor> copy =
        convertFor(argument, tensor.view(), precision);
    if (!copy)
      return copy.takeError();
    given.push_back(std::move(*copy));
  }
  return given;
}

EngineOptions Subject::getEngineOptions(Precision precision) {
  return jit.apply(
      {.precision = precision, .reportProgress = [this](StringRef text) {
         tool.getConsole().setActivity(text);
       }});
}

EngineMaker Subject::getPieceEngines(bool usesReference,
                                     std::shared_ptr<JitStore> store) {
  EngineOptions options = getEngineOptions(Precision::Wide);
  options.store = std::move(store);
  // There are hundreds, and each is done sooner than a file is read or a line
  // is printed.
  options.usesDiskCache = false;
  options.reportProgress = nullptr;
  return [=](FunctionOpInterface function) {
    return (usesReference ? createReferenceEngine : createJitEngine)(function,
                                                                     options);
  };
}

llvm::Expected<Values> Subject::run(ArrayRef<Value> wanted, RunMode mode,
                                    ArrayRef<Feed> feeds) {
  // Copies, since state is updated in place.
  std::vector<Tensor> given;
  if (llvm::Error error = copyArguments(mode.precision).moveInto(given))
    return error;
  Variant variant(graph->getFunction());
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

  std::vector<Tensor> results;
  tool.getConsole().setActivity("running");
  if (llvm::Error error =
          (mode.usesReference ? createReferenceEngine : createJitEngine)(
              variant.finish(), getEngineOptions(mode.precision))
              ->run(given, results))
    return error;
  Values values;
  for (auto [value, result] : llvm::zip(wanted, results))
    values.try_emplace(value, std::move(result));
  return values;
}

} // namespace mps::debug
