#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Spelling.h"
#include "tools/mps-debug/Blamer.h"
#include "tools/mps-debug/Capture/Listing.h"
#include "tools/mps-debug/Capture/ModelKit.h"
#include "llvm/Support/FileSystem.h"

using namespace mlir;

namespace mps::debug::capture {

static StringRef describeRun(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("ours", "our package, with its inner values")
      .Case("original", "the package as it came")
      .Case("onnx", "what Apple's converter made of the model")
      .Case("predict-inner", "Core ML, with the inner values")
      .Default("Core ML, on the model as it came");
}

/// Core ML has no scalars, and its old networks add and drop axes of extent 1.
static void restoreShapes(const Graph &graph,
                          std::vector<NamedTensor> &values) {
  auto squeeze = [](ArrayRef<int64_t> shape) {
    return llvm::filter_to_vector(shape,
                                  [](int64_t extent) { return extent != 1; });
  };
  for (auto &[name, tensor] : values) {
    Value value = graph.findValue(name);
    auto type = value ? dyn_cast<RankedTensorType>(value.getType()) : nullptr;
    TensorSpec spec = tensor.getSpec();
    if (type && type.getRank() != std::ssize(spec.shape) &&
        squeeze(type.getShape()) == squeeze(spec.shape))
      tensor = Tensor::fromBytes({spec.type, type.getShape().vec()},
                                 tensor.view().getBytes());
  }
}

/// A run is captured only if there is something in it to blame.
static void checkNames(const Graph &graph, Run &run) {
  if (run.state != Run::State::Captured)
    return;
  bool hasResult = false;
  for (const auto &[name, tensor] : run.values) {
    Value value = graph.findValue(name);
    hasResult |= value && graph.isNodeResult(value);
    if (!value && !graph.isArgument(name)) {
      run.state = Run::State::Damaged;
      run.problem =
          toValidUTF8("the model has no value '" + makePrintable(name) + "'");
      return;
    }
  }
  if (!hasResult) {
    run.state = Run::State::Missing;
    run.problem = "it gave no value that can be compared";
  }
}

/// A tolerance may name an inner value, which only one of the runs has.
static ToleranceOptions narrowTo(const Run &run, const Graph &graph,
                                 ToleranceOptions tolerances) {
  for (const std::string &name : tolerances.getNames())
    if (Value value = graph.findValue(name);
        value && llvm::none_of(run.values, [&](const NamedTensor &given) {
          return graph.findValue(given.name) == value;
        }))
      for (auto *limits :
           {&tolerances.absolute, &tolerances.relative, &tolerances.ulps})
        limits->erase(name);
  return tolerances;
}

Status checkModelKit(Tool &tool, Subject &subject, const Kit &kit, RunMode mode,
                     const ToleranceOptions &tolerances) {
  std::string folder = kit.getJobFolder("model");
  InputOptions inputs;
  if (llvm::sys::fs::exists(folder + "/inputs.safetensors"))
    inputs.files = {folder + "/inputs.safetensors"};
  throwIfFailed(subject.setInputs(inputs));
  subject.setFunctionName(getText(kit.getManifest(), "function"));
  throwIfFailed(subject.load(
      takeOrThrow(resolveInside(folder, getText(kit.getManifest(), "model")))));
  if (!subject.hasGivenInputs())
    throw std::invalid_argument(folder + "/inputs.safetensors is missing");
  const Graph &graph = subject.getGraph();

  llvm::json::Array described;
  llvm::json::Value firstBad = nullptr;
  bool isAnyChecked = false, differs = false, isDamaged = false;
  for (Run &run : kit.readRuns("model")) {
    tool.out() << "\n" << run.name << ": " << describeRun(run.name) << "\n";
    if (auto listing = llvm::expectedToOptional(listPackage(run.package)))
      dropIfReordered(run, *listing, getSignature(graph.getFunction()));
    llvm::json::Object entry{{"run", run.name}};
    checkNames(graph, run);
    if (run.state == Run::State::Captured) {
      restoreShapes(graph, run.values);
      ToleranceOptions own = narrowTo(run, graph, tolerances);
      Status status =
          takeOrThrow(Blamer(tool, subject, mode, own, entry)
                          .checkValues(std::move(run.values), run.name));
      if (status == Status::Mismatch && !differs)
        firstBad = entry["first_bad"];
      isAnyChecked = true;
      differs |= status == Status::Mismatch;
    } else {
      tool.out() << run.getStateName() << ": " << run.problem << "\n";
      entry["problem"] = run.problem;
    }
    isDamaged |= run.state == Run::State::Damaged;
    entry["state"] = run.getStateName();
    described.push_back(std::move(entry));
  }
  tool.getReport()["runs"] = std::move(described);
  tool.getReport()["first_bad"] = std::move(firstBad);
  return kit.conclude(isAnyChecked, differs, isDamaged);
}

} // namespace mps::debug::capture
