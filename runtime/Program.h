// The compiled form of a model, apart from its kernels' code and its weights.

#ifndef MPS_RUNTIME_PROGRAM_H
#define MPS_RUNTIME_PROGRAM_H

#include "kernels/Primitive.h"
#include "runtime/Tensor.h"

namespace mps {

/// A generated kernel does tasks [begin, end) on its operands' addresses.
using KernelFunction = void (*)(void *const *operands, int64_t begin,
                                int64_t end);

/// The memory that an operand lies in.
enum class Space : uint8_t {
  /// A packed input of a primitive, which has no address in this step.
  None,
  Argument,
  Result,
  Weight,
  /// Holds what lives within one phase.
  Arena,
  /// Holds what `prepare` computes for `run`.
  Constants,
};

struct Address {
  Space space = Space::None;
  /// Which argument, result or weight.
  size_t index = 0;
  size_t offset = 0;
};

struct Step {
  enum class Kind : uint8_t { Kernel, PackPrimitive, RunPrimitive, Copy };

  Kind kind = Kind::Kernel;
  /// Which kernel or primitive.
  size_t index = 0;
  /// A kernel's tasks, or the bytes of a copy.
  int64_t count = 0;
  /// The inputs, then the outputs.
  std::vector<Address> operands;
};

struct Phase {
  std::vector<Step> steps;
  size_t arenaBytes = 0;
};

struct Program {
  std::vector<TensorSpec> arguments;
  std::vector<TensorSpec> results;
  std::vector<PrimitiveSpec> primitives;
  size_t constantsBytes = 0;
  /// Runs once: folds constants and packs weights.
  Phase prepare;
  Phase run;
};

} // namespace mps

#endif // MPS_RUNTIME_PROGRAM_H
