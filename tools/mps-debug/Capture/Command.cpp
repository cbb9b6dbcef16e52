#include "dialect/Formats/Versioning.h"
#include "dialect/Support/Errors.h"
#include "tools/Common/Running/EngineChoice.h"
#include "tools/mps-debug/Capture/ModelKit.h"
#include "tools/mps-debug/Capture/Probes/ProbeKit.h"
#include "tools/mps-debug/Commands.h"

using namespace mlir;

namespace mps::debug {

using namespace capture;

namespace {

class Capture final : public Command {
public:
  explicit Capture(Tool &tool) : tool(tool), subject(tool) {
    OptionParser &parser = tool.getOptions();
    parser.addString("-o", "KIT", "the folder to write", outputPath);
    parser.addFlag("--probes", "ask about the dialect, in place of a model",
                   wantsProbes);
    parser.addString("--check", "KIT", "compare what a Mac left in this kit",
                     checkedPath);
    parser.addValue("--min-os", "OS",
                    "the oldest system that must read it (default: macos15)",
                    [this](StringRef name) {
                      return getVersionForSystem(name).moveInto(version);
                    });
    subject.addSelectionOption(
        "only these, such as 7,20:30,matmul; or only these probes");
    tolerances.addTo(parser);
    subject.addRunOptions();
    addEngineOption(parser, mode.usesReference);
    addPrecisionOption(parser, mode.precision);
  }

  llvm::Expected<Status> run(ArrayRef<std::string> positional) override;

private:
  llvm::Error checkUsage(ArrayRef<std::string> positional) const;
  void write(ArrayRef<std::string> positional);
  Status check();

  Tool &tool;
  Subject subject;
  RunMode mode;
  ToleranceOptions tolerances;
  std::string outputPath, checkedPath;
  std::optional<Version> version;
  bool wantsProbes = false;
};

} // namespace

llvm::Error Capture::checkUsage(ArrayRef<std::string> positional) const {
  bool checks = !checkedPath.empty();
  if (std::ranges::count(std::array{checks, wantsProbes, !positional.empty()},
                         true) != 1)
    return makeInputError("give one of a model, --probes and --check KIT");
  if (positional.empty() &&
      (subject.getInputs().hasInputs() || !subject.getFunctionName().empty()))
    return makeInputError("inputs and --function go only with a model");
  if (checks && (!outputPath.empty() || version || subject.hasSelection()))
    return makeInputError("-o, --min-os and --ops do not go with --check");
  if (!checks && !tolerances.isEmpty())
    return makeInputError("tolerances go only with --check");
  if (!checks && outputPath.empty())
    return makeInputError("no output is given; name the kit's folder with -o");
  return llvm::Error::success();
}

void Capture::write(ArrayRef<std::string> positional) {
  if (!wantsProbes) {
    throwIfFailed(subject.load(positional));
    throwIfFailed(subject.checkWritable(outputPath));
  }
  KitWriter kit(outputPath, version);
  if (wantsProbes)
    writeProbeKit(tool, subject.getPatterns(), kit);
  else
    writeModelKit(tool, subject, positional.front(), kit);
  tool.out() << "copy " << outputPath
             << " to a Mac, run its run.sh, which is untried, and copy it back "
                "for --check\n";
}

Status Capture::check() {
  Kit kit(checkedPath);
  kit.reportMachine(tool);
  if (getText(kit.getManifest(), "kind") == "probes")
    return checkProbeKit(tool, kit, tolerances);
  return checkModelKit(tool, subject, kit, mode, tolerances);
}

llvm::Expected<Status> Capture::run(ArrayRef<std::string> positional) {
  if (llvm::Error error = checkUsage(positional))
    return error;
  Status status = Status::Ok;
  if (llvm::Error error = catchIntoError([&] {
        try {
          if (checkedPath.empty())
            write(positional);
          else
            status = check();
        } catch (const std::system_error &failure) {
          // A folder that cannot be written is no missing feature.
          throw std::invalid_argument(failure.what());
        }
      }))
    return error;
  return status;
}

std::unique_ptr<Command> createCapture(Tool &tool) {
  return std::make_unique<Capture>(tool);
}

} // namespace mps::debug
