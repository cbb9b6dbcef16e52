#ifndef MPS_LOWERING_CODEGEN_VECTORIZEREDUCTION_H
#define MPS_LOWERING_CODEGEN_VECTORIZEREDUCTION_H

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mps {

/// Each lane reduces its own share. The lanes are then folded in halves, and
/// the scalar loop finishes the elements that fill no vector. A loop whose
/// order matters is left as it is.
void vectorizeReduction(mlir::scf::ForOp loop, int64_t laneCount,
                        bool fillsVectors);

/// Whether rounding lets the order of the loop's terms show.
bool roundsItsTerms(mlir::scf::ForOp loop);

/// Has scalar loops take the terms in the order of vectorizeReduction with all
/// lanes, so that a loop around them can use the lanes instead.
void imitateLanes(mlir::scf::ForOp loop);

} // namespace mps

#endif // MPS_LOWERING_CODEGEN_VECTORIZEREDUCTION_H
