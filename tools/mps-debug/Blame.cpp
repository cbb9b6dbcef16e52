#include "dialect/Support/Errors.h"
#include "tools/Common/Running/EngineChoice.h"
#include "tools/Common/TensorFile.h"
#include "tools/mps-debug/Blamer.h"
#include "tools/mps-debug/Commands.h"

using namespace mlir;

namespace mps::debug {

namespace {

class Blame final : public Command {
public:
  explicit Blame(Tool &tool) : tool(tool), subject(tool) {
    OptionParser &parser = tool.getOptions();
    parser.addString("--against", "FILE",
                     "results captured elsewhere (default: the JIT's)",
                     capturePath);
    tolerances.addTo(parser);
    subject.addRunOptions();
    addEngineOption(parser, mode.usesReference);
    addPrecisionOption(parser, mode.precision);
    tool.getReport()["first_bad"] = nullptr;
  }

  llvm::Expected<Status> run(ArrayRef<std::string> positional) override;

private:
  Tool &tool;
  Subject subject;
  RunMode mode;
  ToleranceOptions tolerances;
  std::string capturePath;
};

} // namespace

llvm::Expected<Status> Blame::run(ArrayRef<std::string> positional) {
  if (llvm::Error error = subject.load(positional))
    return error;
  Blamer blamer(tool, subject, mode, tolerances, tool.getReport());
  if (capturePath.empty())
    return blamer.checkJit();
  if (!subject.hasGivenInputs())
    return makeInputError("--against needs the inputs that gave those values; "
                          "pass them with --input or --inputs");
  llvm::Expected<std::vector<NamedTensor>> values = readTensorFile(capturePath);
  if (!values)
    return values.takeError();
  return blamer.checkValues(std::move(*values), capturePath);
}

std::unique_ptr<Command> createBlame(Tool &tool) {
  return std::make_unique<Blame>(tool);
}

} // namespace mps::debug
