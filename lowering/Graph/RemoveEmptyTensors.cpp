// After this pass only arguments and constants are empty, and only
// reductions, concatenations and returns use them.

#include "dialect/IR/GraphBuilder.h"
#include "lowering/Passes.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_REMOVEEMPTYTENSORSPASS
#include "lowering/Passes.h.inc"

static bool isEmpty(Value value) { return elementCountOf(value) == 0; }

static void replaceWithZeros(Value result) {
  GraphBuilder builder(result.getDefiningOp());
  result.replaceAllUsesWith(
      builder.constant(builder.getZeroAttr(result.getType())));
}

/// True for an op that sums over, or reads from, an operand with no elements.
static bool readsNothing(Operation *op) {
  unsigned dataOperandCount =
      StringSwitch<unsigned>(op->getName().stripDialect())
          .Cases({"gather_along_axis", "strided_slice"}, 1)
          .Cases({"matmul", "conv_2d", "conv_2d_data_gradient",
                  "depthwise_conv_3d"},
                 2)
          .Default(0);
  return llvm::any_of(op->getOperands().take_front(dataOperandCount), isEmpty);
}

namespace {

struct RemoveEmptyTensors final
    : impl::RemoveEmptyTensorsPassBase<RemoveEmptyTensors> {
  void runOnOperation() override {
    for (Operation &op : getOperation().front()) {
      if (op.getNumOperands() == 0)
        continue;
      if (op.getName().stripDialect() == "strided_slice_update" &&
          isEmpty(op.getOperand(1)))
        op.getResult(0).replaceAllUsesWith(op.getOperand(0));
      for (Value result : op.getResults())
        if (isEmpty(result) || readsNothing(&op))
          replaceWithZeros(result);
    }
  }
};

} // namespace

} // namespace mps
