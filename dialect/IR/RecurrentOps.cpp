#include "dialect/IR/RecurrentOps.h"

#include "dialect/IR/RecurrentLayer.h"
#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/RecurrentOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerRecurrentOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/RecurrentOps.cpp.inc"
      >();
}

SmallVector<Value> RecurrentLayer::getDifferentiated() const {
  return presentValues({input, recurrentWeight, inputWeight, bias, peephole,
                        initState, initCell, secondaryBias});
}

bool RecurrentLayer::declaresThreeSavedValues(Operation *op) const {
  if (!isResetAfter || op->getNumResults() != 2)
    return false;
  auto getWidth = [](Value value) {
    auto type = dyn_cast<RankedTensorType>(value.getType());
    return type && type.getRank() > 0 ? type.getShape().back()
                                      : ShapedType::kDynamic;
  };
  int64_t saved = getWidth(op->getResult(1));
  return ShapedType::isStatic(saved) &&
         saved ==
             multiplyExtents(3 * directionCount, getWidth(recurrentWeight));
}

InferredTypes RecurrentLayer::inferResultTypes(Operation *op) const {
  if (rankOf(input) != 3 || rankOf(recurrentWeight) != directionCount + 1)
    return op->emitOpError()
           << "needs an input of rank 3 and a recurrent weight of rank "
           << directionCount + 1;
  int64_t steps = shapeOf(input)[0], batch = shapeOf(input)[1];
  int64_t hidden = shapeOf(recurrentWeight).back();
  int64_t gates = multiplyExtents(gateCount, hidden);
  int64_t allHidden = multiplyExtents(directionCount, hidden);
  int64_t allGates = multiplyExtents(directionCount, gates);
  auto perDirection = [&](Shape shape) {
    shape.insert(shape.begin(), directionCount - 1, 2);
    return shape;
  };
  Shape sequence = {steps, batch, allHidden};
  // PyTorch passes a slice of its states, with the axis of layers still there.
  auto getStateShape = [&](Value state) {
    return state && rankOf(state) == 3 ? Shape{1, batch, allHidden}
                                       : Shape{batch, allHidden};
  };
  std::tuple<Value, StringRef, Shape> expected[] = {
      {recurrentWeight, "the recurrent weight", perDirection({gates, hidden})},
      {inputWeight ? nullptr : input, "the input", {steps, batch, allGates}},
      {inputWeight, "the input weight", {allGates, shapeOf(input)[2]}},
      {bias, "the bias", {allGates}},
      {initState, "the initial state", getStateShape(initState)},
      {initCell, "the initial cell", getStateShape(initCell)},
      {peephole, "the peephole", perDirection({gates})},
      {secondaryBias, "the secondary bias", {allHidden}},
      {gradient, "the gradient", sequence},
      {stateGradient, "the state gradient", getStateShape(stateGradient)},
      {cellGradient, "the cell gradient", getStateShape(cellGradient)}};
  for (auto &[operand, name, shape] : expected)
    if (operand && failed(verifyShape(op, operand, name, shape)))
      return failure();
  if (mask) {
    FailureOr<Shape> shape = broadcastShapes(op, shapeOf(mask), sequence);
    if (failed(shape))
      return failure();
    if (!llvm::all_of_zip(*shape, sequence, areCompatible))
      return op->emitOpError()
             << "the mask is larger than " << formatShape(sequence);
  }
  if (secondaryBias && !isResetAfter)
    return op->emitOpError("takes a secondary bias only with reset_after");

  if (gradient)
    return llvm::map_to_vector(getDifferentiated(),
                               [](Value operand) { return operand.getType(); });
  SmallVector<Type> types(
      1 + givesCell, RankedTensorType::get(sequence, elementTypeOf(input)));
  int64_t saved = isResetAfter && !savesActivatedGates
                      ? multiplyExtents(4, allHidden)
                      : allGates;
  if (isTraining)
    types.push_back(
        RankedTensorType::get({steps, batch, saved}, elementTypeOf(input)));
  return types;
}

} // namespace mps
