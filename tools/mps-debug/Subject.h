// The model that a command of mps-debug works on, and the way to run it.

#ifndef MPS_TOOLS_MPS_DEBUG_SUBJECT_H
#define MPS_TOOLS_MPS_DEBUG_SUBJECT_H

#include "dialect/Model/Deferral.h"
#include "tools/Common/Loading.h"
#include "tools/Common/Running/Inputs.h"
#include "tools/Common/Running/JitOptions.h"
#include "tools/Common/Timeout.h"
#include "tools/mps-debug/Graph.h"
#include "tools/mps-debug/Stepping/Piece.h"

namespace mps::debug {

/// Tensors for values of the graph.
using Values = llvm::DenseMap<mlir::Value, Tensor>;

/// A tensor that the users of a value get in its place.
struct Feed {
  mlir::Value value;
  TensorView tensor;
};

struct RunMode {
  Precision precision = Precision::Declared;
  bool usesReference = false;
};

/// What to do about a deferred function where there are no inputs.
inline constexpr llvm::StringLiteral convertFirst =
    "convert it first, with mps-convert --shape NAME=DIMS";

class Subject {
public:
  /// Adds --function and --strict.
  explicit Subject(Tool &tool);
  /// Adds the options of inputs, threads and the compiler.
  void addRunOptions();
  /// Adds --ops.
  void addSelectionOption(llvm::StringRef help);

  /// Empty for the entry function. It can be set before loading.
  const std::string &getFunctionName() const { return functionName; }
  void setFunctionName(llvm::StringRef name) { functionName = name; }
  llvm::Error load(llvm::ArrayRef<std::string> positional);
  /// Another model, with the options of this one and the inputs that it has
  /// read.
  llvm::Expected<std::unique_ptr<Subject>> loadTwin(const std::string &path);
  const InputOptions &getInputs() const { return inputs; }
  /// Then other inputs make a new graph.
  bool isConvertedPerShape() const { return entry && isDeferred(entry); }
  llvm::Error setInputs(InputOptions others);
  const Graph &getGraph() const { return *graph; }
  /// As in ModelSummary.
  const std::string &getContainer() const { return container; }
  llvm::ArrayRef<std::string> getPatterns() const { return patterns; }
  bool hasSelection() const { return !patterns.empty(); }
  llvm::Expected<llvm::SmallVector<mlir::Value>>
  getSelection(bool takesWholeLayers = false) const {
    return graph->select(patterns, takesWholeLayers);
  }
  bool hasGivenInputs() const {
    return inputs.hasInputs() || graph->getFunction().getNumArguments() == 0;
  }

  /// Fails if writing `path` would destroy the model or an input.
  llvm::Error checkWritable(llvm::StringRef path) const;

  /// Compiles once, runs on the inputs, and gives the `wanted` values.
  llvm::Expected<Values> run(llvm::ArrayRef<mlir::Value> wanted, RunMode mode,
                             llvm::ArrayRef<Feed> feeds = {});
  /// Copies of the inputs, in the types that the engine takes.
  llvm::Expected<std::vector<Tensor>> copyArguments(Precision precision);
  EngineOptions getEngineOptions(Precision precision);
  /// For a Stepper. They share `store`.
  EngineMaker getPieceEngines(bool usesReference,
                              std::shared_ptr<JitStore> store);

private:
  struct Unregistered {};
  Subject(const Subject &original, Unregistered);

  llvm::Error open();
  /// Converts a deferred function for the shapes of the inputs.
  llvm::Error buildGraph();

  Tool &tool;
  LoadOptions loading;
  Timeout timeout;
  InputOptions inputs;
  JitOptions jit;
  std::string functionName;
  std::vector<std::string> patterns;

  std::string modelPath, container;
  std::optional<Model> model;
  mlir::FunctionOpInterface entry;
  BoundFunction bound;
  std::optional<Graph> graph;
  std::optional<std::vector<Tensor>> arguments;
};

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_SUBJECT_H
