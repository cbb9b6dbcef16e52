#include "lowering/Codegen/VectorizeReduction.h"

#include "lowering/Codegen/LaneWidener.h"
#include "lowering/Codegen/LoopPlan.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mps {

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

bool roundsItsTerms(scf::ForOp loop) {
  return loop.getNumResults() == 1 &&
         isa_and_present<arith::AddFOp, arith::MulFOp>(findCombiner(loop));
}

namespace {

/// Builds, before a loop, what takes over its whole vectors.
struct Takeover : ImplicitLocOpBuilder {
  Takeover(scf::ForOp loop, int64_t laneCount)
      : ImplicitLocOpBuilder(loop.getLoc(), loop), loop(loop),
        combiner(findCombiner(loop)), laneCount(laneCount),
        vectorEnd(createOrFold<arith::AndIOp>(loop.getUpperBound(),
                                              getIndex(-laneCount))) {}

  Value getIndex(int64_t value) {
    return arith::ConstantIndexOp::create(*this, value);
  }

  Value combine(Value lhs, Value rhs) {
    Operation *copy = clone(*combiner);
    copy->setOperands({lhs, rhs});
    copy->getResult(0).setType(lhs.getType());
    return copy->getResult(0);
  }

  /// `step` takes the counter and the running value, and gives the next.
  Value fold(Value begin, Value end, int64_t stride, TypedAttr initial,
             function_ref<Value(Value, Value)> step) {
    auto folding =
        scf::ForOp::create(*this, begin, end, getIndex(stride),
                           Value(arith::ConstantOp::create(*this, initial)));
    InsertionGuard guard(*this);
    setInsertionPointToStart(folding.getBody());
    scf::YieldOp::create(
        *this, step(folding.getInductionVar(), folding.getRegionIterArg(0)));
    return folding.getResult(0);
  }

  /// Folds the lanes that lie multiples of `distance` from `lane`.
  Value foldLanes(Value lane, int64_t distance) {
    TypedAttr neutral = *arith::getNeutralElement(combiner);
    if (distance < laneCount)
      return fold(getIndex(0), getIndex(2 * distance), distance, neutral,
                  [&](Value offset, Value running) {
                    return combine(running, foldLanes(arith::AddIOp::create(
                                                          *this, lane, offset),
                                                      2 * distance));
                  });
    return fold(lane, vectorEnd, laneCount, neutral,
                [&](Value counter, Value running) {
                  IRMapping copies;
                  copies.map(loop.getBody()->getArguments(),
                             ValueRange{counter, running});
                  for (Operation &op : loop.getBody()->without_terminator())
                    clone(op, copies);
                  return copies.lookup(combiner->getResult(0));
                });
  }

  /// Leaves the loop the elements that fill no vector.
  void finish(Value folded, bool fillsVectors) {
    Value total = combine(loop.getInitArgs().front(), folded);
    if (fillsVectors ||
        isEqualConstantIntOrValue(vectorEnd, loop.getUpperBound())) {
      loop.getResult(0).replaceAllUsesWith(total);
      loop.erase();
      return;
    }
    loop.setLowerBound(vectorEnd);
    loop.getInitArgsMutable().assign(total);
  }

  scf::ForOp loop;
  Operation *combiner;
  int64_t laneCount;
  Value vectorEnd;
};

} // namespace

void vectorizeReduction(scf::ForOp loop, int64_t laneCount, bool fillsVectors) {
  Operation *combiner = findCombiner(loop);
  std::optional<TypedAttr> neutral =
      combiner ? arith::getNeutralElement(combiner) : std::nullopt;
  if (!neutral)
    return;

  Takeover builder(loop, laneCount);
  Value lanes = builder.fold(
      builder.getIndex(0), builder.vectorEnd, laneCount,
      DenseElementsAttr::get(VectorType::get(laneCount, neutral->getType()),
                             *neutral),
      [&](Value counter, Value running) {
        LaneWidener widener(builder, laneCount);
        widener.define(loop.getInductionVar(), {counter, 1});
        widener.define(loop.getRegionIterArg(0), {running});
        return widener.widen(*loop.getBody()).front();
      });
  for (int64_t half = laneCount / 2; half > 0; half /= 2) {
    auto take = [&](int64_t first) {
      return vector::ShuffleOp::create(
          builder, lanes, lanes,
          llvm::to_vector(llvm::seq(first, first + half)));
    };
    lanes = builder.combine(take(0), take(half));
  }
  builder.finish(vector::ExtractOp::create(builder, lanes, 0), fillsVectors);
}

void imitateLanes(scf::ForOp loop) {
  Takeover builder(loop, maxLaneCount);
  builder.finish(builder.foldLanes(builder.getIndex(0), 1),
                 /*fillsVectors=*/false);
}

} // namespace mps
