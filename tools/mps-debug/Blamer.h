// Finds the first op whose captured result does not follow from its captured
// operands. One graph, cut at every captured value, checks all ops at once.

#ifndef MPS_TOOLS_MPS_DEBUG_BLAMER_H
#define MPS_TOOLS_MPS_DEBUG_BLAMER_H

#include "tools/Common/Running/Comparison.h"
#include "tools/mps-debug/Subject.h"

namespace mps::debug {

/// Checks one set of values. It prints its findings, and adds them to `json`.
class Blamer {
public:
  Blamer(Tool &tool, Subject &subject, RunMode mode,
         ToleranceOptions tolerances, llvm::json::Object &json)
      : tool(tool), subject(subject), mode(mode),
        tolerances(std::move(tolerances)), json(json) {}

  /// `source` names where the values came from, for messages.
  llvm::Expected<Status> checkValues(std::vector<NamedTensor> values,
                                     llvm::StringRef source);
  /// Holds the JIT's values against the reference engine.
  llvm::Expected<Status> checkJit();

private:
  struct Capture {
    mlir::Value value;
    /// As the file has it, which may be that of an output.
    std::string name;
    TensorView tensor;
  };

  struct Finding {
    mlir::Value value;
    TensorView computed;
    Comparison comparison;
    /// The nodes that were not captured and lead to this one, any of which may
    /// be at fault.
    llvm::SmallVector<mlir::Operation *> unchecked;
  };

  llvm::Expected<Status> check();
  llvm::Error checkFusedResults();
  llvm::Expected<Values> recompute();
  llvm::SmallVector<mlir::Operation *> findUnchecked(mlir::Value value) const;
  Tolerance getTolerance(const Capture &capture, ElementType type,
                         llvm::ArrayRef<mlir::Operation *> unchecked) const;
  void report(llvm::ArrayRef<Finding> findings);

  Tool &tool;
  Subject &subject;
  RunMode mode;
  ToleranceOptions tolerances;
  llvm::json::Object &json;

  /// These own the tensors of the captures.
  std::vector<NamedTensor> arrays;
  Values traced;
  /// In the order of the graph.
  std::vector<Capture> captures;
  llvm::SetVector<mlir::Value> captured;
};

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_BLAMER_H
