// A layer as a function of its own.

#ifndef MPS_TOOLS_MPS_DEBUG_STEPPING_PIECE_H
#define MPS_TOOLS_MPS_DEBUG_STEPPING_PIECE_H

#include "dialect/Builder/GraphBuilder.h"
#include "lowering/Driver/Engine.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "tools/mps-debug/Stepping/Layers.h"

namespace mps::debug {

/// Nothing writes to one that has several owners.
using SharedTensor = std::shared_ptr<Tensor>;

/// The engines work in wide precision.
using EngineMaker =
    std::function<std::unique_ptr<Engine>(mlir::FunctionOpInterface)>;

/// Builds a question about the operands of an op that is being copied, which a
/// run answers with a bool. Null if there is none.
using TapMaker =
    llvm::function_ref<Term(GraphBuilder &, mlir::Operation *copy)>;

/// Both functions throw as throwIfFailed does.
class Piece {
public:
  Piece(const Layer &layer, const EngineMaker &makeEngine,
        TapMaker makeTap = nullptr);

  /// Gives the layer's outputs, unrounded, and then the answers to its taps.
  std::vector<SharedTensor> run(llvm::ArrayRef<SharedTensor> inputs);

  /// The op that each tap is about.
  llvm::SmallVector<mlir::Operation *, 0> tapped;

private:
  mlir::OwningOpRef<mlir::func::FuncOp> function;
  std::unique_ptr<Engine> engine;
};

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_STEPPING_PIECE_H
