// The module and the functions around converted ops.

#ifndef MPS_DIALECT_IMPORT_MODULE_H
#define MPS_DIALECT_IMPORT_MODULE_H

#include "dialect/Formats/Summary.h"
#include "dialect/Import/ImportBuilder.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mps::importer {

/// Builds a function at the insertion point, which moves into its body until
/// the builder is destroyed.
class FunctionBuilder {
public:
  FunctionBuilder(ImportBuilder &builder, llvm::StringRef name);

  Term addInput(llvm::StringRef name, mlir::Type type);
  /// Gives the variable of an input that is updated in place.
  Term addState(llvm::StringRef name, mlir::Type type);
  void addOutput(llvm::StringRef name, Term value);
  mlir::func::FuncOp finish();

  /// Whether the inputs' shapes, once known, may get past `failure`.
  bool canDefer(const BuildFailure &failure) const;
  /// Stands in for addOutput and finish, and leaves a function with no body;
  /// see Deferred.h. `outputs` has names and element types.
  mlir::func::FuncOp
  defer(const BuildFailure &failure,
        llvm::ArrayRef<std::pair<llvm::StringRef, mlir::Type>> outputs);

private:
  void setSignature(mlir::TypeRange resultTypes);

  ImportBuilder &builder;
  mlir::func::FuncOp function;
  mlir::OpBuilder::InsertionGuard guard;
  llvm::SmallVector<mlir::DictionaryAttr> inputNames, outputNames;
  llvm::SmallVector<int64_t> stateIndices;
  llvm::SmallVector<mlir::Value> results;
};

/// Converts the functions of one model, at the builder's insertion point.
class Importer {
public:
  explicit Importer(mlir::MLIRContext *context)
      : builder(mlir::UnknownLoc::get(context), context) {}
  virtual ~Importer() = default;

  /// This is called again for each set of shapes that a deferred function
  /// meets, and must then read no file that it did not read the first time.
  virtual void addFunctions() = 0;

  ImportBuilder builder;
};

/// A new module with the importer's functions, whose size goes into `summary`.
/// If one is deferred, the context keeps the importer.
llvm::Expected<mlir::OwningOpRef<mlir::Operation *>>
buildModule(std::unique_ptr<Importer> importer, ModelSummary &summary);

/// Builds the module again, with these shapes for the inputs of `function`.
llvm::Expected<mlir::OwningOpRef<mlir::Operation *>>
rebuildModule(mlir::FunctionOpInterface function, llvm::ArrayRef<Shape> shapes);

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_MODULE_H
