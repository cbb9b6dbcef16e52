#include "tools/Run/RunCommand.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "kernels/Threads.h"
#include "tools/Run/Inspection.h"
#include "tools/Run/Report.h"
#include "tools/Support/FatalErrors.h"
#include "tools/Tensors/TensorFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace mps {

static constexpr uint64_t maxThreads = 1024;
static constexpr uint64_t maxBenchmarkRuns = 100'000'000;

RunCommand::RunCommand(Tool &tool, Engines engines)
    : tool(tool), engines(std::move(engines)) {
  OptionParser &parser = tool.getOptions();
  inputs.addTo(parser);
  parser.addString("--output", "FILE",
                   "write the results: .npz, .safetensors or .npy", outputPath);
  expect.addTo(parser);
  parser.addValue("--engine", "jit|reference",
                  "compile (default), or interpret slowly in f64",
                  [this](StringRef name) -> Error {
                    if (name != "jit" && name != "reference")
                      return makeInputError("expected 'jit' or 'reference'");
                    usesReference = name == "reference";
                    return Error::success();
                  });
  loading.addTo(parser);
  parser.addValue("--precision", "declared|wide",
                  "wide carries f16 and bf16 as f32 (default declared)",
                  [this](StringRef name) -> Error {
                    if (name != "declared" && name != "wide")
                      return makeInputError("expected 'declared' or 'wide'");
                    precision =
                        name == "wide" ? Precision::Wide : Precision::Declared;
                    return Error::success();
                  });
  jit.addTo(parser);
  parser.addValue("--timeout", "SECONDS", "give up after this long",
                  [this](StringRef text) -> Error {
                    if (!to_float(text, timeoutSeconds) ||
                        !(timeoutSeconds > 0 && timeoutSeconds <= 1e9))
                      return makeInputError("expected a positive number");
                    return Error::success();
                  });
  parser.addInteger("--threads", "N", "how many threads (default: one per CPU)",
                    1, maxThreads, threadCount);
  parser.addString("--function", "NAME", "the function to run (default: main)",
                   functionName);
  parser.addFlag("--inspect", "describe the model instead of running it",
                 inspects);
  parser.addInteger("--benchmark", "RUNS",
                    "time this many runs after a warm-up", 1, maxBenchmarkRuns,
                    benchmarkRuns);
  // These are in the report however early the tool fails.
  tool.getReport()["outputs"] = json::Array();
  tool.getReport()["timing"] = toJSON(timing);
}

Error RunCommand::checkOutputPath(size_t outputCount) const {
  if (outputPath.empty())
    return Error::success();
  for (const std::string &source : sourcePaths)
    if (sys::fs::equivalent(source, outputPath))
      return makeInputError(outputPath +
                            ": --output would overwrite a file that is read");
  return checkTensorFilePath(outputPath, outputCount);
}

Status RunCommand::report(ArrayRef<NamedView> outputs,
                          ArrayRef<NamedArray> expected) {
  json::Array described;
  std::vector<std::string> failed;
  std::vector<std::string> unchecked;
  for (const auto &[name, value] : outputs) {
    OutputReport output{name, value};
    const auto *want = std::ranges::find(expected, name, &NamedArray::name);
    if (want != expected.end())
      output.comparison = compare(value, want->array.view(),
                                  expect.getTolerance(name, value.type));
    else if (!expected.empty())
      unchecked.push_back(name);
    if (output.failed())
      failed.push_back(name);
    print(output, tool.out());
    described.push_back(toJSON(output));
  }
  tool.getReport()["outputs"] = std::move(described);
  if (benchmarkRuns)
    print(timing, tool.out());
  tool.out().flush();

  if (!unchecked.empty())
    tool.getConsole().warn(expect.path + " has nothing to compare with " +
                           quoteNames(unchecked));
  if (failed.empty())
    return Status::Ok;
  tool.getConsole().error("results differ from " + expect.path + ": " +
                          quoteNames(failed));
  return Status::Mismatch;
}

Expected<Status> RunCommand::runFunction(mlir::FunctionOpInterface function) {
  // All that can be wrong with the command is found before compiling.
  Console &console = tool.getConsole();
  Signature signature = getSignature(function);
  std::vector<std::string> outputNames = getOutputNames(signature);
  if (!expect.path.empty() && !inputs.hasInputs() &&
      !signature.arguments.empty())
    return makeInputError("--expect needs the inputs that give those results; "
                          "pass them with --input or --inputs");
  if (Error error = checkOutputPath(outputNames.size()))
    return error;
  console.setActivity("reading the inputs");
  Expected<std::vector<Tensor>> arguments =
      getArguments(inputs, signature, precision, console);
  if (!arguments)
    return arguments.takeError();
  Expected<std::vector<NamedArray>> expected =
      readExpected(expect, outputNames);
  if (!expected)
    return expected.takeError();

  const EngineFactory &createEngine =
      usesReference ? engines.reference : engines.jit;
  std::unique_ptr<Engine> engine = createEngine(
      function,
      jit.apply({.precision = precision, .reportProgress = [&](StringRef text) {
                   console.setActivity(text);
                 }}));
  Execution execution(signature, std::move(*arguments));
  if (Error error = benchmarkRuns
                        ? execution.benchmark(*engine, *benchmarkRuns, timing,
                                              console, jit.getProfile())
                        : execution.run(*engine, timing, console))
    return error;

  // A file that is half written must not be left behind.
  exitAfter(0, "");
  std::vector<NamedView> outputs = execution.getOutputs();
  console.setActivity("reporting the results");
  if (!outputPath.empty())
    if (Error error = writeTensorFile(outputPath, outputs))
      return error;
  Status status = report(outputs, *expected);
  if (Error error = jit.reportProfile(tool, timing.runMs.size()))
    return error;
  return status;
}

Expected<Status> RunCommand::loadAndRun(StringRef path) {
  Stopwatch stopwatch;
  ModelSummary summary;
  Expected<Model> model = loadModel(path, loading, summary, tool.getConsole());
  timing.loadMs = stopwatch.getMs();
  if (!model)
    return model.takeError();
  Expected<mlir::FunctionOpInterface> function =
      model->getFunction(functionName);
  if (!function)
    return function.takeError();
  return runFunction(*function);
}

Expected<Status> RunCommand::run(ArrayRef<std::string> positional) {
  std::string path;
  if (Error error = getModelPath(positional).moveInto(path))
    return error;
  exitAfter(timeoutSeconds, formatv("stopped by --timeout after {0} s",
                                    format("%g", timeoutSeconds))
                                .str());
  tool.getConsole().setActivity("loading the model");
  if (inspects) {
    // Exit status 0 must not pass for a comparison or a file that never was.
    if (!expect.path.empty() || !outputPath.empty() || benchmarkRuns)
      return makeInputError("--inspect runs nothing, and cannot go with "
                            "--expect, --output or --benchmark");
    if (Error error = inspectModel(path, functionName, loading, tool))
      return error;
    return Status::Ok;
  }

  sourcePaths = inputs.getPaths();
  sourcePaths.insert(sourcePaths.end(), {path, expect.path});
  for (const std::string &source : sourcePaths)
    if (sys::fs::equivalent(source, jit.tracePath))
      return makeInputError(jit.tracePath +
                            ": --trace would overwrite a file that is read");
  if (usesReference)
    if (Error error = jit.refuseFor("--engine reference"))
      return error;
  if (threadCount)
    setThreadCount(static_cast<int>(*threadCount));
  Expected<Status> status = loadAndRun(path);
  tool.getReport()["timing"] = toJSON(timing);
  return status;
}

} // namespace mps
