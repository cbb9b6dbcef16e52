// Afterwards a 16-bit float is an i16 that is converted to f32 and back around
// each op, and an i1 in memory is a byte. LLVM is then free neither to drop a
// rounding nor to pick a bf16 instruction that flushes subnormals.

#include "lowering/Conversion/Scalar.h"
#include "lowering/Passes.h"
#include "lowering/Schedule/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_LEGALIZETYPESPASS
#include "lowering/Passes.h.inc"

static bool isNarrow(Type type) { return isa<Float16Type, BFloat16Type>(type); }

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

static Scalar widenBits(Scalar bits, Type narrow) {
  ImplicitLocOpBuilder &builder = bits.getBuilder();
  if (narrow.isF16())
    return bits.bitcast(narrow).to(builder.getF32Type());
  return (bits.to(builder.getI32Type()) << 16).bitcast(builder.getF32Type());
}

static Scalar roundToBits(Scalar x, Type narrow) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  if (narrow.isF16())
    return x.to(narrow).bitcast(builder.getI16Type());
  Scalar bits = x.bitcast(builder.getIntegerType(32, /*isSigned=*/false));
  Scalar nearestEven = bits + 0x7fff + ((bits >> 16) & 1);
  Scalar isNaN = x.apply<math::IsNaNOp>();
  return (select(isNaN, bits | 0x400000, nearestEven) >> 16)
      .to(builder.getI16Type());
}

/// What replaces an op that makes or takes apart a 16-bit float, if anything.
static Value rewriteAsBits(Operation *op, Type narrow) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return arith::ConstantIntOp::create(
        builder, builder.getI16Type(),
        cast<FloatAttr>(constant.getValue()).getValue().bitcastToAPInt());
  Scalar operand(builder, op->getOperand(0));
  if (isa<arith::ExtFOp>(op))
    return widenBits(operand, narrow);
  if (isa<arith::TruncFOp>(op))
    return roundToBits(operand, narrow);
  return operand;
}

static void storeNarrowAsBits(func::FuncOp kernel) {
  Type i16 = IntegerType::get(kernel.getContext(), 16);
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
    value.setType(i16);
  for (auto [op, narrow] : conversions) {
    op->getResult(0).replaceAllUsesWith(rewriteAsBits(op, narrow));
    op->erase();
  }
}

static void storeBoolsAsBytes(Value buffer) {
  for (Operation *user : buffer.getUsers()) {
    ImplicitLocOpBuilder builder(user->getLoc(), user);
    if (auto store = dyn_cast<memref::StoreOp>(user)) {
      store.getValueMutable().assign(
          Scalar(builder, store.getValue()).to(builder.getI8Type()));
      continue;
    }
    Value byte = user->getResult(0);
    byte.setType(builder.getI8Type());
    builder.setInsertionPointAfter(user);
    Value truth = Scalar(builder, byte) != 0;
    byte.replaceAllUsesExcept(truth, truth.getDefiningOp());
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
      auto type = cast<MemRefType>(buffer.getType());
      if (isNarrow(type.getElementType())) {
        buffer.setType(type.clone(builder.getI16Type()));
      } else if (type.getElementType().isInteger(1)) {
        buffer.setType(type.clone(builder.getI8Type()));
        storeBoolsAsBytes(buffer);
      }
    }
    kernel.setType(
        builder.getFunctionType(kernel.front().getArgumentTypes(), {}));
  }
};

} // namespace

} // namespace mps
