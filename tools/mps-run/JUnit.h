// Comparisons as the XML that CI systems show.

#ifndef MPS_TOOLS_MPS_RUN_JUNIT_H
#define MPS_TOOLS_MPS_RUN_JUNIT_H

#include "tools/Common/Running/Report.h"

namespace mps {

class JUnitReport {
public:
  /// Adds a suite with a test for each output. One that was not compared is
  /// skipped.
  void addCase(llvm::StringRef name, llvm::ArrayRef<OutputReport> outputs);
  /// Adds a suite with one test, which could not be run.
  void addError(llvm::StringRef message);

  llvm::Error write(llvm::StringRef path) const;

private:
  struct Counts {
    std::string str() const;

    size_t tests = 0, failures = 0, errors = 0, skipped = 0;
  };

  void addSuite(llvm::StringRef name, Counts counts, llvm::StringRef tests);

  std::string suites;
  Counts totals;
};

} // namespace mps

#endif // MPS_TOOLS_MPS_RUN_JUNIT_H
