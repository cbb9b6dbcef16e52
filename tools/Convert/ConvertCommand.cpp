#include "tools/Convert/ConvertCommand.h"

#include "dialect/Export/Export.h"
#include "dialect/Model/Versioning.h"
#include "dialect/Support/Errors.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mps {

ConvertCommand::ConvertCommand(Tool &tool) : tool(tool) {
  OptionParser &parser = tool.getOptions();
  parser.addString("-o", "OUT", "a .mlir, .mlirbc or .mpsgraphpackage to write",
                   outputPath);
  parser.addValue("--min-os", "OS",
                  "the oldest system that must read it, such as macos26",
                  [this](StringRef name) {
                    return getVersionForSystem(name).moveInto(version);
                  });
  loading.addTo(parser);
}

/// True if `path` is `outer` or lies in it, before or after following links.
static bool isWithin(StringRef path, StringRef outer) {
  SmallString<256> absolute = path;
  SmallString<256> resolved;
  std::ignore = sys::fs::make_absolute(absolute);
  sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  std::ignore = sys::fs::real_path(path, resolved);
  for (StringRef start : {absolute.str(), resolved.str()})
    for (StringRef part = start; !part.empty();
         part = sys::path::parent_path(part))
      if (sys::fs::equivalent(part, outer))
        return true;
  return false;
}

Expected<Status> ConvertCommand::run(ArrayRef<std::string> positional) {
  Expected<std::string> path = getModelPath(positional);
  if (!path)
    return path.takeError();
  if (outputPath.empty())
    return makeInputError("no output is given; name it with -o");
  Expected<ModelFormat> format = chooseModelFormat(outputPath);
  if (!format)
    return format.takeError();

  Console &console = tool.getConsole();
  console.setActivity("loading the model");
  ModelSummary summary;
  Expected<Model> model = loadModel(*path, loading, summary, console);
  if (!model)
    return model.takeError();
  if (isWithin(*path, outputPath) || isWithin(summary.graphPath, outputPath))
    return makeInputError(outputPath +
                          ": -o would overwrite the model that is read");

  console.setActivity("writing the model");
  if (Error error = exportModel(model->getRoot(), outputPath, *format, version))
    return error;
  tool.getReport()["dialect_version"] = version.str();
  return Status::Ok;
}

} // namespace mps
