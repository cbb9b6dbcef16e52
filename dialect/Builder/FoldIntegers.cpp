#include "dialect/Builder/FoldIntegers.h"

#include "dialect/Builder/FoldFormulas.h"
#include "dialect/IR/ConstantData.h"
#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/IndexingOps.h"
#include "dialect/IR/MovementOps.h"
#include "dialect/IR/ReductionOps.h"
#include "dialect/IR/SliceGeometry.h"
#include "dialect/IR/SliceOps.h"
#include "dialect/IR/StructureOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace mps {

static constexpr int64_t maxFoldedElements = 1024;
/// A kernel that reads a list of formulas spells out each.
static constexpr size_t maxFormulaCount = 2 * maxRank;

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

using Element = IntegerFolder::Element;

static Extent extend(const APInt &bits, Type type) {
  return type.isSignedInteger() ? bits.getSExtValue()
                                : static_cast<int64_t>(bits.getZExtValue());
}

Element IntegerFolder::lookup(Value value, int64_t offset) const {
  if (isConstantInts(value)) {
    TypedAttr attr = value.getDefiningOp<ConstantOp>().getValue();
    if (auto formulas = dyn_cast<ExtentsAttr>(attr))
      return formulas.getValues()[offset];
    return extend(cast<DenseElementsAttr>(attr).getValues<APInt>()[offset],
                  elementTypeOf(value));
  }
  const auto *found = partlyKnown.find(value);
  return found == partlyKnown.end() ? std::nullopt : found->second[offset];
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
      .Default(nullptr);
}

static bool hasFold(Operation *op) {
  return TypeSwitch<Operation *, bool>(op)
      .Case([](ConcatOp concat) { return !concat.getInterleave(); })
      .Case([](GatherOp gather) { return gather.getBatchDims() == 0; })
      .Case<ExpandDimsOp, PermuteOp, ReductionProductOp, ReshapeOp, SelectOp,
            SplitOp, SqueezeOp, StridedSliceOp>(
          [](Operation *) { return true; })
      .Default([](Operation *other) { return findRule(other) != nullptr; });
}

bool canFold(Operation *op) {
  // But for a constant, these decompose into ops that fold.
  return hasFold(op) ||
         isa<ConstantOp, DynamicSliceOp, Flatten2DOp, SliceOp, StackOp>(op);
}

/// Leading entries of `position`, and those on axes of extent 1, are ignored,
/// as in broadcasting.
static int64_t getOffset(ArrayRef<int64_t> shape, ArrayRef<int64_t> position) {
  int64_t offset = 0;
  for (auto [extent, index] :
       llvm::zip(shape, position.take_back(shape.size())))
    offset = offset * extent + (extent == 1 ? 0 : index);
  return offset;
}

namespace {

/// Works out the elements of one result. They may come in another width.
struct Evaluation {
  using Elements = IntegerFolder::Elements;

  Element get(Value operand, ArrayRef<int64_t> position) const {
    return folder.lookup(operand, getOffset(shapeOf(operand), position));
  }

  Elements generate(function_ref<Element(Shape)> element) const {
    Shape strides = computeStrides(shapeOf(result));
    return llvm::map_to_vector(
        llvm::seq(elementCountOf(result)),
        [&](int64_t i) { return element(delinearize(i, strides)); });
  }

  Elements operator()(Operation *op) const {
    Rule rule = findRule(op);
    return generate([&](const Shape &position) -> Element {
      Extents arguments;
      for (Value operand :
           op->getOperands().drop_back(isa<BroadcastToOp>(op))) {
        Element argument = get(operand, position);
        if (!argument)
          return std::nullopt;
        arguments.push_back(*argument);
      }
      if (!arguments.isConstant())
        return foldFormulas(op, arguments);
      SmallVector<APSInt, 2> numbers;
      for (auto [argument, operand] : llvm::zip(arguments, op->getOperands())) {
        Type type = elementTypeOf(operand);
        numbers.emplace_back(
            APInt(64, argument.getConstantPart()).trunc(getBitWidth(type)),
            !type.isSignedInteger());
      }
      return rule(numbers).extOrTrunc(64).getSExtValue();
    });
  }

  Elements keepOrder(Value input) const {
    return llvm::map_to_vector(
        llvm::seq(elementCountOf(result)),
        [&](int64_t i) { return folder.lookup(input, i); });
  }

  Elements operator()(SelectOp op) const {
    return generate([&](const Shape &position) -> Element {
      Element condition = get(op.getCondition(), position);
      if (!condition || (!condition->isConstant() && !decidesShape(op)))
        return std::nullopt;
      return get(decideEqual(*condition, 0) ? op.getFalseValue()
                                            : op.getTrueValue(),
                 position);
    });
  }

  Elements operator()(ConcatOp op) const {
    int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
    return generate([&](Shape position) {
      auto input = op.getInputs().begin();
      for (; position[axis] >= shapeOf(*input)[axis]; ++input)
        position[axis] -= shapeOf(*input)[axis];
      return get(*input, position);
    });
  }

