// The sets of inputs and expected results that one call of a tool checks.

#ifndef MPS_TOOLS_COMMON_RUNNING_CASES_H
#define MPS_TOOLS_COMMON_RUNNING_CASES_H

#include "tools/Common/Running/Inputs.h"

namespace mps {

struct Case {
  InputOptions inputs;
  /// Empty if nothing is expected.
  std::string expectedPath;
  /// Empty unless the case is from a folder of them.
  std::string folder;
};

/// One for each folder in `folder`, in order. All get the `shared` inputs too.
llvm::Expected<std::vector<Case>> listCases(llvm::StringRef folder,
                                            const InputOptions &shared,
                                            bool needsExpected);

class CaseOptions {
public:
  /// Adds --expect and --cases.
  void addTo(OptionParser &parser);
  bool expectsResults() const {
    return !expectedPaths.empty() || !folder.empty();
  }
  /// Whether the report is a list of cases.
  bool isList() const { return expectedPaths.size() > 1 || !folder.empty(); }

  /// At least one. All share the single values of `inputs`.
  llvm::Expected<std::vector<Case>> getCases(const InputOptions &inputs) const;

private:
  std::vector<std::string> expectedPaths;
  std::string folder;
};

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_CASES_H
