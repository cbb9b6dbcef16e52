// The ops of a function as the debugger sees them, and their stable names.

#ifndef MPS_TOOLS_MPS_DEBUG_GRAPH_H
#define MPS_TOOLS_MPS_DEBUG_GRAPH_H

#include "dialect/IR/Signature.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/JSON.h"

namespace mps::debug {

/// The nodes are the ops of the function's own block that compute a value, in
/// order. Constants are none, so that moving or merging them renames nothing,
/// and a branch or loop is one. The result of node 12, a matmul, is called
/// v12_matmul; those of a split are v12_split_0 and so on.
class Graph {
public:
  explicit Graph(mlir::FunctionOpInterface function);

  mlir::FunctionOpInterface getFunction() const { return function; }
  llvm::ArrayRef<mlir::Operation *> getNodes() const { return nodes; }
  /// The results of all nodes.
  llvm::ArrayRef<mlir::Value> getValues() const { return values; }
  bool isNodeResult(mlir::Value value) const {
    return nodeIndices.contains(value.getDefiningOp());
  }
  /// The place of the node that gives `value`.
  size_t getIndex(mlir::Value value) const {
    return nodeIndices.at(value.getDefiningOp());
  }

  /// For the result of a node, or an argument.
  const std::string &getName(mlir::Value value) const {
    return names.at(value);
  }
  /// By its own name, or by that of the output or updated state that it is.
  /// Null if there is none.
  mlir::Value findValue(llvm::StringRef name) const {
    return valuesByName.lookup(name);
  }

  /// The results of the nodes that `patterns` choose, in order, or of all if
  /// there is no pattern. Each is a node's number, a value's name, a range
  /// FIRST:LAST of those, or the mnemonic of some ops.
  llvm::Expected<llvm::SmallVector<mlir::Value>>
  select(llvm::ArrayRef<std::string> patterns) const;

  /// For example "v12_matmul (mps.matmul at Decoder/Linear)".
  std::string describe(mlir::Value value, bool isBrief = true) const;
  /// The fields `value`, `op`, `index` and `location`.
  llvm::json::Object toJSON(mlir::Value value) const;

private:
  void nameOutputs(const Signature &signature);
  llvm::Expected<size_t> findNode(llvm::StringRef text) const;

  mlir::FunctionOpInterface function;
  llvm::SmallVector<mlir::Operation *> nodes;
  llvm::SmallVector<mlir::Value> values;
  llvm::DenseMap<mlir::Operation *, size_t> nodeIndices;
  llvm::DenseMap<mlir::Value, std::string> names;
  llvm::StringMap<mlir::Value> valuesByName;
};

/// What `op` reads from outside itself, in its regions too.
llvm::SetVector<mlir::Value> getInputs(mlir::Operation *op);

/// The inputs, with what was last assigned to each variable among them.
llvm::SetVector<mlir::Value> getOrigins(mlir::Operation *op);

/// What the file records of where the op came from. Empty if nothing. A brief
/// one leaves out the folder of a source file.
std::string getSource(mlir::Operation *op, bool isBrief = false);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_GRAPH_H
