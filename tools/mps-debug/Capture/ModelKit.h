// The kit of a user's model.

#ifndef MPS_TOOLS_MPS_DEBUG_CAPTURE_MODELKIT_H
#define MPS_TOOLS_MPS_DEBUG_CAPTURE_MODELKIT_H

#include "tools/Common/Running/Comparison.h"
#include "tools/mps-debug/Capture/Kit.h"
#include "tools/mps-debug/Capture/KitWriter.h"
#include "tools/mps-debug/Subject.h"

namespace mps::debug::capture {

/// `subject` has been loaded from `modelPath`.
void writeModelKit(Tool &tool, Subject &subject, llvm::StringRef modelPath,
                   KitWriter &kit);

/// Loads the kit's model into `subject`, and blames an op for each run.
Status checkModelKit(Tool &tool, Subject &subject, const Kit &kit, RunMode mode,
                     const ToleranceOptions &tolerances);

} // namespace mps::debug::capture

#endif // MPS_TOOLS_MPS_DEBUG_CAPTURE_MODELKIT_H
