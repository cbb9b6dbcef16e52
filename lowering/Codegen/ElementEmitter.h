// Emits the scalar code for one element of a fused tensor, by emitting that of
// the elements it reads.

#ifndef MPS_LOWERING_CODEGEN_ELEMENTEMITTER_H
#define MPS_LOWERING_CODEGEN_ELEMENTEMITTER_H

#include "lowering/Codegen/FormulaEmitter.h"
#include "lowering/Schedule/Access.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

#include <deque>

namespace mps {

/// What the emitted code does, for planning the loops around it.
struct EmissionTrace {
  struct IndexUse {
    IndexExpr expr;
    bool isAddress = false;
    double runCount = 1;
    /// The innermost reduction loop around the use, if it could be vectorised.
    std::optional<IndexVariable> reductionLoop;
  };

  std::vector<IndexUse> uses;
  /// The fewest of the kernel's own loops that enclose any reduction.
  unsigned reductionDepth = UINT_MAX;
  /// Scalar operations, over all iterations.
  double work = 0;
};

/// Has a later pass run the loop's iterations as vector lanes. `multiple` is a
/// number that divides its trip count.
void markForLanes(mlir::scf::ForOp loop, int64_t multiple = 1);

/// Each element is emitted once, in the outermost loop that knows its indices.
class ElementEmitter {
public:
  /// Starts at the end of `block`, which is to become the body of `kernel`.
  ElementEmitter(mlir::func::FuncOp kernel, mlir::Block *block,
                 IndexSpace &space);

  /// Adds a flat memref for a tensor's elements to the block's arguments.
  mlir::Value addBuffer(mlir::Value tensor);
  /// Likewise for an input of the kernel, which is then read from there.
  void addInput(mlir::BlockArgument input);

  /// Inserts into the innermost open block.
  mlir::ImplicitLocOpBuilder &getBuilder();

  /// Opens a block of the op that was just built. Nothing is hoisted out of
  /// one that has no trip count, since it runs under a condition.
  void enter(mlir::Block *block, const std::optional<Extent> &tripCount);
  void leave();

  /// Builds a loop from 0 to `extent`, and opens it.
  mlir::scf::ForOp openLoop(const Extent &extent,
                            mlir::ValueRange initial = {});

  /// Gives a loop variable its value in the open block. Null stands for 0.
  void bind(IndexVariable loop, mlir::Value value);

  /// Gives the element at `offset` of a tensor that has no buffer its value in
  /// the open block.
  void define(mlir::Value tensor, const IndexExpr &offset, mlir::Value element);

  mlir::Value emitElement(mlir::Value tensor, const Indices &indices);
  mlir::Value emitExtent(const Extent &extent);
  /// Like emitExtent, but never 0. No loop needs what a 0 would give.
  mlir::Value emitDivisor(const Extent &extent) {
    return emitExtent(maxOf(extent, 1));
  }
  mlir::Value emitIndex(const IndexExpr &expr, bool isAddress = false);

  /// Emits a copy of the body of a scan or a scatter, and returns what it
  /// yields.
  llvm::SmallVector<mlir::Value>
  emitRegion(mlir::Region &region, llvm::ArrayRef<mlir::Value> arguments);

  const EmissionTrace &getTrace() const { return trace; }

private:
  struct Scope {
    mlir::Block *block = nullptr;
    Scope *parent = nullptr;
    /// The op whose block is open, which hoisted code must precede.
    mlir::Operation *openChild = nullptr;
    /// What was open in the parent before this.
    mlir::Operation *previousSibling = nullptr;
    unsigned depth = 0;
    bool isConditional = false;
    double runCount = 1;
    std::optional<IndexVariable> reductionLoop;
    std::map<std::pair<void *, Indices>, mlir::Value> elements;
    std::map<IndexVariable, mlir::Value> quotients;
  };

  /// One evaluation of a linalg.generic's body.
  struct Evaluation {
    const Indices &dims;
    mlir::IRMapping values;
    /// Indices stay symbolic until something computes with them.
    llvm::DenseMap<mlir::Value, IndexExpr> indices;
  };

  Scope *getHomeScope(llvm::ArrayRef<IndexExpr> indices) const;
  mlir::Value emitVariable(IndexVariable variable);
  mlir::Value computeElement(mlir::Value tensor, const Indices &indices);
  llvm::SmallVector<mlir::Value>
  emitReduction(mlir::linalg::GenericOp op, const Indices &dims,
                llvm::ArrayRef<IndexVariable> loops,
                llvm::ArrayRef<mlir::Value> running, bool mayUseLanes);
  llvm::SmallVector<mlir::Value> emitBody(mlir::linalg::GenericOp op,
                                          const Indices &dims,
                                          llvm::ArrayRef<mlir::Value> running);
  llvm::SmallVector<mlir::Value> emitBlock(mlir::Block &block,
                                           Evaluation &evaluation);
  void emitOp(mlir::Operation *op, Evaluation &evaluation);
  void emitRegions(mlir::Operation *op, mlir::Operation *clone,
                   Evaluation &evaluation);
  mlir::Value getValue(mlir::Value value, Evaluation &evaluation);
  IndexExpr getIndex(mlir::Value value, const Extent &extent,
                     Evaluation &evaluation);

  mlir::ImplicitLocOpBuilder builder;
  IndexSpace &space;
  mlir::func::FuncOp kernel;
  mlir::IRMapping buffers;
  FormulaEmitter formulas;
  std::deque<Scope> scopes;
  Scope *current;
  llvm::DenseMap<IndexVariable, std::pair<Scope *, mlir::Value>> bindings;
  EmissionTrace trace;
};

} // namespace mps

#endif // MPS_LOWERING_CODEGEN_ELEMENTEMITTER_H
