// The compiled form of a segment, apart from its kernels' code and its weights.

#ifndef MPS_RUNTIME_CORE_PROGRAM_H
#define MPS_RUNTIME_CORE_PROGRAM_H

#include "kernels/Primitive/Primitive.h"
#include "runtime/Io/Tensor.h"

namespace mps {

/// A generated kernel does tasks [begin, end) on its operands' addresses.
using KernelFunction = void (*)(void *const *operands, int64_t begin,
                                int64_t end);

/// The memory that an operand lies in.
enum class Space : uint8_t {
  /// No address, as for an input that a primitive has packed.
  None,
  Argument,
  Result,
  Weight,
  /// Holds what lives within one phase.
  Arena,
  /// Something that `prepare` computes for `run`.
  Constant,
  /// No memory: the code of a kernel, which a primitive calls as its epilogue.
  Kernel,
  /// Program::symbols, from the index on.
  Symbols,
};

struct Address {
  Space space = Space::None;
  /// Which argument, result, weight, constant or kernel. In the arena of
  /// `prepare`, it tells apart the tensors that take turns at an offset.
  size_t index = 0;
  size_t offset = 0;

  bool operator==(const Address &) const = default;
  MPS_FIELDS(space, index, offset)
};

/// Below this many scalar operations, waking the threads costs more than it
/// saves.
inline constexpr int64_t minParallelKernelWork = 200'000;

struct Step {
  enum class Kind : uint8_t { Kernel, PackPrimitive, RunPrimitive, Copy };

  std::span<const Address> getInputs() const {
    return std::span(operands).first(operands.size() - outputCount);
  }
  std::span<const Address> getOutputs() const {
    return std::span(operands).last(outputCount);
  }

  Kind kind = Kind::Kernel;
  /// Which kernel or primitive.
  size_t index = 0;
  /// A kernel's tasks, or the bytes of a copy.
  int64_t count = 0;
  /// The inputs, then the outputs.
  std::vector<Address> operands;
  size_t outputCount = 0;
  /// The next step alone reads this one's result, as its first operand. No
  /// tensors of a run of such steps share memory, so they may go band by band.
  bool feedsNext = false;
  /// For a kernel with formulas, about how many scalar operations it does.
  /// Others have tasks only if those are worth sharing.
  int64_t work = INT64_MAX;

  MPS_FIELDS(kind, index, count, operands, outputCount, feedsNext, work)
};

struct Phase {
  std::vector<Step> steps;
  size_t arenaBytes = 0;
  MPS_FIELDS(steps, arenaBytes)
};

struct Program {
  std::vector<TensorSpec> arguments;
  std::vector<TensorSpec> results;
  /// The kernels' symbols. Equal names stand for equal code.
  std::vector<std::string> kernels;
  std::vector<PrimitiveSpec> primitives;
  CodeLimits limits;
  std::vector<size_t> constantBytes;
  /// Runs once: folds constants and packs weights.
  Phase prepare;
  Phase run;
  /// The value of each symbol, and then the lists of those that kernels read.
  std::vector<int64_t> symbols;

  MPS_FIELDS(arguments, results, kernels, primitives, limits, constantBytes,
             prepare, run, symbols)
};

} // namespace mps

#endif // MPS_RUNTIME_CORE_PROGRAM_H
