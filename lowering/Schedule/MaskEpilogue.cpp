#include "lowering/Schedule/MaskEpilogue.h"

#include "lowering/Sched/Ops.h"
#include "lowering/Schedule/Access.h"

using namespace mlir;

namespace mps {

/// While the op's other operands stay as they are.
static bool isMonotone(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa<arith::DivFOp>(op))
    return use.getOperandNumber() == 0;
  return isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::NegFOp,
             arith::ExtFOp, arith::TruncFOp, arith::SelectOp>(op);
}

bool mayMask(func::FuncOp epilogue) {
  auto facts = epilogue->getAttrOfType<ArrayAttr>(sched::epilogueAttrName);
  bool masks = false;
  // With one use of each value on the way, no other operand depends on the sum.
  for (Value value = epilogue.getArgument(cast<IntegerAttr>(facts[0]).getInt());
       value.hasOneUse();) {
    OpOperand &use = *value.use_begin();
    Operation *op = use.getOwner();
    if (isa<func::ReturnOp>(op))
      return masks;
    if (auto generic = dyn_cast<linalg::GenericOp>(op))
      value = generic.getMatchingBlockArgument(&use);
    else if (isa<linalg::YieldOp>(op))
      value = op->getParentOp()->getResult(use.getOperandNumber());
    else if (isView(op) || isMonotone(use))
      value = op->getResult(0);
    else
      break;
    masks |= isa<arith::AddFOp, arith::SubFOp, arith::SelectOp>(op);
  }
  return false;
}

} // namespace mps
