#include "lowering/Graph/FoldIntegers.h"

#include "dialect/IR/ConstantData.h"
#include "dialect/IR/MovementOps.h"
#include "dialect/IR/SliceGeometry.h"
#include "dialect/IR/SliceOps.h"
#include "dialect/IR/StructureOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace mps {

static constexpr int64_t maxFoldedElements = 1024;

bool isFoldableType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() &&
         isa<IntegerType>(tensor.getElementType()) &&
         tensor.getElementTypeBitWidth() >= 8 &&
         tensor.getNumElements() <= maxFoldedElements;
}

DenseElementsAttr readIntegers(ShapedType type, ArrayRef<char> bytes) {
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}

static DenseIntElementsAttr getIntegers(Value value) {
  return cast<DenseIntElementsAttr>(
      value.getDefiningOp<ConstantOp>().getValue());
}

/// The element at `position`, whose leading entries and whose entries on axes
/// of extent 1 are ignored, as in broadcasting.
static APSInt getElement(Value value, ArrayRef<int64_t> position) {
  ArrayRef<int64_t> shape = shapeOf(value);
  int64_t offset = 0;
  for (auto [extent, index] :
       llvm::zip(shape, position.take_back(shape.size())))
    offset = offset * extent + (extent == 1 ? 0 : index);
  return APSInt(getIntegers(value).getValues<APInt>()[offset],
                elementTypeOf(value).isUnsignedInteger());
}

static DenseElementsAttr generate(Value result,
                                  function_ref<APSInt(Shape)> element) {
  auto type = cast<ShapedType>(result.getType());
  SmallVector<APInt> values;
  for (int64_t i = 0; i < type.getNumElements(); ++i)
    values.push_back(element(delinearize(i, computeStrides(type.getShape())))
                         .extOrTrunc(type.getElementTypeBitWidth()));
  return DenseElementsAttr::get(type, values);
}

static DenseElementsAttr foldElementwise(Operation *op) {
  using Rule = APSInt (*)(const APSInt &, const APSInt &);
  using Int = const APSInt &;
  Rule rule =
      StringSwitch<Rule>(op->getName().stripDialect())
          .Cases({"identity", "cast", "broadcast_to"},
                 [](Int x, Int) { return x; })
          .Case("negative", [](Int x, Int) { return -x; })
          .Case("square", [](Int x, Int) { return x * x; })
          .Case("add", [](Int x, Int y) { return x + y; })
          .Case("multiply", [](Int x, Int y) { return x * y; })
          .Case("divide", [](Int x, Int y) { return y.isZero() ? y : x / y; })
          .Default(nullptr);
  if (!rule)
    return nullptr;
  Value second =
      isa<BroadcastToOp>(op) ? op->getOperand(0) : op->getOperands().back();
  return generate(op->getResult(0), [&](const Shape &position) {
    return rule(getElement(op->getOperand(0), position),
                getElement(second, position));
  });
}

static DenseElementsAttr fold(ConcatOp op) {
  if (op.getInterleave())
    return nullptr;
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  return generate(op, [&](Shape position) {
    auto input = op.getInputs().begin();
    for (; position[axis] >= shapeOf(*input)[axis]; ++input)
      position[axis] -= shapeOf(*input)[axis];
    return getElement(*input, position);
  });
}

static DenseElementsAttr fold(StridedSliceOp op) {
  SliceGeometry geometry =
      *getSliceGeometry(op, shapeOf(op.getInput()), SliceBounds::of(op));
  return generate(op, [&](const Shape &position) {
    Shape source;
    const int64_t *index = position.begin();
    for (const SliceAxis &axis : geometry)
      source.push_back(axis.start +
                       (axis.isDropped ? 0 : *index++ * axis.stride));
    return getElement(op.getInput(), source);
  });
}

static SmallVector<DenseElementsAttr> fold(SplitOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op.getInput()));
  SmallVector<DenseElementsAttr> pieces;
  int64_t start = 0;
  for (Value piece : op.getPieces()) {
    pieces.push_back(generate(piece, [&](Shape position) {
      position[axis] += start;
      return getElement(op.getInput(), position);
    }));
    start += shapeOf(piece)[axis];
  }
  return pieces;
}

static DenseElementsAttr fold(ReshapeOp op) {
  return getIntegers(op.getInput()).reshape(op.getType());
}

/// Brings a small integer weight inline, where shape rules can see it.
static DenseElementsAttr fold(ConstantOp op) {
  std::optional<ConstantData> data = getExternalData(op.getValue());
  return data ? readIntegers(op.getType(), data->bytes) : nullptr;
}

SmallVector<DenseElementsAttr> foldIntegers(Operation *op) {
  if (!llvm::all_of(op->getResultTypes(), isFoldableType) ||
      !llvm::all_of(op->getOperands(), isConstantInts))
    return {};
  if (auto split = dyn_cast<SplitOp>(op))
    return fold(split);
  DenseElementsAttr result =
      TypeSwitch<Operation *, DenseElementsAttr>(op)
          .Case<ConcatOp, ConstantOp, ReshapeOp, StridedSliceOp>(
              [](auto known) { return fold(known); })
          .Default(foldElementwise);
  return SmallVector<DenseElementsAttr>(result ? 1 : 0, result);
}

} // namespace mps
