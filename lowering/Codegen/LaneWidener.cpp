#include "lowering/Codegen/LaneWidener.h"

#include "lowering/Sched/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mps {

bool LaneWidener::canWiden(scf::ForOp loop) {
  return !loop.getBody()
              ->walk([&](scf::ForOp inner) {
                auto isUniform = [&](Value bound) {
                  return getConstantIntValue(bound) ||
                         loop.isDefinedOutsideOfLoop(bound);
                };
                return isUniform(inner.getLowerBound()) &&
                               isUniform(inner.getUpperBound())
                           ? WalkResult::advance()
                           : WalkResult::interrupt();
              })
              .wasInterrupted();
}

Lanes LaneWidener::get(Value scalar) const {
  return known.lookup_or(scalar, Lanes{scalar});
}

VectorType LaneWidener::getVectorType(Type elementType) const {
  return VectorType::get(laneCount, elementType);
}

Value LaneWidener::getSteps(Type elementType, int64_t stride) {
  SmallVector<Attribute> steps;
  for (int64_t lane : llvm::seq(laneCount))
    steps.push_back(builder.getIntegerAttr(elementType, lane * stride));
  return arith::ConstantOp::create(
      builder, DenseElementsAttr::get(getVectorType(elementType), steps));
}

Value LaneWidener::getVector(Value scalar) {
  Lanes lanes = get(scalar);
  if (lanes.isVector())
    return lanes.value;
  Value splat = builder.createOrFold<vector::BroadcastOp>(
      getVectorType(scalar.getType()), lanes.value);
  if (lanes.stride == 0)
    return splat;
  return arith::AddIOp::create(builder, splat,
                               getSteps(scalar.getType(), lanes.stride));
}

Value LaneWidener::getMask() {
  if (mask)
    return mask;
  return arith::ConstantOp::create(
      builder,
      DenseElementsAttr::get(getVectorType(builder.getI1Type()), true));
}

Value LaneWidener::getZeros(Type elementType) {
  return arith::ConstantOp::create(
      builder, builder.getZeroAttr(getVectorType(elementType)));
}

void LaneWidener::defineResults(Operation *op, ValueRange values) {
  for (auto [result, value] : llvm::zip_equal(op->getResults(), values))
    define(result, {value});
}

SmallVector<Value> LaneWidener::widen(Block &block) {
  for (Operation &op : block.without_terminator())
    widen(&op);
  return llvm::map_to_vector(block.back().getOperands(),
                             [&](Value value) { return getVector(value); });
}

void LaneWidener::widen(Operation *op) {
  if (cloneIfUniform(op) || widenLinear(op))
    return;
  TypeSwitch<Operation *>(op)
      .Case([&](memref::LoadOp load) { define(load, {widenLoad(load)}); })
      .Case([&](memref::StoreOp store) { widenStore(store); })
      .Case([&](scf::ForOp loop) { widenLoop(loop); })
      .Case([&](scf::IfOp branch) { widenBranch(branch); })
      .Default([&](Operation *other) { widenElementwise(other); });
}

bool LaneWidener::cloneIfUniform(Operation *op) {
  SetVector<Value> sources(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), sources);
  IRMapping mapping;
  for (Value source : sources) {
    if (!get(source).isUniform())
      return false;
    mapping.map(source, get(source).value);
  }
  defineResults(op, builder.clone(*op, mapping)->getResults());
  return true;
}

/// Tracks index arithmetic as a start and a stride, to find contiguous loads.
bool LaneWidener::widenLinear(Operation *op) {
  if (!isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op) ||
      !op->getResult(0).getType().isIndex())
    return false;
  Lanes lhs = get(op->getOperand(0));
  Lanes rhs = get(op->getOperand(1));
  if (lhs.isVector() || rhs.isVector())
    return false;

  // A stride too long for any tensor is left to vector arithmetic.
  int64_t stride = isa<arith::SubIOp>(op) ? lhs.stride - rhs.stride
                                          : lhs.stride + rhs.stride;
  if (isa<arith::MulIOp>(op)) {
    std::optional<int64_t> factor =
        getConstantIntValue(op->getOperand(lhs.isUniform() ? 0 : 1));
    if (!factor || llvm::MulOverflow(stride, *factor, stride))
      return false;
  }
  if (!llvm::isInt<56>(stride))
    return false;
  Operation *clone = builder.clone(*op);
  clone->setOperands({lhs.value, rhs.value});
  define(op->getResult(0), {clone->getResult(0), stride});
  return true;
}

void LaneWidener::widenElementwise(Operation *op) {
  SmallVector<Value> operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return getVector(operand); });
  Operation *clone = builder.clone(*op);
  clone->setOperands(operands);
  for (Value result : clone->getResults())
    result.setType(getVectorType(result.getType()));
  defineResults(op, clone->getResults());
}

std::pair<Value, Value> LaneWidener::getBaseAndOffsets(Value index) {
  // 32-bit offsets halve the number of gather instructions.
  Lanes lanes = get(index);
  if (!lanes.isVector() && llvm::isInt<32>(lanes.stride * laneCount))
    return {lanes.value, getSteps(builder.getI32Type(), lanes.stride)};
  return {arith::ConstantIndexOp::create(builder, 0), getVector(index)};
}

