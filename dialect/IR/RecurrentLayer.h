// One description for the six recurrent ops. RecurrentOps.td has the shapes.

#ifndef MPS_DIALECT_IR_RECURRENTLAYER_H
#define MPS_DIALECT_IR_RECURRENTLAYER_H

#include "dialect/IR/FormatRevision.h"
#include "dialect/IR/ShapeRules.h"

namespace mps {

struct RecurrentLayer {
  /// 1 for a plain RNN, 3 for a GRU and 4 for an LSTM.
  int64_t gateCount = 1;
  int64_t directionCount = 1;
  /// For the gates in their default order, then for an LSTM's cell.
  llvm::SmallVector<RNNActivation> activations;
  /// Where each gate of the default order is stored.
  Shape gateOrder = {0};
  bool isReversed = false, isTraining = false, givesCell = false;
  bool isResetAfter = false, flipsZ = false;
  /// In format revision 1, training saved the gates after their activations.
  bool savesActivatedGates = false;

  /// Null where absent.
  mlir::Value input, recurrentWeight, inputWeight, bias, initState, initCell;
  mlir::Value mask, peephole, secondaryBias;
  mlir::Value gradient, stateGradient, cellGradient;

  template <typename Op>
  static RecurrentLayer of(Op op);

  /// The operands that a gradient op answers for, in the order of its results.
  llvm::SmallVector<mlir::Value> getDifferentiated() const;

  InferredTypes inferResultTypes(mlir::Operation *op) const;

  /// Whether a GRU's result is declared with no room for a fourth value, as it
  /// was in format revision 1.
  bool declaresThreeSavedValues(mlir::Operation *op) const;
};

template <typename Op>
RecurrentLayer RecurrentLayer::of(Op op) {
  RecurrentLayer layer{.directionCount = op.getBidirectional() ? 2 : 1,
                       .isReversed = op.getReverse(),
                       .isTraining = op.getTraining(),
                       .input = op.getInput(),
                       .recurrentWeight = op.getRecurrentWeight(),
                       .inputWeight = op.getInputWeight(),
                       .bias = op.getBias(),
                       .initState = op.getInitState(),
                       .mask = op.getMask()};
  if constexpr (requires { op.getPeephole(); }) {
    layer.gateCount = 4;
    layer.activations = {op.getInputGateActivation(),
                         op.getForgetGateActivation(),
                         op.getCellGateActivation(),
                         op.getOutputGateActivation(), op.getActivation()};
    layer.gateOrder =
        op.getForgetGateLast() ? Shape{0, 2, 1, 3} : Shape{0, 1, 2, 3};
    layer.givesCell = op.getProduceCell() || op.getTraining();
    layer.initCell = op.getInitCell();
    layer.peephole = op.getPeephole();
  } else if constexpr (requires { op.getResetAfter(); }) {
    layer.gateCount = 3;
    layer.activations = {op.getUpdateGateActivation(),
                         op.getResetGateActivation(),
                         op.getOutputGateActivation()};
    layer.gateOrder = op.getResetGateFirst() ? Shape{1, 0, 2} : Shape{0, 1, 2};
    layer.isResetAfter = op.getResetAfter();
    layer.flipsZ = op.getFlipZ();
    layer.secondaryBias = op.getSecondaryBias();
  } else {
    layer.activations = {op.getActivation()};
  }
  layer.savesActivatedGates =
      keepsFirstMeaning(op) || layer.declaresThreeSavedValues(op);
  if constexpr (requires { op.getGradient(); }) {
    layer.gradient = op.getGradient();
    layer.stateGradient = op.getStateGradient();
  }
  if constexpr (requires { op.getCellGradient(); })
    layer.cellGradient = op.getCellGradient();
  return layer;
}

} // namespace mps

#endif // MPS_DIALECT_IR_RECURRENTLAYER_H
