// The order, tiling and threading of a kernel's loops.

#ifndef MPS_LOWERING_CODEGEN_LOOPPLAN_H
#define MPS_LOWERING_CODEGEN_LOOPPLAN_H

#include "lowering/Codegen/ElementEmitter.h"

namespace mps {

/// The most lanes in a vector. It is the same on every CPU, so that sums are
/// too; LLVM splits a vector over narrower registers.
inline constexpr int64_t maxLaneCount = 16;

struct PlannedLoop {
  /// The variable that the loop counts, or helps to count.
  IndexVariable variable = 0;
  Extent tripCount = 1;
  /// This many variables just before it are merged into it.
  unsigned mergedCount = 0;
  /// If not 0, the loop steps from tile to tile, and a later loop of the same
  /// variable walks through each. The last tile is shifted back to fit, or
  /// cut short if the extent is a formula.
  int64_t tileSize = 0;
  Extent extent;
};

struct LoopPlan {
  /// Outermost first.
  llvm::SmallVector<PlannedLoop> loops;
  /// How many of the outer loops are shared among threads.
  unsigned parallelDepth = 0;
  bool vectorizeInnermost = false;
  /// Only a run knows how much work there is.
  bool isOpen = false;
};

/// One plain loop for each of the first variables of a space.
LoopPlan getPlainLoops(const Extents &extents);

/// Improves on the plain loops, given what was emitted inside them.
LoopPlan planLoops(const Extents &extents, const IndexSpace &space,
                   const EmissionTrace &trace, bool isOpen);

} // namespace mps

#endif // MPS_LOWERING_CODEGEN_LOOPPLAN_H
