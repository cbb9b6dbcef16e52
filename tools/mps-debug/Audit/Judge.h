// Audits a graph on one case after another.

#ifndef MPS_TOOLS_MPS_DEBUG_AUDIT_JUDGE_H
#define MPS_TOOLS_MPS_DEBUG_AUDIT_JUDGE_H

#include "tools/mps-debug/Audit/Auditor.h"
#include "tools/mps-debug/Audit/TinyConstants.h"
#include "tools/mps-debug/Subject.h"

namespace mps::debug {

/// The verdict rests on plain runs, and the Auditor explains it. Its functions
/// throw as throwIfFailed does.
class Judge {
public:
  Judge(Subject &subject, bool usesReference, Findings &findings);

  /// On the subject's present inputs.
  void judgeCase();

private:
  using Tensors = std::vector<SharedTensor>;

  /// Gives the results, and then the state.
  Tensors runPlainly(std::unique_ptr<Engine> &engine,
                     mlir::FunctionOpInterface function, Precision precision);
  void judgeTinyConstants(const Tensors &wide,
                          llvm::MutableArrayRef<Outcome> outcomes);

  Subject &subject;
  bool usesReference;
  Findings &findings;
  std::shared_ptr<JitStore> store = createJitStore();
  Auditor auditor;
  std::vector<TinyConstant> tinyConstants;
  std::optional<Variant> restored;
  std::unique_ptr<Engine> declaredEngine, wideEngine, restoredEngine;
};

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_AUDIT_JUDGE_H
