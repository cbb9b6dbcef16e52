#include "lowering/Codegen/LaneWidener.h"
#include "lowering/Codegen/LoopPlan.h"
#include "lowering/Codegen/VectorizeReduction.h"
#include "lowering/Conversion/Scalar.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_VECTORIZELOOPSPASS
#include "lowering/Sched/Passes.h.inc"

static void widenBody(scf::ForOp loop, ImplicitLocOpBuilder &builder,
                      Value first, int64_t laneCount) {
  LaneWidener widener(builder, laneCount);
  widener.define(loop.getInductionVar(), {first, 1});
  widener.widen(*loop.getBody());
}

/// The last vector overlaps the one before it instead of being partial. That
/// only stores some values twice, since no kernel reads what it writes.
static void vectorizeParallel(scf::ForOp loop, int64_t extent,
                              int64_t laneCount) {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  Value first = loop.getLowerBound();
  if (extent > laneCount) {
    auto vectorLoop =
        scf::ForOp::create(builder, first, loop.getUpperBound(),
                           arith::ConstantIndexOp::create(builder, laneCount));
    builder.setInsertionPointToStart(vectorLoop.getBody());
    first = vectorLoop.getInductionVar();
  }
  if (extent % laneCount != 0)
    first = arith::MinUIOp::create(
        builder, first,
        arith::ConstantIndexOp::create(builder, extent - laneCount));
  widenBody(loop, builder, first, laneCount);
  loop.erase();
}

/// Gathering a lane takes as long as a scalar load, and far longer to compile.
/// So it pays only if the vectors then do more work.
static bool mostlyGathers(scf::ForOp loop) {
  constexpr int64_t minOpsPerGather = 4;
  int64_t gathers = 0, others = 0;
  loop.getBody()->walk([&](Operation *op) {
    if (isa<vector::GatherOp, vector::ScatterOp>(op))
      ++gathers;
    else if (op->getNumResults() == 1 && op->getNumOperands() > 0 &&
             !isa<vector::BroadcastOp>(op))
      if (auto type = dyn_cast<VectorType>(op->getResult(0).getType()))
        others += isa<FloatType>(type.getElementType());
  });
  return others < gathers * minOpsPerGather;
}

/// Likewise where only a run knows the extent. The scalar loop stays for one
/// that fills no vector.
static void vectorizeOpenParallel(scf::ForOp loop, bool fillsVectors) {
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  Scalar extent(builder, loop.getUpperBound());
  Scalar lanes = extent.constant(maxLaneCount), zero = extent.constant(0);
  Scalar count = (extent + (maxLaneCount - 1)).apply<arith::DivUIOp>(lanes);
  Scalar isShort = extent < lanes;
  auto vectorLoop = scf::ForOp::create(
      builder, zero, fillsVectors ? count : select(isShort, zero, count),
      loop.getStep());
  Scalar rest = select(isShort, extent, zero);
  builder.setInsertionPointToStart(vectorLoop.getBody());
  Scalar first = extent.with(vectorLoop.getInductionVar()) * lanes;
  widenBody(loop, builder,
            fillsVectors ? first : first.apply<arith::MinUIOp>(extent - lanes),
            maxLaneCount);
  if (mostlyGathers(vectorLoop))
    vectorLoop.erase();
  else if (fillsVectors)
    loop.erase();
  else
    loop.setUpperBound(rest);
}

static void vectorize(scf::ForOp loop, bool fillsVectors) {
  std::optional<int64_t> extent = getConstantIntValue(loop.getUpperBound());
  auto laneCount = static_cast<int64_t>(std::bit_floor<uint64_t>(
      std::min(extent.value_or(maxLaneCount), maxLaneCount)));
  if (laneCount < 2)
    return;
  if (loop.getNumResults() != 0)
    vectorizeReduction(loop, laneCount, fillsVectors);
  else if (extent)
    vectorizeParallel(loop, *extent, laneCount);
  else
    vectorizeOpenParallel(loop, fillsVectors);
}

namespace {

struct VectorizeLoops final : impl::VectorizeLoopsPassBase<VectorizeLoops> {
  void runOnOperation() override {
    // In deterministic mode the order of a sum follows from its length alone:
    // in all lanes, or in turn if it is too short for them.
    bool fixesOrder = isDeterministic(getOperation());
    SmallVector<scf::ForOp> marked, outermost;
    DenseSet<Operation *> filling;
    getOperation().walk([&](scf::ForOp loop) {
      if (loop->removeAttr(sched::wholeVectorsAttrName))
        filling.insert(loop);
      if (!loop->removeAttr(sched::vectorizeAttrName))
        return;
      if (fixesOrder && roundsItsTerms(loop) &&
          getConstantIntValue(loop.getUpperBound()).value_or(maxLaneCount) <
              maxLaneCount)
        return;
      marked.push_back(loop);
      if (!LaneWidener::canWiden(loop))
        return;
      llvm::erase_if(outermost,
                     [&](scf::ForOp inner) { return loop->isAncestor(inner); });
      outermost.push_back(loop);
    });

    // Inner loops come first, since an outer one copies its body.
    for (scf::ForOp loop : marked) {
      if (llvm::is_contained(outermost, loop))
        vectorize(loop, filling.contains(loop));
      else if (fixesOrder && roundsItsTerms(loop))
        imitateLanes(loop);
    }
  }
};

} // namespace

} // namespace mps
