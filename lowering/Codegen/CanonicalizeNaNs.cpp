// CPUs differ in the sign and payload of a NaN that they compute. Where its
// bits can be seen, such a NaN is replaced by one fixed pattern. A NaN that is
// only moved keeps its bits, which are the same everywhere.

#include "lowering/Conversion/Scalar.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_CANONICALIZENANSPASS
#include "lowering/Sched/Passes.h.inc"

namespace {

struct CanonicalizeNaNs final
    : impl::CanonicalizeNaNsPassBase<CanonicalizeNaNs> {
  void runOnOperation() override {
    if (!isDeterministic(getOperation()))
      return;
    moved.clear();
    getOperation().walk([&](Operation *op) {
      if (isa<memref::StoreOp, arith::BitcastOp>(op))
        canonicalize(op->getOpOperand(0));
      else if (isa<math::CopySignOp>(op))
        canonicalize(op->getOpOperand(1));
      for (OpResult result : op->getResults())
        if (isOnlyMoved(result))
          moved.insert(result);
    });
  }

  bool isOnlyMoved(OpResult result) const {
    Operation *op = result.getOwner();
    if (auto select = dyn_cast<arith::SelectOp>(op))
      return moved.contains(select.getTrueValue()) &&
             moved.contains(select.getFalseValue());
    if (isa<scf::IfOp>(op))
      return llvm::all_of(op->getRegions(), [&](Region &region) {
        return moved.contains(
            region.front().back().getOperand(result.getResultNumber()));
      });
    return isa<memref::LoadOp, arith::BitcastOp, arith::ConstantOp>(op);
  }

  void canonicalize(OpOperand &use) const {
    if (!isa<FloatType>(use.get().getType()) || moved.contains(use.get()))
      return;
    ImplicitLocOpBuilder builder(use.getOwner()->getLoc(), use.getOwner());
    use.set(canonicalizeNaN({builder, use.get()}));
  }

  DenseSet<Value> moved;
};

} // namespace

} // namespace mps
