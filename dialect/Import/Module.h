// The module and the functions around converted ops.

#ifndef MPS_DIALECT_IMPORT_MODULE_H
#define MPS_DIALECT_IMPORT_MODULE_H

#include "dialect/Import/Tensor.h"
#include "dialect/Model/Summary.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mps::importer {

/// Builds a function at the insertion point, which moves into its body until
/// the builder is destroyed.
class FunctionBuilder {
public:
  FunctionBuilder(Emitter &emitter, llvm::StringRef name);

  Tensor addInput(llvm::StringRef name, mlir::Type type);
  /// Gives the variable of an input that is updated in place.
  Tensor addState(llvm::StringRef name, mlir::Type type);
  void addOutput(llvm::StringRef name, Tensor value);
  mlir::func::FuncOp finish();

private:
  Emitter &emitter;
  mlir::func::FuncOp function;
  mlir::OpBuilder::InsertionGuard guard;
  llvm::SmallVector<mlir::DictionaryAttr> inputNames, outputNames;
  llvm::SmallVector<int64_t> stateIndices;
  llvm::SmallVector<mlir::Value> results;
};

/// Calls `addFunctions` inside a new module, whose size goes into `summary`.
llvm::Expected<mlir::OwningOpRef<mlir::Operation *>>
buildModule(mlir::MLIRContext *context, ModelSummary &summary,
            llvm::function_ref<void(Emitter &)> addFunctions);

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_MODULE_H
