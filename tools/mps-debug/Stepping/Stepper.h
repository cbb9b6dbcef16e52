// Runs a function a layer at a time, twice over, holding only the live values.

#ifndef MPS_TOOLS_MPS_DEBUG_STEPPING_STEPPER_H
#define MPS_TOOLS_MPS_DEBUG_STEPPING_STEPPER_H

#include "dialect/IR/ControlFlowOps.h"
#include "tools/mps-debug/Stepping/Piece.h"
#include <map>

namespace mps::debug {

struct History;

/// A value on both tracks, with f32 for f16 and bf16. They may share a tensor.
struct Pair {
  /// As the model computes it when it is left to itself.
  SharedTensor own;
  /// What that is held against. Branches and loops follow this one.
  SharedTensor guide;
  /// For the subclass. It travels with the value.
  std::shared_ptr<const History> history;
};

/// A layer that has just run. Its results are not yet rounded.
struct Step {
  const Layer &layer;
  Piece &piece;
  std::vector<Pair> operands, results;
  /// The ops whose taps said yes on the own track.
  llvm::SmallVector<mlir::Operation *, 0> alerts;
};

/// It throws as throwIfFailed does.
class Stepper {
public:
  Stepper(mlir::FunctionOpInterface function, EngineMaker makeEngine);
  virtual ~Stepper() = default;

  /// Gives the results, and then the updated state. The function must be known
  /// to run on these arguments.
  std::vector<Pair> run(std::vector<Tensor> arguments);

protected:
  /// Rounds the results, and may replace them.
  virtual void settle(Step &step) = 0;
  /// For a value that no pure layer gives: an argument, what is read from a
  /// variable, and the result of a branch, loop or call.
  virtual void pass(mlir::Value value, Pair &pair) = 0;
  virtual Term makeTap(GraphBuilder &, mlir::Operation *) { return {}; }

  SharedTensor computeConstant(mlir::Value value);

private:
  using Pairs = std::vector<Pair>;
  struct Frame {
    llvm::DenseMap<mlir::Value, Pair> values, variables;
  };

  Pair &getVariable(mlir::Value variable, Frame &frame);
  Pairs getAll(mlir::ValueRange values, Frame &frame);
  Pairs runBlock(mlir::Block &block, Pairs arguments, Frame &frame);
  void runPure(const Layer &layer, Frame &frame);
  Pairs runEffect(mlir::Operation *op, Pairs operands, Frame &frame);
  Pairs runWhile(WhileOp loop, Pairs carried, Frame &frame);
  Pairs runFor(ForOp loop, Pairs operands, Frame &frame);

  mlir::FunctionOpInterface function;
  EngineMaker makeEngine;
  LayerPlan plan;
  std::map<const Layer *, Piece> pieces;
  llvm::DenseMap<mlir::Value, std::unique_ptr<Piece>> constantPieces;
  /// Those of mps.variable, which outlive a call.
  llvm::DenseMap<mlir::Value, Pair> persistent;
  unsigned callDepth = 0;
};

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_STEPPING_STEPPER_H
