#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/GraphBuilder.h"
#include "dialect/IR/StructureOps.h"
#include "lowering/Passes.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_WIDENPRECISIONPASS
#include "lowering/Passes.h.inc"

static bool isNarrow(Value value) {
  return isa<Float16Type, BFloat16Type>(elementTypeOf(value));
}

static void widen(Value value) {
  if (isNarrow(value))
    value.setType(cast<TensorType>(value.getType())
                      .clone(Float32Type::get(value.getContext())));
}

namespace {

struct WidenPrecision final : impl::WidenPrecisionPassBase<WidenPrecision> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    Block &body = function.front();
    for (unsigned result : llvm::seq(function.getNumResults()))
      if (auto state = function.getResultAttrOfType<IntegerAttr>(
              result, stateOfAttrName))
        widen(body.getArgument(state.getInt()));

    for (Operation &op : body) {
      if (isa<ConstantOp>(op))
        continue;
      // Inputs and weights stay narrow. Widening one just before its use keeps
      // the wide copy short-lived.
      GraphBuilder builder(&op);
      for (OpOperand &operand : op.getOpOperands())
        if (isNarrow(operand.get()))
          operand.set(builder.cast(operand.get(), builder.getF32Type()));
      llvm::for_each(op.getResults(), widen);
      if (auto castOp = dyn_cast<CastOp>(op))
        castOp.setResultElementType(elementTypeOf(castOp));
    }
    function.setType(
        FunctionType::get(&getContext(), body.getArgumentTypes(),
                          body.getTerminator()->getOperandTypes()));
  }
};

} // namespace

} // namespace mps
