#include "dialect/Builder/FoldIntegers.h"

#include "dialect/IR/ConstantData.h"
#include "dialect/IR/IndexingOps.h"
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

         tensor.getNumElements() <= maxFoldedElements;
}

DenseElementsAttr readIntegers(ShapedType type, ArrayRef<char> bytes) {
  unsigned width = type.getElementTypeBitWidth();
  if (width >= 8)
    return DenseElementsAttr::getFromRawBuffer(type, bytes);
  if (std::ssize(bytes) != type.getNumElements())
    return nullptr;
  return DenseElementsAttr::get(
      type, llvm::map_to_vector(bytes, [&](uint8_t byte) {
        return width == 1 ? APInt(1, byte != 0) : APInt(8, byte).trunc(width);
      }));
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
                !elementTypeOf(value).isSignedInteger());
}

static DenseElementsAttr generate(Value result,
                                  function_ref<APSInt(Shape)> element) {
  auto type = cast<ShapedType>(result.getType());
  SmallVector<APInt> values;
  unsigned width = type.getElementTypeBitWidth();
  for (int64_t i = 0; i < type.getNumElements(); ++i) {
    APSInt value = element(delinearize(i, computeStrides(type.getShape())));
    values.push_back(width == 1 ? APInt(1, !value.isZero())
                                : value.extOrTrunc(width));
  }
  return DenseElementsAttr::get(type, values);
}

using X = ArrayRef<APSInt>;
using Rule = APSInt (*)(X);

static Rule findRule(Operation *op) {
  return StringSwitch<Rule>(op->getName().stripDialect())
      .Cases({"identity", "cast", "broadcast_to"}, [](X x) { return x[0]; })
      .Case("negative", [](X x) { return -x[0]; })
      .Case("square", [](X x) { return x[0] * x[0]; })
      .Case("not", [](X x) { return APSInt::get(x[0].isZero()); })
      .Case("add", [](X x) { return x[0] + x[1]; })
      .Case("subtract", [](X x) { return x[0] - x[1]; })
      .Case("multiply", [](X x) { return x[0] * x[1]; })
      .Case("divide", [](X x) { return x[1].isZero() ? x[1] : x[0] / x[1]; })
      .Case("modulo", [](X x) { return x[1].isZero() ? x[1] : x[0] % x[1]; })
      .Case("minimum", [](X x) { return std::min(x[0], x[1]); })
      .Case("maximum", [](X x) { return std::max(x[0], x[1]); })
      .Case("equal", [](X x) { return APSInt::get(x[0] == x[1]); })
      .Case("not_equal", [](X x) { return APSInt::get(x[0] != x[1]); })
      .Case("less", [](X x) { return APSInt::get(x[0] < x[1]); })
      .Case("less_equal", [](X x) { return APSInt::get(x[0] <= x[1]); })
      .Case("greater", [](X x) { return APSInt::get(x[0] > x[1]); })
      .Case("greater_equal", [](X x) { return APSInt::get(x[0] >= x[1]); })
      .Case("and",
            [](X x) { return APSInt::get(!x[0].isZero() && !x[1].isZero()); })
      .Case("or",
            [](X x) { return APSInt::get(!x[0].isZero() || !x[1].isZero()); })
      .Case("select", [](X x) { return x[0].isZero() ? x[2] : x[1]; })
      .Default(nullptr);
}

static DenseElementsAttr foldElementwise(Operation *op) {
  Rule rule = findRule(op);
  ValueRange operands = op->getOperands().drop_back(isa<BroadcastToOp>(op));
  return generate(op->getResult(0), [&](const Shape &position) {
    return rule(llvm::map_to_vector(operands, [&](Value operand) {
      return getElement(operand, position);
    }));
  });
}

static DenseElementsAttr fold(ConcatOp op) {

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

static DenseElementsAttr fold(GatherOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op.getInput()));
  int64_t indexRank = rankOf(op.getIndices());
  return generate(op, [&](Shape position) {
    APSInt index =
        getElement(op.getIndices(), ArrayRef(position).slice(axis, indexRank));
    if (index < 0 || index >= shapeOf(op.getInput())[axis])
      return APSInt::get(0);
    position.insert(position.erase(position.begin() + axis,
                                   position.begin() + axis + indexRank),
                    index.getExtValue());
    return getElement(op.getInput(), position);
  });
}

static DenseElementsAttr fold(ShapeOp op) {
  return generate(op, [&](const Shape &position) {
    return APSInt::get(shapeOf(op.getInput())[position[0]]);
  });
}

static DenseElementsAttr fold(ReshapeOp op) {
  return getIntegers(op.getInput()).reshape(op.getType());
}

/// Brings a small integer weight inline, where shape rules can see it.
static DenseElementsAttr fold(ConstantOp op) {
  std::optional<ConstantData> data = getExternalData(op.getValue());
  return data ? readIntegers(op.getType(), data->bytes) : nullptr;
}

static bool hasFold(Operation *op) {
  return TypeSwitch<Operation *, bool>(op)
      .Case([](ConcatOp concat) { return !concat.getInterleave(); })
      .Case([](GatherOp gather) { return gather.getBatchDims() == 0; })
      .Case<ConstantOp, ReshapeOp, SplitOp, StridedSliceOp>(
          [](Operation *) { return true; })
      .Default([](Operation *other) { return findRule(other) != nullptr; });
}

bool canFold(Operation *op) {
  // These decompose into ops that fold.
  return hasFold(op) || isa<DynamicSliceOp, ExpandDimsOp, Flatten2DOp, SliceOp,
                            SqueezeOp, StackOp>(op);
}

SmallVector<DenseElementsAttr> foldIntegers(Operation *op) {
  if (auto shape = dyn_cast<ShapeOp>(op))
    return {fold(shape)};
  if (!llvm::all_of(op->getResultTypes(), isFoldableType) ||
      !llvm::all_of(op->getOperands(), isConstantInts) || !hasFold(op))
    return {};
  if (auto split = dyn_cast<SplitOp>(op))
    return fold(split);
  DenseElementsAttr result =
      TypeSwitch<Operation *, DenseElementsAttr>(op)
          .Case<ConcatOp, ConstantOp, GatherOp, ReshapeOp, StridedSliceOp>(
              [](auto known) { return fold(known); })
          .Default(foldElementwise);
  return SmallVector<DenseElementsAttr>(result ? 1 : 0, result);
}

} // namespace mps
