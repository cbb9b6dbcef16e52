#include "lowering/Codegen/LaneWidener.h"
#include "lowering/Codegen/LoopPlan.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_VECTORIZELOOPSPASS
#include "lowering/Sched/Passes.h.inc"

/// Builds a loop from 0 to `end` in steps of `laneCount`.
static scf::ForOp buildVectorLoop(ImplicitLocOpBuilder &builder, int64_t end,
                                  int64_t laneCount, ValueRange initial = {}) {
  return scf::ForOp::create(builder, arith::ConstantIndexOp::create(builder, 0),
                            arith::ConstantIndexOp::create(builder, end),
                            arith::ConstantIndexOp::create(builder, laneCount),
                            initial);
}

/// The last vector overlaps the one before it instead of being partial. That
/// only stores some values twice, since no kernel reads what it writes.
static void vectorizeParallel(scf::ForOp loop, int64_t extent,
                              int64_t laneCount) {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  Value first = loop.getLowerBound();
  if (extent > laneCount) {
    scf::ForOp vectorLoop = buildVectorLoop(builder, extent, laneCount);
    builder.setInsertionPointToStart(vectorLoop.getBody());
    first = vectorLoop.getInductionVar();
  }
  if (extent % laneCount != 0)
    first = arith::MinUIOp::create(
        builder, first,
        arith::ConstantIndexOp::create(builder, extent - laneCount));
  LaneWidener widener(builder, laneCount);
  widener.define(loop.getInductionVar(), {first, 1});
  widener.widen(*loop.getBody());
  loop.erase();
}

/// The op that folds each iteration into the running value, if it alone uses
/// that value and the order does not matter.
static Operation *findCombiner(scf::ForOp loop) {
  Value running = loop.getRegionIterArg(0);
  Operation *combiner = loop.getYieldedValues().front().getDefiningOp();
  if (!running.hasOneUse() || *running.user_begin() != combiner ||
      !combiner->hasOneUse() || !combiner->hasTrait<OpTrait::IsCommutative>())
    return nullptr;
  return combiner;
}

static Value combine(ImplicitLocOpBuilder &builder, Operation *combiner,
                     Value lhs, Value rhs) {
  Operation *clone = builder.clone(*combiner);
  clone->setOperands({lhs, rhs});
  clone->getResult(0).setType(lhs.getType());
  return clone->getResult(0);
}

/// Each lane reduces its own share. The lanes are then folded in halves, and
/// the scalar loop finishes the elements that fill no vector.
static void vectorizeReduction(scf::ForOp loop, int64_t extent,
                               int64_t laneCount) {
  Operation *combiner = findCombiner(loop);
  std::optional<TypedAttr> neutral =
      combiner ? arith::getNeutralElement(combiner) : std::nullopt;
  if (!neutral)
    return;

  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  int64_t vectorEnd = extent - extent % laneCount;
  Value initial = arith::ConstantOp::create(
      builder, DenseElementsAttr::get(
                   VectorType::get(laneCount, neutral->getType()), *neutral));
  scf::ForOp vectorLoop =
      buildVectorLoop(builder, vectorEnd, laneCount, initial);
  builder.setInsertionPointToStart(vectorLoop.getBody());
  LaneWidener widener(builder, laneCount);
  widener.define(loop.getInductionVar(), {vectorLoop.getInductionVar(), 1});
  widener.define(loop.getRegionIterArg(0), {vectorLoop.getRegionIterArg(0)});
  scf::YieldOp::create(builder, widener.widen(*loop.getBody()));

  builder.setInsertionPoint(loop);
  Value lanes = vectorLoop.getResult(0);
  for (int64_t half = laneCount / 2; half > 0; half /= 2) {
    auto take = [&](int64_t first) {
      return vector::ShuffleOp::create(
          builder, lanes, lanes,
          llvm::to_vector(llvm::seq(first, first + half)));
    };
    lanes = combine(builder, combiner, take(0), take(half));
  }
  Value total = combine(builder, combiner, loop.getInitArgs().front(),
                        vector::ExtractOp::create(builder, lanes, 0));
  if (vectorEnd == extent) {
    loop.getResult(0).replaceAllUsesWith(total);
    loop.erase();
    return;
  }
  loop.setLowerBound(arith::ConstantIndexOp::create(builder, vectorEnd));
  loop.getInitArgsMutable().assign(total);
}

namespace {

struct VectorizeLoops final : impl::VectorizeLoopsPassBase<VectorizeLoops> {
  void runOnOperation() override {
    SmallVector<scf::ForOp> outermost;
    getOperation().walk([&](scf::ForOp loop) {
      if (!loop->removeAttr(sched::vectorizeAttrName) ||
          !LaneWidener::canWiden(loop))
        return;
      llvm::erase_if(outermost,
                     [&](scf::ForOp inner) { return loop->isAncestor(inner); });
      outermost.push_back(loop);
    });

    for (scf::ForOp loop : outermost) {
      int64_t extent = getConstantIntValue(loop.getUpperBound()).value_or(1);
      auto laneCount = static_cast<int64_t>(
          std::bit_floor<uint64_t>(std::min(extent, maxLaneCount)));
      if (laneCount < 2)
        continue;
      if (loop.getNumResults() == 0)
        vectorizeParallel(loop, extent, laneCount);
      else
        vectorizeReduction(loop, extent, laneCount);
    }
  }
};

} // namespace

} // namespace mps
