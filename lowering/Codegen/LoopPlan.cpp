#include "lowering/Codegen/LoopPlan.h"

using namespace mlir;

namespace mps {

/// Below this many scalar operations, waking the threads costs more than it
/// saves.
static constexpr double minParallelWork = 200'000;

/// Enough tasks to share evenly among the threads of an ordinary machine.
static constexpr int64_t wantedTaskCount = 128;

/// The rows that a transposition reads side by side, which must stay in L1.
static constexpr int64_t transposeTileSize = 32;

LoopPlan getPlainLoops(ArrayRef<int64_t> extents) {
  LoopPlan plan;
  for (auto [variable, extent] : llvm::enumerate(extents))
    plan.loops.push_back({static_cast<IndexVariable>(variable), extent});
  return plan;
}

/// Joins each pair of loops that every index walks as if they were one.
static void mergeLoops(LoopPlan &plan, const IndexSpace &space,
                       const EmissionTrace &trace) {
  SmallVector<PlannedLoop> merged;
  for (PlannedLoop loop : plan.loops) {
    auto walksAsOne = [&](const EmissionTrace::IndexUse &use) {
      return use.expr.getCoefficient(loop.variable - 1) ==
             multiplyWrapping(use.expr.getCoefficient(loop.variable),
                              space.getExtent(loop.variable));
    };
    if (!merged.empty() && llvm::all_of(trace.uses, walksAsOne)) {
      PlannedLoop outer = merged.pop_back_val();
      loop.tripCount *= outer.tripCount;
      loop.mergedCount = outer.mergedCount + 1;
    }
    merged.push_back(loop);
  }
  plan.loops = merged;
}

/// Compares the memory operations that it takes to vectorise the innermost
/// loop with those for vectorising the reductions inside it.
static bool prefersInnermostLoop(const PlannedLoop &innermost,
                                 const IndexSpace &space,
                                 const EmissionTrace &trace) {
  auto getCost = [&](const EmissionTrace::IndexUse &use, IndexVariable loop,
                     int64_t extent) {
    std::optional<int64_t> stride = space.getStride(use.expr, loop);
    if (!stride || std::abs(*stride) > 1)
      return use.runCount;
    return use.runCount / static_cast<double>(std::min(extent, maxLaneCount));
  };
  double innermostCost = 0;
  double reductionCost = 0;
  bool hasInnerReduction = false;
  for (const EmissionTrace::IndexUse &use : trace.uses) {
    if (!use.isAddress || space.getStride(use.expr, innermost.variable) == 0)
      continue;
    innermostCost += getCost(use, innermost.variable, innermost.tripCount);
    hasInnerReduction |= use.reductionLoop.has_value();
    reductionCost += use.reductionLoop
                         ? getCost(use, *use.reductionLoop,
                                   space.getExtent(*use.reductionLoop))
                         : use.runCount;
  }
  return !hasInnerReduction || innermostCost <= reductionCost;
}

/// The loop along which an operand is contiguous that the innermost loop
/// strides through.
static std::optional<size_t> findTransposedLoop(const LoopPlan &plan,
                                                const IndexSpace &space,
                                                const EmissionTrace &trace) {
  IndexVariable innermost = plan.loops.back().variable;
  for (const EmissionTrace::IndexUse &use : trace.uses) {
    if (!use.isAddress ||
        std::abs(space.getStride(use.expr, innermost).value_or(0)) <
            maxLaneCount)
      continue;
    for (auto [position, loop] : llvm::enumerate(plan.loops))
      if (space.getStride(use.expr, loop.variable) == 1)
        return position;
  }
  return std::nullopt;
}

static void tileInnermost(LoopPlan &plan, size_t position, int64_t tileSize) {
  PlannedLoop &innermost = plan.loops.back();
  int64_t extent = innermost.tripCount;
  if (tileSize >= extent)
    return;
  PlannedLoop tiles{innermost.variable,
                    llvm::divideCeilSigned(extent, tileSize), 0, tileSize,
                    extent};
  innermost.tripCount = tileSize;
  plan.loops.insert(plan.loops.begin() + position, tiles);
}

static int64_t getTripCount(ArrayRef<PlannedLoop> loops) {
  int64_t count = 1;
  for (const PlannedLoop &loop : loops)
    count *= loop.tripCount;
  return count;
}

LoopPlan planLoops(ArrayRef<int64_t> extents, const IndexSpace &space,
                   const EmissionTrace &trace) {
  LoopPlan plan = getPlainLoops(extents);
  if (plan.loops.empty())
    return plan;
  mergeLoops(plan, space, trace);
  plan.vectorizeInnermost =
      prefersInnermostLoop(plan.loops.back(), space, trace);
  bool isParallel = trace.work >= minParallelWork;

  // Loops inside a hoisted reduction must stay inside, or it would be repeated.
  size_t freeDepth = llvm::count_if(plan.loops, [&](const PlannedLoop &loop) {
    return loop.variable < trace.reductionDepth;
  });
  if (plan.vectorizeInnermost && freeDepth == plan.loops.size()) {
    int64_t extent = plan.loops.back().tripCount;
    int64_t outerCount = getTripCount(ArrayRef(plan.loops).drop_back());
    std::optional<size_t> transposed = findTransposedLoop(plan, space, trace);
    if (transposed && extent > 2 * transposeTileSize)
      tileInnermost(plan, *transposed, transposeTileSize);
    else if (isParallel && outerCount < wantedTaskCount)
      tileInnermost(plan, plan.loops.size() - 1,
                    static_cast<int64_t>(llvm::alignTo(
                        llvm::divideCeil(extent * outerCount, wantedTaskCount),
                        maxLaneCount)));
    freeDepth = plan.loops.size() - 1;
  }

  while (isParallel && plan.parallelDepth < freeDepth &&
         getTripCount(ArrayRef(plan.loops).take_front(plan.parallelDepth)) <
             wantedTaskCount)
    ++plan.parallelDepth;
  return plan;
}

} // namespace mps
