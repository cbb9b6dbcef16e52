// The kit that asks a Mac about the dialect itself.

#ifndef MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_PROBEKIT_H
#define MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_PROBEKIT_H

#include "tools/Common/Running/Comparison.h"
#include "tools/mps-debug/Capture/Kit.h"
#include "tools/mps-debug/Capture/KitWriter.h"

namespace mps::debug::capture {

/// `chosen` are ops and questions. With none, all are probed.
void writeProbeKit(Tool &tool, llvm::ArrayRef<std::string> chosen,
                   KitWriter &kit);

/// Reports on each op and question. It changes no file, and no evidence level.
Status checkProbeKit(Tool &tool, const Kit &kit,
                     const ToleranceOptions &tolerances);

} // namespace mps::debug::capture

#endif // MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_PROBEKIT_H
