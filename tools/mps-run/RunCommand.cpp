#include "tools/mps-run/RunCommand.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/OutputFile.h"
#include "dialect/Support/Spelling.h"
#include "kernels/Base/Threads.h"
#include "runtime/Api/Load.h"
#include "tools/Common/FatalErrors.h"
#include "tools/Common/ImageFile.h"
#include "tools/Common/Running/EngineChoice.h"
#include "tools/Common/Running/Report.h"
#include "tools/Common/TensorFile.h"
#include "tools/mps-run/Inspection.h"

using namespace llvm;

namespace mps {

static constexpr uint64_t maxBenchmarkRuns = 100'000'000;

RunCommand::RunCommand(Tool &tool, Engines engines)
    : tool(tool), engines(std::move(engines)) {
  OptionParser &parser = tool.getOptions();
  inputs.addTo(parser);
  parser.addString("--output", "FILE",
                   "write the results: .npz, .safetensors, .npy or .png",
                   outputPath);
  expect.addTo(parser);
  tolerances.addTo(parser);
  tolerances.addMeasuresTo(parser);
  parser.addString("--junit", "FILE", "write the comparisons as JUnit XML",
                   junitPath);
  addEngineOption(parser, usesReference);
  loading.addTo(parser);
  addPrecisionOption(parser, precision);
  jit.addTo(parser);
  timeout.addTo(parser);
  addThreadsOption(parser);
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

Error RunCommand::checkOptions() const {
  if (!expect.expectsResults() && !tolerances.isEmpty())
    return makeInputError("--atol, --rtol, --ulps, --min-psnr, --min-cosine "
                          "and --top-k need --expect");
  if (!expect.expectsResults() && !junitPath.empty())
    return makeInputError("--junit needs --expect");
  if (expect.isList() && (!outputPath.empty() || benchmarkRuns))
    return makeInputError("--output and --benchmark take only one case");
  return usesReference ? jit.refuseFor("--engine reference") : Error::success();
}

/// Some of these files are read late, or not through readFile.
static void protectInputs(const std::string &modelPath, ArrayRef<Case> cases) {
  protectInput(modelPath);
  protectInput(modelPath + ".weights");
  for (const Case &given : cases) {
    for_each(given.inputs.getPaths(), protectInput);
    protectInput(given.expectedPath);
  }
}

Error RunCommand::checkShapes(const Signature &signature,
                              ArrayRef<Tensor> arguments) {
  for (auto [port, tensor] : zip(signature.arguments, arguments)) {
    std::optional<std::string> fault =
        port.feature.checkShape(port.name, tensor.getSpec().shape);
    if (fault && loading.isStrict)
      return makeInputError("refused by --strict: " + *fault);
    if (fault)
      tool.getConsole().warn(*fault);
  }
  return Error::success();
}

static bool isPngPath(StringRef path) {
  return path.ends_with_insensitive(".png");
}

static bool isImage(const Port &port) { return port.feature.isImage(); }

static Error checkOutputPath(StringRef path, const Signature &signature) {
  if (!isPngPath(path))
    return checkTensorFilePath(path, getOutputNames(signature));
  if (auto count = count_if(signature.results, isImage); count != 1)
    return makeInputError(
        path + ": a PNG takes one result that is an image, but the model has " +
        Twine(count) + "; use .npz or .safetensors");
  return Error::success();
}

Error RunCommand::writeOutputs(ArrayRef<Port> ports,
                               ArrayRef<NamedView> outputs) const {
  if (!isPngPath(outputPath))
    return writeTensorFile(outputPath, outputs);
  const Port *port = find_if(ports, isImage);
  return writePng(outputPath, outputs[port - ports.begin()].view,
                  port->feature.getKind());
}

Status RunCommand::report(const Case &given, ArrayRef<Port> ports,
                          ArrayRef<NamedView> outputs,
                          ArrayRef<NamedTensor> expected) {
  if (expect.isList())
    tool.out() << "case " << given.expectedPath << "\n";
  std::vector<OutputReport> reports;
  json::Array described;
  std::vector<std::string> failed;
  std::vector<std::string> unchecked;
  for (auto [port, named] : zip(ports, outputs)) {
    const auto &[name, value] = named;
    OutputReport &output =
        reports.emplace_back(name, value, std::nullopt, port.feature);
    const auto *want = std::ranges::find(expected, name, &NamedTensor::name);
    if (want != expected.end())
      output.comparison = compare(value, want->tensor.view(),
                                  tolerances.getTolerance(name, value.type));
    else if (!expected.empty())
      unchecked.push_back(name);
    if (output.failed())
      failed.push_back(name);
    print(output, tool.out());
    described.push_back(toJSON(output));
  }
  junit.addCase(given.expectedPath, reports);
  if (expect.isList())
    tool.getReport()
        .try_emplace("cases", json::Array())
        .first->second.getAsArray()
        ->push_back(json::Object{{"expect", toValidUTF8(given.expectedPath)},
                                 {"status", failed.empty() ? "ok" : "mismatch"},
                                 {"outputs", std::move(described)}});
  else
    tool.getReport()["outputs"] = std::move(described);
  if (benchmarkRuns)
    print(timing, tool.out());
  tool.out().flush();

  if (!unchecked.empty())
    tool.getConsole().warn(given.expectedPath +
                           " has nothing to compare with " +
                           quoteNames(unchecked));
  if (failed.empty())
    return Status::Ok;
  tool.getConsole().error("results differ from " + given.expectedPath + ": " +
                          quoteNames(failed));
  return Status::Mismatch;
}

Expected<Status> RunCommand::runCase(const Case &given,
                                     const Signature &signature,
                                     Engine &engine) {
  // All that can be wrong with the case is found before compiling.
  Console &console = tool.getConsole();
  if (!given.expectedPath.empty() && !given.inputs.hasInputs() &&
      !signature.arguments.empty())
    return makeInputError("--expect needs the inputs that give those results; "
                          "pass them with --input or --inputs");
  console.setActivity("reading the inputs");
  Expected<std::vector<Tensor>> arguments =
      getArguments(given.inputs, signature, precision, console);
  if (!arguments)
    return expect.isList() ? prefixError("case " + given.expectedPath,
                                         arguments.takeError())
                           : arguments.takeError();
  if (Error error = checkShapes(signature, *arguments))
    return error;
  SmallVector<Port, 0> ports = getOutputPorts(signature);
  std::vector<NamedTensor> expected;
  if (!given.expectedPath.empty())
    if (Error error =
            readExpected(given.expectedPath, getOutputNames(signature), ports)
                .moveInto(expected))
      return error;

  Execution execution(signature, std::move(*arguments));
  if (Error error = benchmarkRuns
                        ? execution.benchmark(engine, *benchmarkRuns, timing,
                                              console, jit.getProfile())
                        : execution.run(engine, timing, console))
    return prefixError(loadedPath, std::move(error));

  // A file that is half written must not be left behind.
  if (&given == &cases.back())
    exitAfter(0, "");
  std::vector<NamedView> outputs = execution.getOutputs();
  console.setActivity("reporting the results");
  if (!outputPath.empty())
    if (Error error = writeOutputs(ports, outputs))
      return error;
  return report(given, ports, outputs, expected);
}

Expected<Status> RunCommand::runCases(const Signature &signature,
                                      Engine &engine) {
  SmallVector<Port, 0> ports = getOutputPorts(signature);
  for (const Port &port : ports)
    if (StringRef alias = port.feature.getAlias(); !alias.empty())
      tolerances.renameResult(alias.str(), resolveAlias(ports, alias));
  if (Error error = tolerances.checkNames(getOutputNames(signature)))
    return error;
  if (!outputPath.empty())
    if (Error error = checkOutputPath(outputPath, signature))
      return error;

  Status worst = Status::Ok;
  for (const Case &given : cases) {
    engine.resetVariables();
    Expected<Status> status = runCase(given, signature, engine);
    if (!status)
      return status;
    worst = std::max(worst, *status);
  }
  if (Error error = jit.reportProfile(tool, timing.runMs.size()))
    return error;
  return worst;
}

Expected<std::unique_ptr<CompiledEngine>>
RunCommand::loadCompiled(StringRef path) {
  EngineOptions given = jit.apply({});
  if (given.profile)
    return makeInputError(
        "--profile and --trace cannot go with a compiled model");
  // The model refuses what it cannot honour.
  mps_options options = MPS_OPTIONS_INIT;
  options.function = functionName.empty() ? nullptr : functionName.c_str();
  options.cpu = given.cpu.empty() ? nullptr : given.cpu.c_str();
  options.threads = std::min(getThreadCount(), maxThreadCount);
  options.flags = (given.isDeterministic ? MPS_DETERMINISTIC : 0) |
                  (precision == Precision::Wide ? MPS_WIDE_PRECISION : 0) |
                  (usesReference ? MPS_REFERENCE_ENGINE : 0) |
                  (loading.isStrict ? MPS_STRICT : 0);
  auto engine = CompiledEngine::load(path.str(), options);
  if (engine && !(*engine)->getWarnings().empty())
    tool.getConsole().warn((*engine)->getWarnings().trim());
  return engine;
}

Expected<Status> RunCommand::loadAndRun(StringRef path) try {
  loadedPath = path;
  if (isCompiledFile(path.str())) {
    Expected<std::unique_ptr<CompiledEngine>> engine = loadCompiled(path);
    if (!engine)
      return engine.takeError();
    return runCases((*engine)->getSignature(), **engine);
  }
  Stopwatch stopwatch;
  ModelSummary summary;
  Expected<Model> model = loadModel(path, loading, summary, tool.getConsole());
  timing.loadMs = stopwatch.getMs();
  if (!model)
    return model.takeError();
  Expected<mlir::FunctionOpInterface> function =
      model->getFunction(functionName);
  if (!function)
    return prefixError(path, function.takeError());
  std::unique_ptr<Engine> engine =
      (usesReference ? engines.reference : engines.jit)(
          *function, jit.apply({.precision = precision,
                                .reportProgress = [this](StringRef text) {
                                  tool.getConsole().setActivity(text);
                                }}));
  return runCases(getSignature(*function), *engine);
} catch (const std::runtime_error &error) {
  return makeInputError(path + ": " + error.what());
}

Expected<Status> RunCommand::run(ArrayRef<std::string> positional) {
  std::string path;
  if (Error error = getModelPath(positional).moveInto(path))
    return error;
  timeout.start(path);
  tool.getConsole().setActivity("loading the model");
  if (inspects) {
    // Exit status 0 must not pass for a comparison or a file that never was.
    if (expect.expectsResults() || !junitPath.empty() || !outputPath.empty() ||
        benchmarkRuns)
      return makeInputError("--inspect runs nothing, and cannot go with "
                            "--expect, --junit, --output or --benchmark");
    if (isCompiledFile(path)) {
      Expected<std::unique_ptr<CompiledEngine>> engine = loadCompiled(path);
      if (!engine)
        return engine.takeError();
      inspectCompiled((*engine)->getSignature(), tool);
    } else if (Error error = inspectModel(path, functionName, loading, tool)) {
      return error;
    }
    return Status::Ok;
  }

  if (Error error = checkOptions())
    return error;
  if (Error error = expect.getCases(inputs).moveInto(cases))
    return error;
  protectInputs(path, cases);
  if (Error error = checkAllReplaceable({outputPath, junitPath, jit.tracePath}))
    return error;
  Expected<Status> status = loadAndRun(path);
  tool.getReport()["timing"] = toJSON(timing);
  return junit.write(junitPath, std::move(status), tool);
}

} // namespace mps
