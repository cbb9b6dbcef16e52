// Running a function, once or many times.

#ifndef MPS_TOOLS_COMMON_RUNNING_EXECUTION_H
#define MPS_TOOLS_COMMON_RUNNING_EXECUTION_H

#include "dialect/IR/Signature.h"
#include "lowering/Driver/Engine.h"
#include "runtime/Io/Tensor.h"
#include "tools/Common/Console.h"

#include <chrono>

namespace mps {

class Stopwatch {
public:
  double getMs() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start)
        .count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
};

struct Timing {
  /// The run time that this fraction of the runs does not exceed, interpolated
  /// as in NumPy. Zero if there was no run.
  double getRunQuantile(double fraction) const;

  double loadMs = 0;
  SetupTimes setup;
  std::vector<double> runMs;
};

/// The results, then the state arguments.
llvm::SmallVector<Port, 0> getOutputPorts(const Signature &signature);
std::vector<std::string> getOutputNames(const Signature &signature);

/// The tensors of one call of a function.
class Execution {
public:
  Execution(Signature signature, std::vector<Tensor> arguments)
      : signature(std::move(signature)), arguments(std::move(arguments)) {}

  llvm::Error run(Engine &engine, Timing &timing, Console &console);

  /// Times `runCount` runs after one that compiles and warms up. Each starts
  /// from the same state, so the outputs are those of a single run. The
  /// warm-up is taken out of the engine's `profile`.
  llvm::Error benchmark(Engine &engine, uint64_t runCount, Timing &timing,
                        Console &console, Profile *profile = nullptr);

  /// The results and the updated state, as getOutputNames orders them.
  std::vector<NamedView> getOutputs() const;

private:
  llvm::Error runTimed(Engine &engine, Timing &timing);

  Signature signature;
  std::vector<Tensor> arguments;
  std::vector<Tensor> results;
};

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_EXECUTION_H
