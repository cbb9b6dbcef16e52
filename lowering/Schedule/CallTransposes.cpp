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

/// The parameters of the `transpose` primitive, if that can do all that the
/// kernel does. Otherwise null.
static DictionaryAttr getTransposition(func::FuncOp kernel) {
  Value root = kernel.front().getTerminator()->getOperand(0);
  Type type = elementTypeOf(root);
  if (!isView(root.getDefiningOp()) || !type.isIntOrFloat() ||
      !llvm::is_contained({16, 32}, type.getIntOrFloatBitWidth()))
    return nullptr;

  Shape extents(shapeOf(root));
  llvm::erase(extents, 1);
  IndexSpace space;
  IndexExpr offset;
  do {
    space = IndexSpace();
    Value value = root;
    Indices indices = space.delinearize(
        linearize(space.addLoops(extents), extents), shapeOf(root));
    if (failed(followViews(value, indices, space)) ||
        !isa<BlockArgument>(value))
      return nullptr;
    offset = linearize(indices, shapeOf(value));
  } while (space.splitOneLoop(extents));

  Shape shape, strides;
  for (size_t loop = 0; loop < extents.size(); ++loop) {
    int64_t extent = extents[loop];
    int64_t stride = space.getStride(offset, loop).value_or(-1);
    if (stride < 0)
      return nullptr;
    if (!shape.empty() && strides.back() == stride * extent) {
      extent *= shape.pop_back_val();
      strides.pop_back();
    }
    shape.push_back(extent);
    strides.push_back(stride);
  }
  size_t rowAxis = llvm::find(strides, 1) - strides.begin();
  if (rowAxis == strides.size() || strides.back() <= 1 ||
      shape[rowAxis] * shape.back() < minMatrixElements)
    return nullptr;
  Builder builder(kernel);
  return builder.getDictionaryAttr(
      {{"shape", builder.getDenseI64ArrayAttr(shape)},
       {"strides", builder.getDenseI64ArrayAttr(strides)},
       {"offset", builder.getDenseI64ArrayAttr(offset.constant)}});
}

namespace {

struct CallTransposes final : impl::CallTransposesPassBase<CallTransposes> {
  void runOnOperation() override {
    DenseMap<StringRef, DictionaryAttr> transpositions;
    for (auto kernel :
         llvm::make_early_inc_range(getOperation().getOps<func::FuncOp>())) {
      if (!kernel->hasAttr(sched::kernelAttrName))
        continue;
      if (DictionaryAttr parameters = getTransposition(kernel)) {
        transpositions[kernel.getName()] = parameters;
        kernel.erase();
      }
    }
    getOperation().walk([&](sched::KernelCallOp call) {
      DictionaryAttr parameters = transpositions.lookup(call.getKernel());
      if (!parameters)
        return;
      OpBuilder builder(call);
      call->replaceAllUsesWith(sched::PrimitiveCallOp::create(
          builder, call.getLoc(), call.getType(), "transpose", call.getInputs(),
          parameters, /*is_contraction=*/false, /*epilogue=*/nullptr,
          /*sums_type=*/nullptr));
      call.erase();
    });
  }
};

} // namespace

} // namespace mps
