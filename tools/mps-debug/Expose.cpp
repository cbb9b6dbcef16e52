#include "dialect/Formats/Export.h"
#include "tools/Common/ExportOptions.h"
#include "tools/mps-debug/Commands.h"
#include "tools/mps-debug/Subject.h"
#include "tools/mps-debug/Variant.h"

using namespace mlir;

namespace mps::debug {

namespace {

class Expose final : public Command {
public:
  explicit Expose(Tool &tool) : tool(tool), subject(tool) {
    output.addTo(tool.getOptions());
    subject.addSelectionOption("only these, such as 7,20:30,v41_add,matmul");
  }

  llvm::Expected<Status> run(ArrayRef<std::string> positional) override;

private:
  Tool &tool;
  Subject subject;
  ExportOptions output;
};

} // namespace

llvm::Expected<Status> Expose::run(ArrayRef<std::string> positional) {
  llvm::Expected<ModelFormat> format = output.getFormat();
  if (!format)
    return format.takeError();
  if (llvm::Error error = subject.load(positional))
    return error;
  if (llvm::Error error = subject.checkWritable(output.path))
    return error;
  llvm::Expected<SmallVector<Value>> chosen = subject.getSelection();
  if (!chosen)
    return chosen.takeError();

  const Graph &graph = subject.getGraph();
  Variant variant(graph.getFunction());
  llvm::json::Array described;
  for (Value value : *chosen) {
    variant.expose(graph.getName(value), value);
    described.push_back(toJSON(graph.getPlace(value)));
  }
  variant.finish();
  tool.getConsole().setActivity("writing the model");
  if (llvm::Error error =
          exportModel(variant.getRoot(), output.path, *format, output.version))
    return error;
  for (Value value : *chosen)
    tool.out() << graph.describe(value) << "\n";
  tool.getReport()["values"] = std::move(described);
  return Status::Ok;
}

std::unique_ptr<Command> createExpose(Tool &tool) {
  return std::make_unique<Expose>(tool);
}

} // namespace mps::debug
