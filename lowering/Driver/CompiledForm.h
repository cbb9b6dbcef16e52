// What the compiler makes of a function, for one size or any. The JIT loads it,
// the disk cache stores it, and mps-compile links it.

#ifndef MPS_LOWERING_DRIVER_COMPILEDFORM_H
#define MPS_LOWERING_DRIVER_COMPILEDFORM_H

#include "runtime/Core/Program.h"
#include "runtime/Core/SizeRules.h"

namespace mps {

struct KernelCode {
  /// The symbol, which is made from a fingerprint of the kernel's IR.
  std::string name;
  int64_t taskCount = 1;
  /// An ELF object that defines this kernel alone. Empty if an earlier kernel
  /// of the form has the same name.
  std::string object;
  MPS_FIELDS(name, taskCount, object)
};

struct WeightSource {
  static constexpr size_t none = -1;

  /// An index of the function's HeldWeights.
  size_t held = none;
  /// Otherwise the compiler made the weight, and these are its bytes.
  std::string bytes;
  MPS_FIELDS(held, bytes)
};

/// A held weight whose bytes the compiler looked at.
struct ReadWeight {
  size_t held = 0;
  std::string fingerprint;
  MPS_FIELDS(held, fingerprint)
};

struct CompiledForm {
  Program program;
  /// These two are in the order of the indices that the program uses.
  std::vector<KernelCode> kernels;
  std::vector<WeightSource> weights;
  /// The form fits any function that differs only in the other weights' bytes.
  std::vector<ReadWeight> readWeights;
  SizeRules sizes;

  MPS_FIELDS(program, kernels, weights, readWeights, sizes)
};

} // namespace mps

#endif // MPS_LOWERING_DRIVER_COMPILEDFORM_H
