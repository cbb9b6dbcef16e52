#include "dialect/Import/CoreML/Pipeline.h"

#include "dialect/Import/CoreML/Defaults.h"
#include "dialect/Import/CoreML/Kinds.h"
#include "dialect/Import/CoreML/Network/Network.h"
#include "dialect/Import/CoreML/Program.h"
#include "dialect/Import/CoreML/Suppression.h"
#include "dialect/Import/Module.h"

using namespace mlir;

namespace mps::coreml {

/// Adds the model's outputs to `values`, from which it takes its inputs.
static void convertStage(Source &source, const ModelProto &model,
                         NamedTerms &values) {
  source.countOp();
  if (findNetwork(model))
    convertNetwork(source, model, values);
  else if (model.has_program())
    inlineProgram(source, model, values);
  else if (model.has_suppression())
    convertNamed(source.builder, "model", "nonMaximumSuppression",
                 [&] { convertSuppression(source.builder, model, values); });
  for (const ModelProto &stage : getStages(model))
    convertStage(source, stage, values);
}

void buildPipeline(Source &source, const ModelProto &model) {
  ImportBuilder &builder = source.builder;
  Interface interface(model, "main");
  FunctionBuilder function(builder, "main");
  NamedTerms values;
  for (const FeatureProto &input : *interface.inputs) {
    if (input.type().has_dictionary())
      refuse("the input '" + input.name() + "', which is a dictionary");
    values[input.name()] =
        function.addInput(input.name(), interface.getType(input, builder));
  }
  SmallVector<std::pair<StringRef, Type>> outputs;
  for (const FeatureProto &output : *interface.outputs)
    outputs.emplace_back(output.name(),
                         interface.getType(output, builder).getElementType());

  func::FuncOp built;
  try {
    convertStage(source, model, values);
    for (auto [name, type] : outputs)
      function.addOutput(name, getNamed(values, name).cast(type));
    built = function.finish();
  } catch (const BuildFailure &failure) {
    if (!function.canDefer(failure))
      throw;
    readAllWeights(model, source.constants);
    built = function.defer(failure, outputs);
  }
  addDefaults(built, model, "main");
  addFeatures(built, model, "main");
}

} // namespace mps::coreml
