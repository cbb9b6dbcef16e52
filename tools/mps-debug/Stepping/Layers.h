// A function as the layers of the model that it was converted from.

#ifndef MPS_TOOLS_MPS_DEBUG_STEPPING_LAYERS_H
#define MPS_TOOLS_MPS_DEBUG_STEPPING_LAYERS_H

#include "mlir/IR/Block.h"
#include "llvm/ADT/SetVector.h"

namespace mps::debug {

/// Consecutive ops from one op of the source model, or one op that has effects.
struct Layer {
  /// Whether one of its ops has one of these mnemonics.
  bool has(llvm::ArrayRef<llvm::StringRef> mnemonics) const;

  llvm::SmallVector<mlir::Operation *, 1> ops;
  bool isPure = false;
  /// Of a pure layer: what it reads that a run computes, and the constants, and
  /// what is computed from those alone.
  llvm::SetVector<mlir::Value> inputs, constants;
  llvm::SmallVector<mlir::Value> outputs;
  /// The values of its block that no later layer uses.
  llvm::SmallVector<mlir::Value> dying;
};

class LayerPlan {
public:
  /// Without the terminator. They live as long as the plan.
  llvm::ArrayRef<Layer> getLayers(mlir::Block &block);

  /// Such a value is computed by each layer that reads it, so that weights are
  /// packed as in a plain run. Its block must have been planned.
  bool isConstant(mlir::Value value) const {
    return costs.contains(value.getDefiningOp());
  }

private:
  void noteIfConstant(mlir::Operation *op);
  void findBorder(Layer &layer) const;

  llvm::DenseMap<mlir::Block *, std::vector<Layer>> blocks;
  /// At least the number of ops that a constant is computed by.
  llvm::DenseMap<mlir::Operation *, size_t> costs;
};

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_STEPPING_LAYERS_H
