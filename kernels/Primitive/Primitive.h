// The primitives that compiled models call. docs/kernels.md lists them.

#ifndef MPS_KERNELS_PRIMITIVE_PRIMITIVE_H
#define MPS_KERNELS_PRIMITIVE_PRIMITIVE_H

#include "kernels/Primitive/Specs.h"

#include <memory>
#include <span>
#include <string>

namespace mps {

class BandStage;

/// What a primitive keeps of its packed inputs.
using PackedInputs = std::shared_ptr<const void>;

/// One op, set up for fixed shapes and the current thread count. Failures are
/// thrown as standard exceptions. Inputs may have any alignment, and must not
/// overlap the outputs.
class Primitive {
public:
  virtual ~Primitive() = default;

  /// Keeps a private copy of the packed inputs, in the form that `run` likes
  /// best. The other entries of `operands` are null.
  virtual void pack(std::span<void *const> operands) {}

  /// Two primitives that name the same form can share what `pack` made of the
  /// same inputs, though their other operands differ. Empty if this one cannot.
  virtual std::string getPackedForm() const { return {}; }
  virtual PackedInputs getPackedInputs() const { return nullptr; }
  /// Stands in for `pack`.
  virtual void adoptPackedInputs(const PackedInputs &inputs) {}

  /// The floating-point operations of one run, by the op's definition.
  virtual int64_t getFlopCount() const { return 0; }

  virtual size_t getScratchBytes() const { return 0; }

  /// Names the code that was chosen for these shapes and this CPU.
  virtual std::string describe() const = 0;

  /// The entries of packed inputs are null, and `scratch` is 64-byte aligned.
  /// Several threads may call this at once, each with its own buffers.
  virtual void run(std::span<void *const> operands, void *scratch) const = 0;

  /// Null unless it can be part of a BandChain.
  virtual const BandStage *getBandStage() const { return nullptr; }
};

} // namespace mps

#endif // MPS_KERNELS_PRIMITIVE_PRIMITIVE_H
