#include "tools/Common/Running/Execution.h"

#include "lowering/Driver/Profile.h"

#include <cmath>

using namespace llvm;

namespace mps {

double Timing::getRunQuantile(double fraction) const {
  if (runMs.empty())
    return 0;
  std::vector<double> sorted = runMs;
  sort(sorted);
  double position = fraction * static_cast<double>(sorted.size() - 1);
  auto below = static_cast<size_t>(position);
  return std::lerp(sorted[below],
                   sorted[std::min(below + 1, sorted.size() - 1)],
                   position - std::floor(position));
}

SmallVector<Port, 0> getOutputPorts(const Signature &signature) {
  SmallVector<Port, 0> ports = signature.results;
  copy_if(signature.arguments, std::back_inserter(ports),
          std::mem_fn(&Port::isState));
  return ports;
}

std::vector<std::string> getOutputNames(const Signature &signature) {
  std::vector<std::string> names;
  for (const Port &port : getOutputPorts(signature))
    names.push_back(port.name);
  return names;
}

Error Execution::runTimed(Engine &engine, Timing &timing) {
  SetupTimes before = engine.getSetupTimes();
  Stopwatch stopwatch;
  Error error = engine.run(arguments, results);
  double totalMs = stopwatch.getMs();
  timing.setup = engine.getSetupTimes();
  double setupMs = (timing.setup.compileMs - before.compileMs) +
                   (timing.setup.prepareMs - before.prepareMs);
  if (!error)
    timing.runMs.push_back(std::max(0.0, totalMs - setupMs));
  return error;
}

Error Execution::run(Engine &engine, Timing &timing, Console &console) {
  console.setActivity("running");
  return runTimed(engine, timing);
}

Error Execution::benchmark(Engine &engine, uint64_t runCount, Timing &timing,
                           Console &console, Profile *profile) {
  std::vector<std::pair<Tensor *, Tensor>> initialState;
  for (auto [port, argument] : zip(signature.arguments, arguments))
    if (port.isState)
      initialState.emplace_back(&argument, argument.clone());
  if (Error error = run(engine, timing, console))
    return error;
  timing.runMs.clear();
  if (profile)
    profile->restart();

  console.setActivity("benchmarking");
  for (uint64_t i = 0; i < runCount; ++i) {
    for (auto &[state, initial] : initialState)
      std::copy_n(initial.data(), initial.getSpec().getByteCount(),
                  state->data());
    engine.resetVariables();
    if (Error error = runTimed(engine, timing))
      return error;
  }
  return Error::success();
}

std::vector<NamedView> Execution::getOutputs() const {
  std::vector<NamedView> outputs;
  for (auto [port, result] : zip(signature.results, results))
    outputs.push_back({port.name, result.view()});
  for (auto [port, argument] : zip(signature.arguments, arguments))
    if (port.isState)
      outputs.push_back({port.name, argument.view()});
  return outputs;
}

} // namespace mps
