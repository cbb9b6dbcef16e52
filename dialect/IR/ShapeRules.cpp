#include "dialect/IR/ShapeRules.h"

#include "dialect/IR/StructureOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace mps {

/// A splat takes a few bytes in a file however long it claims to be.
static constexpr int64_t maxListLength = 1 << 16;

/// A formula is pinned if it takes more factors than this to write it out.
static constexpr size_t maxFormulaSize = 512;

static ExtentsAttr getSymbolicShape(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? dyn_cast_if_present<ExtentsAttr>(tensor.getEncoding())
                : nullptr;
}

bool isSymbolic(Type type) { return getSymbolicShape(type) != nullptr; }

bool isBound(Type type) {
  return cast<ShapedType>(type).hasStaticShape() || isSymbolic(type);
}

Extents extentsOf(Type type) {
  if (ExtentsAttr symbolic = getSymbolicShape(type))
    return symbolic.getValues();
  return cast<ShapedType>(type).getShape();
}

static Extents limitFormulas(Extents list) {
  for (Extent &extent : list)
    if (extent.getSize() > maxFormulaSize)
      extent = static_cast<int64_t>(extent);
  return list;
}

RankedTensorType getTensorType(const Extents &given, Type element) {
  Extents shape = limitFormulas(given);
  Shape numbers = llvm::map_to_vector(shape, [](const Extent &extent) {
    return extent.isConstant() ? extent.getConstantPart()
                               : ShapedType::kDynamic;
  });
  if (shape.isConstant() ||
      llvm::any_of(shape, std::mem_fn(&Extent::isUnknown)))
    return RankedTensorType::get(numbers, element);
  MLIRContext *context = element.getContext();
  return RankedTensorType::get(
      numbers, element,
      ExtentsAttr::get(context, NoneType::get(context), shape));
}

ArrayRef<int64_t> shapeOf(Value tensor) {
  auto type = cast<ShapedType>(tensor.getType());
  if (isSymbolic(type))
    type = getTensorType(extentsOf(type).toNumbers(), type.getElementType());
  return type.getShape();
}

std::string formatShape(const Extents &shape) {
  auto format = [](const Extent &extent) -> std::string {
    if (extent.isUnknown())
      return "?";
    return std::to_string(extent.isConstant()
                              ? extent.getConstantPart()
                              : SymbolScope::getCurrent()->getExample(extent));
  };
  return "[" + llvm::join(llvm::map_to_vector(shape, format), ", ") + "]";
}

InferredTypes inferredAs(Operation *op, const Extents &shape,
                         std::optional<Type> stated) {
  Type type = stated.value_or(elementTypeOf(op->getResult(0)));
  if (!type.isIntOrFloat() && !isa<ComplexType>(type))
    return op->emitOpError() << "cannot give elements of " << type;
  return inferred(shape, type);
}

bool fitsElementLimit(const Extents &shape) {
  int64_t count = 1;
  Extent formula = 1;
  for (const Extent &extent : shape) {
    if (extent.isUnknown() || extent == 0)
      continue;
    if (!requireAtMost(0, extent))
      return false;
    if (!extent.isConstant())
      formula *= extent;
    else if (extent.getConstantPart() > maxElementCount / count)
      return false;
    else
      count *= extent.getConstantPart();
  }
  return requireAtMost(formula, maxElementCount / count);
}

bool areCompatible(const Extent &a, const Extent &b) {
  return a.isUnknown() || b.isUnknown() || requireEqual(a, b);
}

bool requireMultiple(const Extent &extent, const Extent &divisor) {
  return requireAtMost(1, divisor) &&
         requireEqual(floorDiv(extent, divisor) * divisor, extent);
}

static TypedAttr getValueAttr(Value value) {
  auto constant = value.getDefiningOp<ConstantOp>();
  return constant ? constant.getValueAttr() : nullptr;
}

