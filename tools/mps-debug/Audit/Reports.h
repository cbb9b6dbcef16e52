// An audit as text, as JSON, as JUnit tests and as a page.

#ifndef MPS_TOOLS_MPS_DEBUG_AUDIT_REPORTS_H
#define MPS_TOOLS_MPS_DEBUG_AUDIT_REPORTS_H

#include "tools/Common/Running/JUnit.h"
#include "tools/mps-debug/Audit/Findings.h"

namespace mps::debug {

void print(const Findings &findings, llvm::raw_ostream &os);
void addToJSON(const Findings &findings, llvm::json::Object &fields);
/// A suite for each case, with a test for each result.
void addToJUnit(const Findings &findings, JUnitReport &junit);
void writeAuditPage(llvm::raw_ostream &os, llvm::StringRef modelPath,
                    const Findings &findings);

/// Those that have the same kind and cause, which a reader wants to see once.
std::vector<llvm::SmallVector<const Finding *>>
groupAlike(const Findings &findings);
/// What goes around the selector in a call of coremltools.convert.
std::string getPrecisionArgument(llvm::StringRef selector);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_AUDIT_REPORTS_H
