// A profile as a table, as JSON and as a trace.

#ifndef MPS_TOOLS_COMMON_RUNNING_PROFILEREPORT_H
#define MPS_TOOLS_COMMON_RUNNING_PROFILEREPORT_H

#include "lowering/Driver/Profile.h"
#include "llvm/Support/JSON.h"

namespace mps {

// These two give the mean of `runCount` runs, with like steps in one row.
void print(const Profile &profile, size_t runCount, llvm::raw_ostream &os);
llvm::json::Value toJSON(const Profile &profile, size_t runCount);

/// Writes Chrome's trace format, which Perfetto reads too.
llvm::Error writeTrace(const Profile &profile, llvm::StringRef path);

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_PROFILEREPORT_H
