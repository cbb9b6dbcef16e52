// Checks as the XML that CI systems show.

#ifndef MPS_TOOLS_COMMON_RUNNING_JUNIT_H
#define MPS_TOOLS_COMMON_RUNNING_JUNIT_H

#include "tools/Common/Running/Report.h"
#include "tools/Common/Tool.h"

namespace mps {

struct JUnitTest {
  enum class Outcome : uint8_t { Passed, Failed, Error, Skipped };

  std::string name;
  Outcome outcome;
  /// The first line is its summary.
  std::string text;
};

class JUnitReport {
public:
  void addSuite(llvm::StringRef name, llvm::ArrayRef<JUnitTest> tests);
  /// Adds a suite with a test for each output. One that was not compared is
  /// skipped.
  void addCase(llvm::StringRef name, llvm::ArrayRef<OutputReport> outputs);

  /// Ends the tool's work, unless `path` is empty. An error is written too, so
  /// that no earlier report can pass for this run's.
  llvm::Expected<Status> write(llvm::StringRef path,
                               llvm::Expected<Status> status, Tool &tool);

private:
  /// By outcome.
  using Counts = std::array<size_t, 4>;

  std::string suites;
  Counts totals{};
};

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_JUNIT_H
