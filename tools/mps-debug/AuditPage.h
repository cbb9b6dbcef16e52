// An audit as one HTML page, which loads nothing else.

#ifndef MPS_TOOLS_MPS_DEBUG_AUDITPAGE_H
#define MPS_TOOLS_MPS_DEBUG_AUDITPAGE_H

#include "tools/mps-debug/Measurement.h"

namespace mps::debug {

struct AuditFindings {
  llvm::ArrayRef<Measurement> all;
  const Measurement *firstNonFinite = nullptr;
  /// The worst come first.
  std::vector<const Measurement *> littleHeadroom, mostError;
};

/// A sentence on the first value that is not finite, or that there is none.
std::string describeVerdict(const AuditFindings &findings, const Graph &graph);

void writeAuditPage(llvm::raw_ostream &os, llvm::StringRef modelName,
                    const AuditFindings &findings, const Graph &graph);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_AUDITPAGE_H
