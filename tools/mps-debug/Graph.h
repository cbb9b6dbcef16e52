// The ops of a function as the debugger sees them, and their stable names.

#ifndef MPS_TOOLS_MPS_DEBUG_GRAPH_H
#define MPS_TOOLS_MPS_DEBUG_GRAPH_H

#include "dialect/IR/Signature.h"
#include "tools/mps-debug/SourceNames.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

namespace mps::debug {

/// The nodes are the ops of the function's own block that compute a value, in
/// order. Constants are none, so that moving or merging them renames nothing,
/// and a branch or loop is one. The result of node 12, a matmul, is called
/// v12_matmul; those of a split are v12_split_0 and so on. The values
/// inside node 6 are v6_if/v0_add and so on, and those of a callee f are
/// f/v0_add.
class Graph {
public:
  explicit Graph(mlir::FunctionOpInterface function);

  mlir::FunctionOpInterface getFunction() const { return function; }
  llvm::ArrayRef<mlir::Operation *> getNodes() const { return nodes; }
  /// The results of all nodes.
  llvm::ArrayRef<mlir::Value> getValues() const { return values; }
  bool isNodeResult(mlir::Value value) const {
    return indices.contains(value.getDefiningOp()) &&
           value.getParentBlock()->getParentOp() == function;
  }
  /// The place of the node that gives `value`, or that holds or first calls its
  /// op.
  size_t getIndex(mlir::Value value) const {
    return indices.at(value.getDefiningOp());
  }

  /// For an argument, or the result of an op that is no constant or variable.
  const std::string &getName(mlir::Value value) const {
    return names.at(value);
  }
  bool isArgument(llvm::StringRef name) const {
    return argumentNames.contains(name);
  }
  /// By its own name, or by that of the output, updated state or layer that it
  /// is. Null if there is none.
  mlir::Value findValue(llvm::StringRef name) const;

  /// The results of the nodes that `patterns` choose, in order, or of all if
  /// there is no pattern. Each is a node's number, a value's or a layer's name,
  /// a range FIRST:LAST of those, a module, or the mnemonic of some ops. Unless
  /// `takesWholeLayers`, a layer or module gives only what leaves its layers.
  llvm::Expected<llvm::SmallVector<mlir::Value>>
  select(llvm::ArrayRef<std::string> patterns,
         bool takesWholeLayers = false) const;
  /// The names of the values that one pattern chooses, those in regions too.
  llvm::Expected<std::vector<std::string>>
  selectAtAnyDepth(llvm::StringRef pattern) const;

  Place getPlace(mlir::Value value) const;
  /// For example "v12_matmul (mps.matmul at Decoder/Linear)".
  std::string describe(mlir::Value value, bool isBrief = true) const;

private:
  void nameOutputs(const Signature &signature);
  void nameOp(mlir::Operation *op, const std::string &stem, size_t index);
  void nameInnerOps();
  /// The ops of the layer or the module of this name.
  llvm::ArrayRef<mlir::Operation *> findNamed(llvm::StringRef name) const;
  llvm::Expected<size_t> findNode(llvm::StringRef text, bool isFirst) const;
  llvm::Error choose(llvm::StringRef pattern, bool takesWholeLayers,
                     llvm::BitVector &isChosen) const;

  mlir::FunctionOpInterface function;
  llvm::SmallVector<mlir::Operation *> nodes;
  llvm::SmallVector<mlir::Value> values;
  llvm::DenseMap<mlir::Operation *, size_t> indices;
  llvm::DenseMap<mlir::Value, std::string> names;
  llvm::StringMap<mlir::Value> valuesByName;
  llvm::StringSet<> argumentNames;
  llvm::DenseMap<mlir::Operation *, SourceModule> modules;
  /// By a layer's name, and by the key of that or of a module.
  llvm::StringMap<llvm::SmallVector<mlir::Operation *>> opsByName, opsByKey,
      opsByModule;
};

llvm::json::Object toJSON(const Place &place);

/// Whether two ops were converted from one op of the source model.
bool areOfOneLayer(mlir::Operation *first, mlir::Operation *second);
/// False for a step on the way to a layer's result.
bool leavesLayer(mlir::Value value);

/// What `op` reads from outside itself, in its regions too.
llvm::SetVector<mlir::Value> getInputs(mlir::Operation *op);

/// The inputs, with what was last assigned to each variable among them.
llvm::SetVector<mlir::Value> getOrigins(mlir::Operation *op);

/// What the file records of where the op came from. Empty if nothing. A brief
/// one leaves out the folder of a source file.
std::string getSource(mlir::Operation *op, bool isBrief = false);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_GRAPH_H
