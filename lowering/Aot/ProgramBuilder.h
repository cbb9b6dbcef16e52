#ifndef MPS_LOWERING_AOT_PROGRAMBUILDER_H
#define MPS_LOWERING_AOT_PROGRAMBUILDER_H

#include "lowering/Aot/StaticProgram.h"

namespace mps {

/// Where a tensor that passes between segments lies.
struct Slot {
  Address address;
  TensorSpec spec;
};

/// Strings compiled segments and steering steps into one program.
class ProgramBuilder {
public:
  /// A segment whose kernels, weights and `prepare` are part of the program.
  struct Segment {
    std::vector<Step> steps;
    std::vector<TensorSpec> results;
  };

  std::optional<KernelCode> findKernel(llvm::StringRef name) const;
  Segment addSegment(CompiledForm form, const HeldWeights &held);

  /// In `space`: the arena, or the variables.
  Slot allocate(TensorSpec spec, Space space = Space::Arena);

  void call(const Segment &segment, llvm::ArrayRef<Slot> arguments,
            llvm::ArrayRef<Slot> results);
  /// Copies as if all at once, so a source may be another's target.
  void copy(llvm::ArrayRef<Slot> sources, llvm::ArrayRef<Slot> targets);

  /// The position of the next step.
  size_t here() const { return result.program.run.steps.size(); }
  /// Adds a steering step, and gives its position.
  size_t steer(Step::Kind kind, llvm::ArrayRef<Slot> operands,
               ElementType scalarType = ElementType::Bool);
  void setDestination(size_t jump, size_t destination);

  StaticProgram finish(std::vector<TensorSpec> arguments,
                       std::vector<TensorSpec> results);

private:
  size_t addWeight(WeightSource source, const HeldWeights &held);

  StaticProgram result;
  llvm::StringMap<size_t> kernelIndices;
  std::map<std::pair<const char *, size_t>, size_t> weightIndices;
  size_t slotBytes = 0;
};

} // namespace mps

#endif // MPS_LOWERING_AOT_PROGRAMBUILDER_H
