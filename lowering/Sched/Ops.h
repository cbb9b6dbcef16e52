#ifndef MPS_LOWERING_SCHED_OPS_H
#define MPS_LOWERING_SCHED_OPS_H

#include "dialect/IR/ShapeRules.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mps::sched {

/// A constant is an i64 IntegerAttr, and a formula an ExtentsAttr.
mlir::Attribute getExtentAttr(mlir::MLIRContext *context, const Extent &value);
Extent getExtent(mlir::Attribute attr);

} // namespace mps::sched

#include "lowering/Sched/Dialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "lowering/Sched/Primitives.h.inc"

#define GET_OP_CLASSES
#include "lowering/Sched/Ops.h.inc"

namespace mps::sched {

/// Marks a function as a segment.
inline constexpr llvm::StringLiteral segmentAttrName = "sched.segment";
/// On an op that steers: the name of the mps op that it stands for.
inline constexpr llvm::StringLiteral originAttrName = "sched.origin";
/// Marks a function as a kernel.
inline constexpr llvm::StringLiteral kernelAttrName = "sched.kernel";
/// On a kernel that is an EpilogueFunction: which argument is the sums, and how
/// many columns they have.
inline constexpr llvm::StringLiteral epilogueAttrName = "sched.epilogue";
/// On a kernel with formulas: which symbols its last input holds.
inline constexpr llvm::StringLiteral symbolicAttrName = "sched.symbolic";
/// On a kernel: the trip count of its parallel loop, if it has one.
inline constexpr llvm::StringLiteral tasksAttrName = "sched.tasks";
/// On a loop: its iterations should become vector lanes.
inline constexpr llvm::StringLiteral vectorizeAttrName = "sched.vectorize";
/// On such a loop: its trip count is a formula, and a multiple of the lanes.
inline constexpr llvm::StringLiteral wholeVectorsAttrName =
    "sched.whole_vectors";
/// On @prepare and @run: the size of the arena.
inline constexpr llvm::StringLiteral arenaAttrName = "sched.arena_bytes";
/// On a @run with formulas, whose arena is laid out for each set of sizes: the
/// bytes, the first step and the last step of each slot.
inline constexpr llvm::StringLiteral slotsAttrName = "sched.arena_slots";

/// On @prepare: the size of each constant that it leaves for @run.
inline constexpr llvm::StringLiteral constantsAttrName = "sched.constant_bytes";

inline constexpr llvm::StringLiteral prepareName = "prepare";
inline constexpr llvm::StringLiteral runName = "run";

/// Whether the op's own types or attributes have symbols, so that it can only
/// be computed in a run.
bool hasFormulas(mlir::Operation *op);

/// The trip count of each of the op's loops.
Extents getLoopExtents(mlir::linalg::GenericOp op);

/// The bytes that a tensor or a static buffer takes in memory.
Extent getByteCount(mlir::Type type);
int64_t getElementByteCount(mlir::Type type);

} // namespace mps::sched

#endif // MPS_LOWERING_SCHED_OPS_H
