#ifndef MPS_LOWERING_DRIVER_PRIMITIVESPECS_H
#define MPS_LOWERING_DRIVER_PRIMITIVESPECS_H

#include "kernels/Primitive/Specs.h"
#include "lowering/Driver/SizeEncoder.h"
#include "lowering/Sched/Ops.h"

namespace mps {

/// What the kernels need to know of `op`.
PrimitiveSpec getPrimitiveSpec(sched::PrimitiveOp op,
                               const mlir::SymbolTable &symbols,
                               SizeEncoder &sizes);

} // namespace mps

#endif // MPS_LOWERING_DRIVER_PRIMITIVESPECS_H
