// What the runs of one probe say.

#ifndef MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_OUTCOME_H
#define MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_OUTCOME_H

#include "tools/Common/Running/Comparison.h"
#include "tools/mps-debug/Capture/Kit.h"

namespace mps::debug::capture {

/// Of several, the greatest counts.
enum class Verdict : uint8_t { Unknown, Agrees, Differs };

struct Probe {
  std::string name, question, folder;
  /// The first is the one under test. Empty if Core ML itself is asked.
  std::vector<std::string> ops;
  /// Our package is of a later dialect version than the others.
  bool needsNewest = false;
  std::vector<Run> runs;
};

struct Outcome {
  /// For each of the probe's ops. Only the first is ever found to differ.
  std::map<std::string, Verdict> encoding, numbers;
  /// Of the numbers, whatever op they are of.
  Verdict answer = Verdict::Unknown;
  bool isDamaged = false;
  /// Lines to print. Each finding starts with the probe's and the run's name.
  std::vector<std::string> details;
};

/// Unless the runtime `takesOurPackages`, its refusal says nothing of an op.
Outcome judgeProbe(Probe &probe, bool takesOurPackages,
                   const ToleranceOptions &tolerances);

} // namespace mps::debug::capture

#endif // MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_OUTCOME_H
