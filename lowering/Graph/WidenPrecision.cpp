#include "dialect/Builder/GraphBuilder.h"
#include "dialect/IR/ComplexOps.h"
#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/IndexingOps.h"
#include "dialect/IR/QuantizationOps.h"
#include "dialect/IR/StructureOps.h"
#include "lowering/Sched/Passes.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_WIDENPRECISIONPASS
#include "lowering/Sched/Passes.h.inc"

static bool isNarrow(Value value) {
  return elementTypeOf(value) != getWideType(elementTypeOf(value));
}

static void widen(Value value) {
  value.setType(cast<TensorType>(value.getType())
                    .clone(getWideType(elementTypeOf(value))));
}

namespace {

struct WidenPrecision final : impl::WidenPrecisionPassBase<WidenPrecision> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    Block &body = function.front();
    SmallVector<std::pair<ReinterpretCastOp, Type>> reinterpreted;
    for (auto op : body.getOps<ReinterpretCastOp>())
      reinterpreted.emplace_back(op, elementTypeOf(op.getInput()));
    for (unsigned result : llvm::seq(function.getNumResults()))
      if (auto state = function.getResultAttrOfType<IntegerAttr>(
              result, stateOfAttrName))
        widen(body.getArgument(state.getInt()));

    for (Operation &op : body) {
      // The bits that these give or take must keep their meaning.
      if (isa<ConstantOp, ReinterpretCastOp>(op))
        continue;
      // Only the rows that are picked from an embedding table are widened.
      if (isa<GatherOp>(op) && op.getOperand(0).getDefiningOp<ConstantOp>())
        continue;
      // Inputs and weights stay narrow. Widening one just before its use keeps
      // the wide copy short-lived. A second cast would hide from a primitive
      // that its weights are narrow.
      GraphBuilder builder(&op);
      for (OpOperand &operand : op.getOpOperands())
        if (isNarrow(operand.get()) && !isa<CastOp>(op))
          operand.set(builder.widen(operand.get()));
      llvm::for_each(op.getResults(), widen);
      if (auto castOp = dyn_cast<CastOp>(op))
        castOp.setResultElementType(elementTypeOf(castOp));
      if (auto dequantize = dyn_cast<DequantizeOp>(op))
        dequantize.setDtype(elementTypeOf(dequantize));
    }
    for (auto [op, type] : reinterpreted)
      op.getInputMutable().assign(
          GraphBuilder(op).get(op.getInput()).cast(type));
    function.setType(
        FunctionType::get(&getContext(), body.getArgumentTypes(),
                          body.getTerminator()->getOperandTypes()));
  }
};

} // namespace

} // namespace mps
