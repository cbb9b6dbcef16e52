// Which elements of its operands an op reads to give one of its result.

#ifndef MPS_LOWERING_SCHEDULE_ACCESS_H
#define MPS_LOWERING_SCHEDULE_ACCESS_H

#include "lowering/Schedule/IndexSpace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mps {

/// True if any one element of the result can be computed on demand.
bool isFusible(mlir::Operation *op);

/// True if the op only rearranges or repeats its first operand.
bool isView(mlir::Operation *op);

bool isReshape(mlir::Operation *op);

/// The value of an index that is a number or a formula.
std::optional<Extent> getKnownIndex(mlir::OpFoldResult index);

/// Where in its operand a view finds the element at `indices`.
Indices getSourceIndices(mlir::Operation *view, const Indices &indices,
                         IndexSpace &space);

/// Each reshape of a permuted tensor divides the indices once more. Past this
/// many, a copy in between is cheaper, to compile and to run.
inline constexpr unsigned maxDivisionDepth = 4;

/// Replaces `value` with the operand of the view that defines it, and `indices`
/// with their place in that, until `isWanted` accepts them or no view is left.
/// Fails if the chain is too long or too intricate to be worth following.
mlir::LogicalResult followViews(mlir::Value &value, Indices &indices,
                                IndexSpace &space,
                                llvm::function_ref<bool()> isWanted = nullptr);

/// The iterations of a linalg.generic that give one element.
struct IterationPoint {
  /// One for each of the op's loops.
  Indices dims;
  /// The loops that were added for its reduction, outermost first.
  llvm::SmallVector<IndexVariable> reductionLoops;
  /// The last reduced axes have extent 1, and so no loop.
  bool lacksLastLoop = false;
};

IterationPoint getIterationPoint(mlir::linalg::GenericOp op,
                                 const Indices &indices, IndexSpace &space);

/// Whether the op, or one inside it, has formulas.
bool holdsFormulas(mlir::Operation *op);

/// The tensors that the op's body reads at indices of its own making.
llvm::SmallVector<mlir::Value> getExtractedTensors(mlir::Operation *op);

/// Consecutive elements of another tensor.
struct Alias {
  mlir::Value base;
  Extent offset;
};

/// Follows views from `value` to the nearest other tensor that `isBase` accepts
/// and in which its elements are consecutive.
std::optional<Alias> findAlias(mlir::Value value,
                               llvm::function_ref<bool(mlir::Value)> isBase);

} // namespace mps

#endif // MPS_LOWERING_SCHEDULE_ACCESS_H
