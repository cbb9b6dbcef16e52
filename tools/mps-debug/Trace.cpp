#include "dialect/Support/Errors.h"
#include "tools/Common/Running/EngineChoice.h"
#include "tools/Common/TensorFile.h"
#include "tools/mps-debug/Commands.h"
#include "tools/mps-debug/Subject.h"

using namespace mlir;

namespace mps::debug {

namespace {

class Trace final : public Command {
public:
  explicit Trace(Tool &tool) : tool(tool), subject(tool) {
    OptionParser &parser = tool.getOptions();
    parser.addString("-o", "FILE", "the .npz or .safetensors to write",
                     outputPath);
    subject.addSelectionOption("only these, such as 7,20:30,v41_add,matmul");
    parser.addFlag("--layers",
                   "leave out the steps inside each layer of the source model",
                   skipsInnerSteps);
    subject.addRunOptions();
    addEngineOption(parser, mode.usesReference);
    addPrecisionOption(parser, mode.precision);
  }

  llvm::Expected<Status> run(ArrayRef<std::string> positional) override;

private:
  Tool &tool;
  Subject subject;
  RunMode mode;
  std::string outputPath;
  bool skipsInnerSteps = false;
};

} // namespace

llvm::Expected<Status> Trace::run(ArrayRef<std::string> positional) {
  if (outputPath.empty())
    return makeInputError("no output is given; name it with -o");
  if (llvm::Error error = subject.load(positional))
    return error;
  llvm::Expected<SmallVector<Value>> chosen = subject.getSelection();
  if (!chosen)
    return chosen.takeError();
  llvm::erase_if(*chosen, [&](Value value) {
    return skipsInnerSteps && !leavesLayer(value);
  });
  if (llvm::Error error = subject.checkWritable(outputPath))
    return error;
  const Graph &graph = subject.getGraph();
  auto names = llvm::map_to_vector(
      *chosen, [&](Value value) { return graph.getName(value); });
  if (llvm::Error error = checkTensorFilePath(outputPath, names))
    return error;
  llvm::Expected<Values> values = subject.run(*chosen, mode);
  if (!values)
    return values.takeError();

  std::vector<NamedView> views;
  for (Value value : *chosen)
    views.push_back({graph.getName(value), values->at(value).view()});
  tool.getConsole().setActivity("writing the values");
  if (llvm::Error error = writeTensorFile(outputPath, views))
    return error;
  llvm::json::Array described;
  for (auto [value, saved] : llvm::zip(*chosen, views)) {
    tool.out() << graph.describe(value) << ": " << saved.view.getSpec().str()
               << "\n";
    llvm::json::Object entry = toJSON(graph.getPlace(value));
    entry["type"] = saved.view.getSpec().str();
    described.push_back(std::move(entry));
  }
  tool.getReport()["values"] = std::move(described);
  return Status::Ok;
}

std::unique_ptr<Command> createTrace(Tool &tool) {
  return std::make_unique<Trace>(tool);
}

} // namespace mps::debug
