#include "tools/Convert/ConvertCommand.h"

using namespace llvm;

namespace mps {

ConvertCommand::ConvertCommand(Tool &tool) : tool(tool) {
  output.addTo(tool.getOptions());
  loading.addTo(tool.getOptions());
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

  console.setActivity("writing the model");
  if (Error error =
          exportModel(model->getRoot(), output.path, *format, output.version))
    return error;
  tool.getReport()["dialect_version"] = output.version.str();
  return Status::Ok;
}

} // namespace mps
