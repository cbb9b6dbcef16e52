// Holds declared precision against wide, and finds where they part.

#ifndef MPS_TOOLS_MPS_DEBUG_AUDIT_AUDITOR_H
#define MPS_TOOLS_MPS_DEBUG_AUDIT_AUDITOR_H

#include "tools/mps-debug/Audit/Causes.h"
#include "tools/mps-debug/Audit/Findings.h"
#include "tools/mps-debug/Graph.h"
#include "tools/mps-debug/Stepping/Figures.h"
#include "tools/mps-debug/Stepping/Stepper.h"

namespace mps::debug {

/// What the layers that read a value need to know of it.
struct History {
  /// Null for an argument or the first value of a variable.
  mlir::Value value;
  /// For an argument.
  std::string inputName;
  Figures figures;
  /// After any repair.
  double error = 0;
  double headroom = INFINITY;
  bool hasInfinity = false, hasNan = false;
  /// Without repairs it would hold a NaN.
  bool followsNan = false;
  /// Set if its type could not hold it, so that it goes on in f32.
  Finding *misfit = nullptr;
  /// The values that brought its subnormal elements here, from the one that
  /// lost the greatest share of its elements.
  llvm::SmallVector<mlir::Value, 0> underflowPath;
  double lostShare = 0;
};

/// The guide is wide precision. After a fault the own track takes the guide's
/// value, and a NaN becomes 0 on both, so that later faults show.
class Auditor final : public Stepper {
public:
  Auditor(const Graph &graph, EngineMaker makeEngine, Findings &findings);

  /// Whether the guide has left wide precision, since this was last asked.
  bool takeClearedNans() { return std::exchange(hasClearedNans, false); }

private:
  /// One result of a step, while it is judged.
  struct Suspect {
    Step &step;
    mlir::Value value;
    Pair &pair;
    History &history;
    Measurement &measurement;
  };

  void settle(Step &step) override;
  void pass(mlir::Value value, Pair &pair) override;
  Term makeTap(GraphBuilder &builder, mlir::Operation *copy) override;

  Measurement describe(mlir::Value value, const Pair &pair,
                       History &history) const;
  void record(Measurement measurement);
  Finding &report(mlir::Value value, llvm::StringRef kind, Severity severity,
                  const llvm::Twine &cause);
  void accuse(Finding &finding, mlir::Value value) const;

  void judge(Suspect &suspect);
  /// These three give whether the value is to be repaired.
  bool judgeMisfit(Suspect &suspect);
  bool judgeNonFinite(Suspect &suspect);
  bool judgeGrowth(Suspect &suspect);
  bool blameUnderflow(Suspect &suspect);
  Taints findTaints(Suspect &suspect);
  void findHazards(Step &step);
  void findFlushing(Suspect &suspect);

  const Graph &graph;
  Findings &findings;
  /// An op that adds more error than this by itself is a finding.
  double threshold;
  llvm::DenseSet<mlir::Value> absorbed;
  bool hasClearedNans = false;
};

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_AUDIT_AUDITOR_H
