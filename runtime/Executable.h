#ifndef MPS_RUNTIME_EXECUTABLE_H
#define MPS_RUNTIME_EXECUTABLE_H

#include "runtime/Program.h"

namespace mps {

struct WeightData {
  std::span<const char> bytes;
  /// The bytes map a file, so their pages can be dropped once packed.
  bool isMapped = false;
};

/// The memory that one run at a time works in.
struct Workspace {
  Buffer arena;
  Buffer scratch;
  std::vector<void *> operands;
};

/// A program that is ready to run. Failures are thrown as standard exceptions.
class Executable {
public:
  /// Runs the `prepare` phase. The kernels and weights must outlive this.
  Executable(Program program, std::vector<KernelFunction> kernels,
             std::vector<WeightData> weights);

  const Program &getProgram() const { return program; }

  Workspace createWorkspace() const { return createWorkspace(program.run); }

  /// Allocates nothing. Threads may run at once, each in its own workspace.
  void run(std::span<std::byte *const> arguments,
           std::span<std::byte *const> results, Workspace &workspace) const;

private:
  struct Frame;

  Workspace createWorkspace(const Phase &phase) const;
  void prepare();
  void *resolve(const Address &address, const Frame &frame) const;
  void execute(const Step &step, const Frame &frame) const;

  Program program;
  std::vector<KernelFunction> kernels;
  std::vector<WeightData> weights;
  std::vector<std::unique_ptr<Primitive>> primitives;
  Buffer constants;
};

} // namespace mps

#endif // MPS_RUNTIME_EXECUTABLE_H