  Elements operator()(StridedSliceOp op) const {
    SliceGeometry geometry =
        *getSliceGeometry(op, shapeOf(op.getInput()), SliceBounds::of(op));
    return generate([&](const Shape &position) -> Element {
      Shape source;
      const int64_t *index = position.begin();
      for (const SliceAxis &axis : geometry) {
        if (axis.start.isUnknown() || axis.size.isUnknown() ||
            (!axis.start.isConstant() && !decidesShape(op)))
          return std::nullopt;
        source.push_back(axis.start +
                         (axis.isDropped ? 0 : *index++ * axis.stride));
      }
      return get(op.getInput(), source);
    });
  }

  Elements operator()(PermuteOp op) const {
    Shape order = *getAxes(op, op.getPermutation(), rankOf(op));
    return generate([&](const Shape &position) {
      Shape source(position.size());
      for (auto [axis, index] : llvm::zip(order, position))
        source[axis] = index;
      return get(op.getInput(), source);
    });
  }

  Elements operator()(SplitOp op) const {
    int64_t axis = *getAxis(op, op.getAxis(), rankOf(result));
    int64_t start = 0;
    for (Value piece : op.getPieces().take_front(result.getResultNumber()))
      start += shapeOf(piece)[axis];
    return generate([&](Shape position) {
      position[axis] += start;
      return get(op.getInput(), position);
    });
  }

  Elements operator()(GatherOp op) const {
    int64_t axis = *getAxis(op, op.getAxis(), rankOf(op.getInput()));
    int64_t indexRank = rankOf(op.getIndices());
    return generate([&](Shape position) -> Element {
      Element index =
          get(op.getIndices(), ArrayRef(position).slice(axis, indexRank));
      if (!index || (!index->isConstant() && !decidesShape(op)))
        return std::nullopt;
      int64_t place = *index;
      if (place < 0 || place >= shapeOf(op.getInput())[axis])
        return 0;
      position.insert(position.erase(position.begin() + axis,
                                     position.begin() + axis + indexRank),
                      place);
      return get(op.getInput(), position);
    });
  }

  Elements operator()(ReductionProductOp op) const {
    Shape kept(shapeOf(op.getInput())), strides = computeStrides(kept);
    Shape axes = *getReducedAxes(op, op.getAxes(), std::ssize(kept));
    for (int64_t axis : axes)
      kept[axis] = 1;
    Elements products(elementCountOf(result), 1);
    for (int64_t i : llvm::seq(elementCountOf(op.getInput()))) {
      Element &product = products[getOffset(kept, delinearize(i, strides))];
      Element factor = folder.lookup(op.getInput(), i);
      product = product && factor
                    ? std::optional(multiplyFormulas(*product, *factor))
                    : std::nullopt;
    }
    return products;
  }

  Elements operator()(ShapeOp op) const {
    return llvm::map_to_vector(extentsOf(op.getInput()),
                               [](const Extent &extent) {
                                 return extent.isUnknown() ? Element() : extent;
                               });
  }

  Elements run() const {
    return TypeSwitch<Operation *, Elements>(result.getOwner())
        .Case<ConcatOp, GatherOp, PermuteOp, ReductionProductOp, SelectOp,
              ShapeOp, SplitOp, StridedSliceOp>(*this)
        .Case<ExpandDimsOp, ReshapeOp, SqueezeOp>(
            [&](auto op) { return keepOrder(op.getInput()); })
        .Default(*this);
  }

  const IntegerFolder &folder;
  OpResult result;
};

} // namespace

SmallVector<TypedAttr> IntegerFolder::fold(Operation *op) {
  SmallVector<TypedAttr> constants(op->getNumResults());
  if (!(hasFold(op) || isa<ShapeOp>(op)) || !canInferResultTypes(op))
    return constants;
  for (auto [result, constant] : llvm::zip(op->getResults(), constants)) {
    auto type = cast<RankedTensorType>(result.getType());
    unsigned width = type.getElementTypeBitWidth();
    Elements elements = Evaluation{*this, result}.run();
    Extents known;
    for (Element &element : elements) {
      if (element && !element->isConstant())
        element = fitFormula(op, *element, type.getElementType());
      if (!element)
        continue;
      if (APInt bits(64, element->getConstantPart()); element->isConstant())
        element =
            extend(width == 1 ? APInt(1, !bits.isZero()) : bits.trunc(width),
                   type.getElementType());
      known.push_back(*element);
    }
    if (known.size() == elements.size() &&
        (known.isConstant() || known.size() <= maxFormulaCount))
      constant = getIntsAttr(type, known);
    else if (!known.empty())
      partlyKnown[result] = elements;
  }
  return constants;
}

SmallVector<TypedAttr> foldIntegers(Operation *op) {
  if (!llvm::all_of(op->getResultTypes(), isFoldableType) ||
      !(isa<ShapeOp>(op) || llvm::all_of(op->getOperands(), isConstantInts)))
    return {};
  SmallVector<TypedAttr> constants = IntegerFolder().fold(op);
  // A small weight comes inline, where shape rules can see it.
  if (auto weight = dyn_cast<ConstantOp>(op))
    if (std::optional<ConstantData> data = getExternalData(weight.getValue()))
      constants = {readIntegers(weight.getType(), data->bytes)};
  if (llvm::is_contained(constants, nullptr))
    constants.clear();
  return constants;
}

} // namespace mps
