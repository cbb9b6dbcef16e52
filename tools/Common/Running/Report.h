// The outcome of a run, as text and as JSON.

#ifndef MPS_TOOLS_COMMON_RUNNING_REPORT_H
#define MPS_TOOLS_COMMON_RUNNING_REPORT_H

#include "tools/Common/Running/Comparison.h"
#include "tools/Common/Running/Execution.h"
#include "llvm/Support/JSON.h"

namespace mps {

struct OutputReport {
  bool failed() const { return comparison && !comparison->passed(); }

  std::string name;
  TensorView value;
  /// Absent if nothing was expected of this output.
  std::optional<Comparison> comparison;
  Feature feature = {};
};

void print(const Comparison &comparison, TensorView value,
           llvm::raw_ostream &os);
void print(const OutputReport &output, llvm::raw_ostream &os);
void print(const Timing &timing, llvm::raw_ostream &os);

/// A number, or "nan", "inf" or "-inf".
llvm::json::Value figureToJSON(double figure);
llvm::json::Value toJSON(const Comparison &comparison, ElementType type);
llvm::json::Value toJSON(const OutputReport &output);
llvm::json::Value toJSON(const Timing &timing);

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_REPORT_H
