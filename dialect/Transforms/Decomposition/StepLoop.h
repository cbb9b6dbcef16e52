// An `mps.for` over the steps of a sequence.

#ifndef MPS_DIALECT_TRANSFORMS_DECOMPOSITION_STEPLOOP_H
#define MPS_DIALECT_TRANSFORMS_DECOMPOSITION_STEPLOOP_H

#include "dialect/Builder/Formulas.h"

namespace mps {

struct StepValues {
  /// What the next step starts from.
  Terms carried;
  /// Matrices with a static width, which are kept for every step.
  Terms saved;
};

/// Gives this step's part of [steps, ...], or null for null.
using StepPicker = llvm::function_ref<Term(Term)>;

/// Gives what the last step carries, and each saved value as [steps, batch,
/// width].
StepValues writeStepLoop(
    GraphBuilder &builder, const IntList &steps, const IntList &batch,
    bool isBackward, llvm::ArrayRef<Term> initial,
    llvm::function_ref<StepValues(const Terms &carried, StepPicker)> takeStep);

} // namespace mps

#endif // MPS_DIALECT_TRANSFORMS_DECOMPOSITION_STEPLOOP_H
