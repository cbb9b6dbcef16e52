// A copy of a model in which a function takes and gives other values.

#ifndef MPS_TOOLS_MPS_DEBUG_VARIANT_H
#define MPS_TOOLS_MPS_DEBUG_VARIANT_H

#include "dialect/IR/Signature.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/OwningOpRef.h"

namespace mps::debug {

/// All values that it is given are the original function's. Weights are shared.
class Variant {
public:
  /// The copy starts with the same arguments and results.
  explicit Variant(mlir::FunctionOpInterface original);

  void dropResults();
  void addResult(llvm::StringRef name, mlir::Value value);
  /// The same, unless there is a result of that name.
  void expose(llvm::StringRef name, mlir::Value value);
  /// Adds an argument, which the ops that used `value` use instead. Results
  /// that are added still give what `value` is computed to be.
  void cut(llvm::StringRef name, mlir::Value value);
  /// Erases all but `kept`, the constants that those use, and the arguments
  /// that `cut` added. Whatever else they use must have been cut.
  void keepOnly(llvm::ArrayRef<mlir::Operation *> kept);

  /// Completes the changes.
  mlir::FunctionOpInterface finish();
  mlir::Operation *getCopy(mlir::Operation *op) const {
    return copies.lookup(op);
  }
  mlir::Operation *getRoot() const { return root.get(); }

private:
  mlir::IRMapping copies;
  mlir::OwningOpRef<mlir::Operation *> root;
  mlir::FunctionOpInterface function;
  unsigned originalArgumentCount;
  llvm::SmallVector<std::string> argumentNames, resultNames;
  llvm::SmallVector<mlir::Value> addedResults;
};

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_VARIANT_H