bool isConstantInts(Value value) {
  TypedAttr attr = getValueAttr(value);
  if (auto ints = dyn_cast_if_present<DenseIntElementsAttr>(attr))
    return ints.getNumElements() <= maxListLength;
  return isa_and_present<ExtentsAttr>(attr);
}

Extents getKnownInts(Value value) {
  if (auto formulas = dyn_cast<ExtentsAttr>(getValueAttr(value)))
    return formulas.getValues();
  return getConstantInts(value);
}

Shape getConstantInts(Value value) {
  if (auto ints = dyn_cast<DenseIntElementsAttr>(getValueAttr(value)))
    return getInt64s(ints);
  return getKnownInts(value).toNumbers();
}

TypedAttr getIntsAttr(RankedTensorType type, const Extents &given) {
  Extents values = limitFormulas(given);
  if (!values.isConstant())
    return ExtentsAttr::get(type.getContext(), type, values);
  return DenseElementsAttr::get(
      type, llvm::map_to_vector(values, [&](const Extent &value) {
        return APInt(64, value.getConstantPart())
            .trunc(type.getElementTypeBitWidth());
      }));
}

FailureOr<int64_t> normalizeAxis(Operation *op, int64_t axis, int64_t rank) {
  if (axis < -rank || axis >= rank)
    return op->emitOpError()
           << "axis " << axis << " is out of range for rank " << rank;
  return axis < 0 ? axis + rank : axis;
}

FailureOr<int64_t> getAxis(Operation *op, Value axis, int64_t rank) {
  Shape values = getConstantInts(axis);
  if (values.size() != 1)
    return op->emitOpError() << "needs one axis, but has " << values.size();
  return normalizeAxis(op, values.front(), rank);
}

FailureOr<Shape> getAxes(Operation *op, Value axes, int64_t rank) {
  Shape values = getConstantInts(axes);
  for (int64_t &axis : values) {
    FailureOr<int64_t> normalized = normalizeAxis(op, axis, rank);
    if (failed(normalized))
      return failure();
    axis = *normalized;
  }
  return values;
}

FailureOr<int64_t> getAxisOrLast(Operation *op, Value axis, int64_t rank) {
  return axis ? getAxis(op, axis, rank) : normalizeAxis(op, -1, rank);
}

FailureOr<Extent> getCount(Operation *op, Value count, StringRef name) {
  Extents values = getKnownInts(count);
  if (values.size() != 1 || !requireAtMost(0, values[0]) ||
      !requireAtMost(values[0], maxElementCount))
    return op->emitOpError() << name << " must be one number from 0 up, but is "
                             << formatShape(values);
  return values[0];
}

FailureOr<Shape> getDistinctAxes(Operation *op, Value axes, int64_t rank) {
  FailureOr<Shape> values = getAxes(op, axes, rank);
  if (succeeded(values) &&
      getReducedAxes(op, axes, rank)->size() != values->size())
    return op->emitOpError() << "repeats an axis in " << formatShape(*values);
  return values;
}

Extent addExtents(const Extent &a, const Extent &b) {
  if (a.isUnknown() || b.isUnknown())
    return ShapedType::kDynamic;
  Extent sum = a + b;
  return requireAtMost(sum, maxElementCount) ? sum
                                             : Extent(maxElementCount + 1);
}

Extent multiplyExtents(const Extent &a, const Extent &b) {
  if (a.isUnknown() || b.isUnknown())
    return ShapedType::kDynamic;
  return fitsElementLimit({a, b}) ? a * b : Extent(maxElementCount + 1);
}

Extent multiplyExtents(const Extents &extents) {
  Extent product = 1;
  for (const Extent &extent : extents)
    product = multiplyExtents(product, extent);
  return product;
}

LogicalResult verifyShape(Operation *op, Value operand, StringRef name,
                          const Extents &wanted) {
  if (!llvm::all_of_zip(extentsOf(operand), wanted, areCompatible))
    return op->emitOpError()
           << name << " must have the shape " << formatShape(wanted)
           << ", but has " << formatShape(extentsOf(operand));
  return success();
}

