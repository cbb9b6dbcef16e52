#include "dialect/IR/ShapeRules.h"

#include "dialect/IR/StructureOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace mps {

/// A splat takes a few bytes in a file however long it claims to be.
static constexpr int64_t maxListLength = 1 << 16;

std::string formatShape(ArrayRef<int64_t> shape) {
  auto format = [](int64_t extent) {
    return ShapedType::isDynamic(extent) ? "?" : std::to_string(extent);
  };
  return "[" + llvm::join(llvm::map_to_vector(shape, format), ", ") + "]";
}

InferredTypes inferredAs(Operation *op, ArrayRef<int64_t> shape,
                         std::optional<Type> stated) {
  Type type = stated.value_or(elementTypeOf(op->getResult(0)));
  if (!type.isIntOrFloat() && !isa<ComplexType>(type))
    return op->emitOpError() << "cannot give elements of " << type;
  return inferred(shape, type);
}

bool fitsElementLimit(ArrayRef<int64_t> shape) {
  int64_t count = 1;
  for (int64_t extent : shape) {
    if (ShapedType::isDynamic(extent) || extent == 0)
      continue;
    if (extent < 0 || extent > maxElementCount / count)
      return false;
    count *= extent;
  }
  return true;
}

bool areCompatible(int64_t a, int64_t b) {
  return a == b || ShapedType::isDynamic(a) || ShapedType::isDynamic(b);
}

static DenseIntElementsAttr getIntsAttr(Value value) {
  auto constant = value.getDefiningOp<ConstantOp>();
  return constant
             ? dyn_cast_or_null<DenseIntElementsAttr>(constant.getValueAttr())
             : nullptr;
}

bool isConstantInts(Value value) {
  DenseIntElementsAttr ints = getIntsAttr(value);
  return ints && ints.getNumElements() <= maxListLength;
}

Shape getConstantInts(Value value) { return getInt64s(getIntsAttr(value)); }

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

FailureOr<int64_t> getCount(Operation *op, Value count, StringRef name) {
  Shape values = getConstantInts(count);
  if (values.size() != 1 || values[0] < 0 || values[0] > maxElementCount)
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

int64_t addExtents(int64_t a, int64_t b) {
  if (ShapedType::isDynamic(a) || ShapedType::isDynamic(b))
    return ShapedType::kDynamic;
  return std::min(a + b, maxElementCount + 1);
}

int64_t multiplyExtents(int64_t a, int64_t b) {
  if (ShapedType::isDynamic(a) || ShapedType::isDynamic(b))
    return ShapedType::kDynamic;
  return fitsElementLimit({a, b}) ? a * b : maxElementCount + 1;
}

int64_t multiplyExtents(ArrayRef<int64_t> extents) {
  int64_t product = 1;
  for (int64_t extent : extents)
    product = multiplyExtents(product, extent);
  return product;
}

LogicalResult verifyShape(Operation *op, Value operand, StringRef name,
                          ArrayRef<int64_t> wanted) {
  if (!llvm::all_of_zip(shapeOf(operand), wanted, areCompatible))
    return op->emitOpError()
           << name << " must have the shape " << formatShape(wanted)
           << ", but has " << formatShape(shapeOf(operand));
  return success();
}

LogicalResult verifyScalar(Operation *op, Value operand, StringRef name) {
  return operand ? verifyShape(op, operand, name, Shape(rankOf(operand), 1))
                 : success();
}

LogicalResult verifyShapeFits(Operation *op, ArrayRef<int64_t> shape,
                              Value value) {
  auto type = cast<TensorType>(value.getType());
  if (type.hasRank() &&
      !llvm::all_of_zip(shape, type.getShape(), areCompatible))
    return op->emitOpError() << "declares " << type << ", but meets the shape "
                             << formatShape(shape);
  return success();
}

bool hasOnlyEmptyResults(Operation *op) {
  return llvm::all_of(op->getResults(), [](Value result) {
    return llvm::is_contained(shapeOf(result), 0);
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

FailureOr<Shape> getExtents(Operation *op, Value shape) {
  Shape extents = getConstantInts(shape);
  if (llvm::is_contained(extents, ShapedType::kDynamic) ||
      !fitsElementLimit(extents))
    return op->emitOpError()
           << "shape " << formatShape(extents)
           << " has a negative extent or is too large, past 2^48 elements";
  return extents;
}

FailureOr<Shape> broadcastShapes(Operation *op, ArrayRef<int64_t> a,
                                 ArrayRef<int64_t> b) {
  Shape result(a.size() >= b.size() ? a : b);
  ArrayRef<int64_t> shorter = a.size() >= b.size() ? b : a;
  for (auto [extent, other] :
       llvm::zip(llvm::reverse(result), llvm::reverse(shorter))) {
    if (other == 1)
      continue;
    if (extent != 1 && !areCompatible(extent, other))
      return op->emitOpError() << "cannot broadcast " << formatShape(a)
                               << " with " << formatShape(b);
    if (extent == 1 || ShapedType::isDynamic(extent))
      extent = other;
  }
  return result;
}

LogicalResult verifyBroadcastsTo(Operation *op, ArrayRef<int64_t> shape,
                                 ArrayRef<int64_t> target) {
  auto fits = [](int64_t extent, int64_t wanted) {
    return extent == 1 || areCompatible(extent, wanted);
  };
  if (!llvm::all_of_zip(shape, target.take_back(shape.size()), fits))
    return op->emitOpError() << "cannot broadcast " << formatShape(shape)
                             << " to " << formatShape(target);
  return success();
}

InferredTypes inferBroadcast(Operation *op, Type elementType) {
  FailureOr<Shape> shape = Shape();
  for (Value operand : op->getOperands()) {
    shape = broadcastShapes(op, *shape, shapeOf(operand));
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
