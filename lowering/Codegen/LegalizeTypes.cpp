// Afterwards a float narrower than f32 is an integer that is converted to f32
// and back around each op, and an integer of a few bits takes a byte in memory.

#include "lowering/Codegen/NarrowFloats.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_LEGALIZETYPESPASS
#include "lowering/Sched/Passes.h.inc"

static Type getBitsType(Type narrow) {
  return IntegerType::get(narrow.getContext(), narrow.getIntOrFloatBitWidth());
}

static void computeInF32(Operation *op) {
  if (!isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) ||
      isa<arith::BitcastOp, arith::ConstantOp, arith::ExtFOp, arith::SelectOp,
          arith::TruncFOp>(op))
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  for (OpOperand &operand : op->getOpOperands())
    if (isNarrow(operand.get().getType()))
      operand.set(
          arith::ExtFOp::create(builder, builder.getF32Type(), operand.get()));
  Value result = op->getResult(0);
  Type declared = result.getType();
  if (!isNarrow(declared))
    return;
  result.setType(builder.getF32Type());
  builder.setInsertionPointAfter(op);
  auto rounded = arith::TruncFOp::create(builder, declared, result);
  result.replaceAllUsesExcept(rounded, rounded);
}

/// What replaces an op that makes or takes apart a 16-bit float, if anything.
static Value rewriteAsBits(Operation *op, Type narrow) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return arith::ConstantIntOp::create(
        builder, getBitsType(narrow),
        cast<FloatAttr>(constant.getValue()).getValue().bitcastToAPInt());
  Scalar operand(builder, op->getOperand(0));
  if (isa<arith::ExtFOp>(op))
    return widenBits(operand, cast<FloatType>(narrow));
  if (isa<arith::TruncFOp>(op))
    return roundToBits(operand, cast<FloatType>(narrow));
  return operand;
}

static void storeNarrowAsBits(func::FuncOp kernel) {

  SmallVector<std::pair<Operation *, Type>> conversions;
  SmallVector<Value> narrowValues;
  auto collect = [&](ValueRange values) {
    llvm::copy_if(values, std::back_inserter(narrowValues),
                  [](Value value) { return isNarrow(value.getType()); });
  };
  kernel.walk([&](Block *block) { collect(block->getArguments()); });
  kernel.walk([&](Operation *op) {
    collect(op->getResults());
    if (!isa<arith::BitcastOp, arith::ConstantOp, arith::ExtFOp,
             arith::TruncFOp>(op))
      return;
    if (Type type = op->getResult(0).getType(); isNarrow(type))
      conversions.emplace_back(op, type);
    else if (llvm::any_of(op->getOperandTypes(), isNarrow))
      conversions.emplace_back(op, op->getOperand(0).getType());
  });

  for (Value value : narrowValues)
    value.setType(getBitsType(value.getType()));
  for (auto [op, narrow] : conversions) {
    op->getResult(0).replaceAllUsesWith(rewriteAsBits(op, narrow));
    op->erase();
  }
}

static void storeAsBytes(Value buffer, Type type) {
  for (Operation *user : buffer.getUsers()) {
    ImplicitLocOpBuilder builder(user->getLoc(), user);
    if (auto store = dyn_cast<memref::StoreOp>(user)) {
      store.getValueMutable().assign(
          Scalar(builder, store.getValue(), /*isUnsigned=*/true)
              .to(builder.getI8Type()));
      continue;
    }
    Value byte = user->getResult(0);
    byte.setType(builder.getI8Type());
    builder.setInsertionPointAfter(user);
    Value element = Scalar(builder, byte).to(type);
    byte.replaceAllUsesExcept(element, element.getDefiningOp());
  }
}

namespace {

struct LegalizeTypes final : impl::LegalizeTypesPassBase<LegalizeTypes> {
  void runOnOperation() override {
    func::FuncOp kernel = getOperation();
    if (!kernel->hasAttr(sched::kernelAttrName))
      return;
    kernel.getBody().walk(computeInF32);
    storeNarrowAsBits(kernel);

    Builder builder(kernel);
    for (Value buffer : kernel.getArguments()) {
      auto type = dyn_cast<MemRefType>(buffer.getType());
      if (!type)
        continue;
      Type element = type.getElementType();
      if (isNarrow(element)) {
        buffer.setType(type.clone(getBitsType(element)));
      } else if (element.isInteger() && element.getIntOrFloatBitWidth() < 8) {
        buffer.setType(type.clone(builder.getI8Type()));
        storeAsBytes(buffer, element);
      }
    }
    kernel.setType(
        builder.getFunctionType(kernel.front().getArgumentTypes(), {}));
  }
};

} // namespace

} // namespace mps
