#ifndef MPS_DIALECT_MODEL_MODEL_H
#define MPS_DIALECT_MODEL_MODEL_H

#include "dialect/Formats/Summary.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mps {

/// A verified graph with its weights, in a context of its own.
class Model {
public:
  /// Loads bytecode, text, a package, ONNX, Core ML or StableHLO. `summary` is
  /// filled as far as loading comes, and gets the warnings.
  static llvm::Expected<Model> load(llvm::StringRef path,
                                    ModelSummary &summary);
  static llvm::Expected<Model> load(llvm::StringRef path);

  Model(Model &&) noexcept = default;
  // Assignment would free the context before the ops in it.
  Model &operator=(Model &&) = delete;

  /// The top op: a builtin or mps module.
  mlir::Operation *getRoot() const { return root.get(); }

  /// The function of this name, or the entry function if it is empty.
  llvm::Expected<mlir::FunctionOpInterface>
  getFunction(llvm::StringRef name = "") const;

  /// Fixes the shapes of the arguments of `function`, which must fit them, and
  /// gives the function that takes its place.
  llvm::Expected<mlir::FunctionOpInterface>
  bindShapes(mlir::FunctionOpInterface function,
             llvm::ArrayRef<llvm::SmallVector<int64_t>> shapes);

private:
  Model();

  llvm::Error loadPath(llvm::StringRef path, ModelSummary &summary);
  llvm::Error
  adopt(llvm::Expected<mlir::OwningOpRef<mlir::Operation *>> imported,
        ModelSummary &summary);
  llvm::Error loadPackage(llvm::StringRef folder, ModelSummary &summary);
  llvm::Error loadGraph(std::unique_ptr<llvm::MemoryBuffer> buffer,
                        ModelSummary &summary, std::string text = {});

  std::unique_ptr<mlir::MLIRContext> context;
  mlir::OwningOpRef<mlir::Operation *> root;
};

} // namespace mps

#endif // MPS_DIALECT_MODEL_MODEL_H
