#ifndef MPS_LOWERING_CODEGEN_EPILOGUELOOPS_H
#define MPS_LOWERING_CODEGEN_EPILOGUELOOPS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mps {

/// The arguments of an EpilogueFunction that describe its tile.
inline constexpr unsigned tileArgumentCount = 6;

/// Turns a kernel that is an epilogue into loops over one tile. Its arguments
/// become the buffers of its other inputs, that of its result, and the tile's.
void buildEpilogueLoops(mlir::func::FuncOp kernel);

} // namespace mps

#endif // MPS_LOWERING_CODEGEN_EPILOGUELOOPS_H
