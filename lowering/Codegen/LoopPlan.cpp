#include "lowering/Codegen/LoopPlan.h"
#include "runtime/Core/Program.h"

using namespace mlir;

namespace mps {

/// Enough tasks to share evenly among the threads of an ordinary machine.
static constexpr int64_t wantedTaskCount = 128;

/// The rows that a transposition reads side by side, which must stay in L1.
static constexpr int64_t transposeTileSize = 32;

/// How threads share a row where there may be too few rows.
static constexpr int64_t openTileSize = 1024;

LoopPlan getPlainLoops(const Extents &extents) {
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
             use.expr.getCoefficient(loop.variable) *
                 space.getExtent(loop.variable);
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
                     const Extent &extent) {
    std::optional<Extent> stride = space.getStride(use.expr, loop);
    if (stride != 0 && stride != 1 && stride != -1)
      return use.runCount;
    return use.runCount / std::min<double>(estimateTrips(extent), maxLaneCount);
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
        std::abs(space.getStride(use.expr, innermost).value_or(0).estimate()) <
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
  Extent extent = innermost.tripCount;
  if (isProvablyAtMost(extent, tileSize))
    return;
  PlannedLoop tiles{innermost.variable, ceilDiv(extent, tileSize), 0, tileSize,
                    extent};
  innermost.tripCount = tileSize;
  plan.loops.insert(plan.loops.begin() + position, tiles);
}

/// A formula counts as 1, which it may well be.
static int64_t getTripCount(ArrayRef<PlannedLoop> loops) {
  int64_t count = 1;
  for (const PlannedLoop &loop : loops)
    count *= loop.tripCount.isConstant() ? loop.tripCount.getConstantPart() : 1;
  return count;
}

LoopPlan planLoops(const Extents &extents, const IndexSpace &space,
                   const EmissionTrace &trace, bool isOpen) {
  LoopPlan plan = getPlainLoops(extents);
  plan.isOpen = isOpen;
  if (plan.loops.empty())
    return plan;
  mergeLoops(plan, space, trace);
  plan.vectorizeInnermost =
      prefersInnermostLoop(plan.loops.back(), space, trace);
  bool isParallel = isOpen || trace.work >= minParallelKernelWork;

  // Loops inside a hoisted reduction must stay inside, or it would be repeated.
  size_t freeDepth = llvm::count_if(plan.loops, [&](const PlannedLoop &loop) {
    return loop.variable < trace.reductionDepth;
  });
  if (plan.vectorizeInnermost && freeDepth == plan.loops.size()) {
    Extent extent = plan.loops.back().tripCount;
    int64_t outerCount = getTripCount(ArrayRef(plan.loops).drop_back());
    std::optional<size_t> transposed = findTransposedLoop(plan, space, trace);
    bool wantsTasks = isParallel && outerCount < wantedTaskCount;
    if (transposed && extent.estimate() > 2 * transposeTileSize)
      tileInnermost(plan, *transposed, transposeTileSize);
    else if (wantsTasks && !isOpen)
      tileInnermost(plan, plan.loops.size() - 1,
                    static_cast<int64_t>(llvm::alignTo(
                        llvm::divideCeil(extent.getConstantPart() * outerCount,
                                         wantedTaskCount),
                        maxLaneCount)));
    else if (wantsTasks && !isProvablyAtMost(extent, 8 * openTileSize))
      tileInnermost(plan, plan.loops.size() - 1, openTileSize);
    freeDepth = plan.loops.size() - 1;
  }

  while (isParallel && plan.parallelDepth < freeDepth &&
         getTripCount(ArrayRef(plan.loops).take_front(plan.parallelDepth)) <
             wantedTaskCount)
    ++plan.parallelDepth;
  return plan;
}

} // namespace mps