Value LaneWidener::widenLoad(memref::LoadOp load) {
  Lanes index = get(load.getIndices().front());
  VectorType type = getVectorType(load.getType());
  Value buffer = load.getMemRef();
  if (index.stride == 1 && !mask)
    return vector::LoadOp::create(builder, type, buffer, index.value);
  if (index.stride == 1)
    return vector::MaskedLoadOp::create(builder, type, buffer, index.value,
                                        mask, getZeros(load.getType()));
  if (index.stride == -1 && !mask) {
    Value lowest = arith::SubIOp::create(
        builder, index.value,
        arith::ConstantIndexOp::create(builder, laneCount - 1));
    Value forward = vector::LoadOp::create(builder, type, buffer, lowest);
    return vector::ShuffleOp::create(
        builder, forward, forward,
        llvm::to_vector(llvm::reverse(llvm::seq(laneCount))));
  }
  auto [base, offsets] = getBaseAndOffsets(load.getIndices().front());
  return vector::GatherOp::create(builder, type, buffer, base, offsets,
                                  getMask(), getZeros(load.getType()));
}

void LaneWidener::widenStore(memref::StoreOp store) {
  Lanes index = get(store.getIndices().front());
  Value value = getVector(store.getValue());
  Value buffer = store.getMemRef();
  if (index.stride == 1 && !mask) {
    vector::StoreOp::create(builder, value, buffer, index.value);
  } else if (index.stride == 1) {
    vector::MaskedStoreOp::create(builder, buffer, index.value, mask, value);
  } else {
    auto [base, offsets] = getBaseAndOffsets(store.getIndices().front());
    vector::ScatterOp::create(builder, /*result=*/Type(), buffer, base, offsets,
                              getMask(), value);
  }
}

void LaneWidener::widenLoop(scf::ForOp loop) {
  SmallVector<Value> initial = llvm::map_to_vector(
      loop.getInitArgs(), [&](Value value) { return getVector(value); });
  auto widened = scf::ForOp::create(
      builder, get(loop.getLowerBound()).value, get(loop.getUpperBound()).value,
      get(loop.getStep()).value, initial,
      [&](OpBuilder &body, Location, Value counter, ValueRange running) {
        OpBuilder::InsertionGuard guard(builder);
        builder.restoreInsertionPoint(body.saveInsertionPoint());
        define(loop.getInductionVar(), {counter});
        for (auto [scalar, lanes] :
             llvm::zip(loop.getRegionIterArgs(), running))
          define(scalar, {lanes});
        scf::YieldOp::create(builder, widen(*loop.getBody()));
      });
  defineResults(loop, widened.getResults());
}

SmallVector<Value> LaneWidener::widenUnderMask(Region &region,
                                               Value condition) {
  if (region.empty())
    return {};
  if (llvm::all_of(region.front(),
                   [](Operation &op) { return isMemoryEffectFree(&op); }))
    return widen(region.front());

  // A load that is the same in all lanes is safe once any lane wants it.
  llvm::SaveAndRestore narrowed(
      mask, mask ? arith::AndIOp::create(builder, mask, condition) : condition);
  TypeRange types = region.getParentOp()->getResultTypes();
  auto guard = scf::IfOp::create(
      builder,
      llvm::map_to_vector(
          types, [&](Type type) -> Type { return getVectorType(type); }),
      vector::ReductionOp::create(builder, vector::CombiningKind::OR, mask),
      /*addThenBlock=*/true, /*addElseBlock=*/true);
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToStart(guard.thenBlock());
  scf::YieldOp::create(builder, widen(region.front()));
  builder.setInsertionPointToStart(guard.elseBlock());
  scf::YieldOp::create(builder, llvm::map_to_vector(types, [&](Type type) {
                         return getZeros(type);
                       }));
  return guard.getResults();
}

void LaneWidener::widenBranch(scf::IfOp branch) {
  Lanes condition = get(branch.getCondition());
  if (condition.isUniform()) {
    auto widened = scf::IfOp::create(
        builder,
        llvm::map_to_vector(
            branch.getResultTypes(),
            [&](Type type) -> Type { return getVectorType(type); }),
        condition.value, /*addThenBlock=*/true, branch.elseBlock() != nullptr);
    for (auto [source, target] :
         llvm::zip(branch.getRegions(), widened.getRegions())) {
      if (source->empty())
        continue;
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPointToStart(&target->front());
      scf::YieldOp::create(builder, widen(source->front()));
    }
    defineResults(branch, widened.getResults());
    return;
  }

  Value opposite =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, condition.value,
                            getZeros(builder.getI1Type()));
  SmallVector<Value> ifTrue =
      widenUnderMask(branch.getThenRegion(), condition.value);
  SmallVector<Value> ifFalse = widenUnderMask(branch.getElseRegion(), opposite);
  for (auto [result, a, b] : llvm::zip(branch.getResults(), ifTrue, ifFalse))
    define(result, {arith::SelectOp::create(builder, condition.value, a, b)});
}

} // namespace mps