LogicalResult verifyScalar(Operation *op, Value operand, StringRef name) {
  return operand ? verifyShape(op, operand, name, Shape(rankOf(operand), 1))
                 : success();
}

LogicalResult verifyShapeFits(Operation *op, const Extents &shape,
                              Value value) {
  auto type = cast<TensorType>(value.getType());
  if (type.hasRank() &&
      !llvm::all_of_zip(shape, extentsOf(type), areCompatible))
    return op->emitOpError() << "declares " << type << ", but meets the shape "
                             << formatShape(shape);
  return success();
}

bool hasOnlyEmptyResults(Operation *op) {
  return llvm::all_of(op->getResults(), [](Value result) {
    return llvm::is_contained(extentsOf(result), 0);
  });
}

FailureOr<Shape> getReducedAxes(Operation *op, Value axes, int64_t rank) {
  if (!axes)
    return llvm::to_vector_of<int64_t>(llvm::seq(rank));
  FailureOr<Shape> values = getAxes(op, axes, rank);
  if (succeeded(values)) {
    llvm::sort(*values);
    values->erase(llvm::unique(*values), values->end());
  }
  return values;
}

FailureOr<Extents> getExtents(Operation *op, Value shape) {
  Extents extents = getKnownInts(shape);
  if (llvm::is_contained(extents, ShapedType::kDynamic) ||
      !fitsElementLimit(extents))
    return op->emitOpError()
           << "shape " << formatShape(extents)
           << " has a negative extent or is too large, past 2^48 elements";
  return extents;
}

/// Of two that broadcast, and are not both constants.
static Extent chooseBroadcastExtent(const Extent &a, const Extent &b) {
  if (!isStretched(a, b) && decideEqual(a, b))
    return b.getSize() < a.getSize() ? b : a;
  bool isFirstOne = SymbolScope::getCurrent()->getExample(a) == 1;
  decideEqual(isFirstOne ? a : b, 1);
  return isFirstOne ? b : a;
}

FailureOr<Extents> broadcastShapes(Operation *op, const Extents &a,
                                   const Extents &b) {
  Extents result = a.size() >= b.size() ? a : b;
  const Extents &shorter = a.size() >= b.size() ? b : a;
  for (auto [extent, other] :
       llvm::zip(llvm::reverse(result), llvm::reverse(shorter))) {
    if (other == 1 || other == extent || (other.isUnknown() && extent != 1))
      continue;
    if (extent == 1 || extent.isUnknown())
      extent = other;
    else if (!requireBroadcastable(extent, other))
      return op->emitOpError() << "cannot broadcast " << formatShape(a)
                               << " with " << formatShape(b);
    else
      extent = chooseBroadcastExtent(extent, other);
  }
  return result;
}

LogicalResult verifyBroadcastsTo(Operation *op, const Extents &shape,
                                 const Extents &target) {
  auto fits = [](const Extent &extent, const Extent &wanted) {
    if (extent.isConstant() || !requireBroadcastable(extent, wanted))
      return extent == 1 || areCompatible(extent, wanted);
    return decideEqual(extent, wanted) || requireEqual(extent, 1);
  };
  if (!llvm::all_of_zip(shape, target.takeBack(shape.size()), fits))
    return op->emitOpError() << "cannot broadcast " << formatShape(shape)
                             << " to " << formatShape(target);
  return success();
}

InferredTypes inferBroadcast(Operation *op, Type elementType) {
  FailureOr<Extents> shape = Extents();
  for (Value operand : op->getOperands()) {
    shape = broadcastShapes(op, *shape, extentsOf(operand));
    if (failed(shape))
      return failure();
  }
  return inferred(*shape, elementType);
}

LogicalResult verifySameElementType(Operation *op, ValueRange values) {
  for (Value value : values)
    if (elementTypeOf(value) != elementTypeOf(values.front()))
      return op->emitOpError() << "needs one element type, but has "
                               << elementTypeOf(values.front()) << " and "
                               << elementTypeOf(value);
  return success();
}

} // namespace mps
