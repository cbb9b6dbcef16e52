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
  Extent steps = extentsOf(input)[0], batch = extentsOf(input)[1];
  Extent hidden = extentsOf(recurrentWeight).back();
  Extent gates = multiplyExtents(gateCount, hidden);
  Extent allHidden = multiplyExtents(directionCount, hidden);
  Extent allGates = multiplyExtents(directionCount, gates);
  auto perDirection = [&](Extents shape) {
    shape.insert(shape.begin(), directionCount - 1, 2);
    return shape;
  };
  Extents sequence = {steps, batch, allHidden};
  // PyTorch passes a slice of its states, with the axis of layers still there.
  auto getStateShape = [&](Value state) {
    return state && rankOf(state) == 3 ? Extents{1, batch, allHidden}
                                       : Extents{batch, allHidden};
  };
  std::tuple<Value, StringRef, Extents> expected[] = {
      {recurrentWeight, "the recurrent weight", perDirection({gates, hidden})},
      {inputWeight ? nullptr : input, "the input", {steps, batch, allGates}},
      {inputWeight, "the input weight", {allGates, extentsOf(input)[2]}},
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
    FailureOr<Extents> shape = broadcastShapes(op, extentsOf(mask), sequence);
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
  SmallVector<Type> types(1 + givesCell,
                          getTensorType(sequence, elementTypeOf(input)));
  Extent saved = isResetAfter && !savesActivatedGates
                     ? multiplyExtents(4, allHidden)
                     : allGates;
  if (isTraining)
    types.push_back(getTensorType({steps, batch, saved}, elementTypeOf(input)));
  return types;
}

} // namespace mps
