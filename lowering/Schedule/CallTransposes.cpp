#include "dialect/IR/ShapeRules.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "lowering/Schedule/Access.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_CALLTRANSPOSESPASS
#include "lowering/Sched/Passes.h.inc"

/// A smaller matrix is not worth the primitive's bookkeeping.
static constexpr int64_t minMatrixElements = 1024;

/// Null unless the primitive can do all that the kernel does.
static sched::TransposeAttr getTransposition(func::FuncOp kernel) {
  Value root = kernel.front().getTerminator()->getOperand(0);
  Type type = elementTypeOf(root);
  if (!isView(root.getDefiningOp()) || !type.isIntOrFloat() ||
      !llvm::is_contained({16, 32}, type.getIntOrFloatBitWidth()))
    return nullptr;

  Extents extents = extentsOf(root);
  llvm::erase(extents, 1);
  IndexSpace space;
  IndexExpr offset;
  do {
    space = IndexSpace();
    Value value = root;
    Indices indices = space.delinearize(
        linearize(space.addLoops(extents), extents), extentsOf(root));
    if (failed(followViews(value, indices, space)) ||
        !isa<BlockArgument>(value))
      return nullptr;
    offset = linearize(indices, extentsOf(value));
  } while (space.splitOneLoop(extents));

  Extents shape, strides;
  for (size_t loop = 0; loop < extents.size(); ++loop) {
    Extent extent = extents[loop];
    Extent stride = space.getStride(offset, loop).value_or(-1);
    if (!space.isNotNegative(stride))
      return nullptr;
    if (!shape.empty() && strides.back() == stride * extent) {
      extent *= shape.pop_back_val();
      strides.pop_back();
    }
    shape.push_back(extent);
    strides.push_back(stride);
  }
  size_t rowAxis = llvm::find(strides, 1) - strides.begin();
  if (rowAxis == strides.size() || isProvablyAtMost(strides.back(), 1) ||
      (shape[rowAxis] * shape.back()).estimate() < minMatrixElements)
    return nullptr;
  Builder builder(kernel);
  return builder.getAttr<sched::TransposeAttr>(shape, strides,
                                               Extents{offset.constant});
}

namespace {

struct CallTransposes final : impl::CallTransposesPassBase<CallTransposes> {
  void runOnOperation() override {
    DenseMap<StringRef, sched::TransposeAttr> transpositions;
    for (auto kernel :
         llvm::make_early_inc_range(getOperation().getOps<func::FuncOp>())) {
      if (!kernel->hasAttr(sched::kernelAttrName))
        continue;
      if (sched::TransposeAttr primitive = getTransposition(kernel)) {
        transpositions[kernel.getName()] = primitive;
        kernel.erase();
      }
    }
    getOperation().walk([&](sched::KernelCallOp call) {
      sched::TransposeAttr primitive = transpositions.lookup(call.getKernel());
      if (!primitive)
        return;
      OpBuilder builder(call);
      call->replaceAllUsesWith(
          sched::PrimitiveCallOp::create(builder, call.getLoc(), call.getType(),
                                         primitive, call.getInputs().front(),
                                         /*epilogue=*/nullptr,
                                         /*sums_type=*/nullptr));
      call.erase();
    });
  }
};

} // namespace

} // namespace mps
