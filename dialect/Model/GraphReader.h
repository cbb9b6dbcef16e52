#ifndef MPS_DIALECT_MODEL_GRAPHREADER_H
#define MPS_DIALECT_MODEL_GRAPHREADER_H

#include "dialect/Formats/Summary.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SourceMgr.h"

namespace mps {

/// Reads and verifies the graph in the only buffer of `file`, be it bytecode or
/// text. Gives a module. Weights inside bytecode keep `file` alive. A caller
/// that has prepared the text may hand it over.
llvm::Expected<mlir::OwningOpRef<mlir::Operation *>>
readGraph(const std::shared_ptr<llvm::SourceMgr> &file,
          mlir::MLIRContext *context, ModelSummary &summary,
          std::string text = {});

/// Verifies a module that an importer built, and completes its summary.
llvm::Error acceptImportedGraph(mlir::Operation *root, ModelSummary &summary);

/// The functions with a body, in `root` and the modules within it.
llvm::SmallVector<mlir::FunctionOpInterface>
getFunctions(mlir::Operation *root);

/// Brings the signatures in `summary` up to date with a valid graph.
void noteVerified(mlir::Operation *root, ModelSummary &summary);

} // namespace mps

#endif // MPS_DIALECT_MODEL_GRAPHREADER_H
