#include "tools/mps-convert/ConvertCommand.h"

#include "dialect/Model/Deferral.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "lowering/Driver/Arguments.h"

using namespace llvm;

namespace mps {

ConvertCommand::ConvertCommand(Tool &tool) : tool(tool) {
  output.addTo(tool.getOptions());
  shapes.addTo(tool.getOptions());
  loading.addTo(tool.getOptions());
}

Error ConvertCommand::bindShapes(Model &model) const {
  if (!shapes.isEmpty()) {
    Expected<mlir::FunctionOpInterface> entry = model.getFunction();
    if (!entry)
      return entry.takeError();
    ModelSignature signature = getModelSignature(*entry, Precision::Declared);
    auto bound = shapes.bind(signature.inputs);
    if (!bound)
      return bound.takeError();
    if (Error error = model.bindShapes(*entry, *bound).takeError())
      return error;
  }
  return checkConverted(findDeferred(model.getRoot()),
                        "give them with --shape NAME=DIMS");
}

Expected<Status> ConvertCommand::run(ArrayRef<std::string> positional) {
  Expected<std::string> path = getModelPath(positional);
  if (!path)
    return path.takeError();
  Expected<ModelFormat> format = output.getFormat();
  if (!format)
    return format.takeError();

  Console &console = tool.getConsole();
  console.setActivity("loading the model");
  ModelSummary summary;
  Expected<Model> model = loadModel(*path, loading, summary, console);
  if (!model)
    return model.takeError();
  if (Error error = bindShapes(*model))
    return prefixError(*path, std::move(error));

  console.setActivity("writing the model");
  if (Error error =
          exportModel(model->getRoot(), output.path, *format, output.version))
    return error;
  tool.getReport()["dialect_version"] = output.version.str();
  return Status::Ok;
}

} // namespace mps
