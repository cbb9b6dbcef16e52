// The pieces that ops build their shape rules from. A function that takes the
// op reports its failure on it.

#ifndef MPS_DIALECT_IR_SHAPERULES_H
#define MPS_DIALECT_IR_SHAPERULES_H

#include "dialect/IR/GraphOp.h"
#include "dialect/IR/Symbols.h"

namespace mps {

using Shape = llvm::SmallVector<int64_t>;

/// A type with symbolic extents has `?` for each, and lists them all in its
/// encoding.
bool isSymbolic(mlir::Type type);
Extents extentsOf(mlir::Type type);
inline Extents extentsOf(mlir::Value tensor) {
  return extentsOf(tensor.getType());
}
mlir::RankedTensorType getTensorType(const Extents &shape, mlir::Type element);

/// True if it is ranked, and each extent is a number or a formula.
bool isBound(mlir::Type type);

/// The shape as numbers, which pins a symbolic one.
llvm::ArrayRef<int64_t> shapeOf(mlir::Value tensor);

inline int64_t rankOf(mlir::Value tensor) {
  return llvm::cast<mlir::ShapedType>(tensor.getType()).getRank();
}
inline mlir::Type elementTypeOf(mlir::Value tensor) {
  return llvm::cast<mlir::ShapedType>(tensor.getType()).getElementType();
}
/// As a number, which pins, and as a formula.
inline int64_t elementCountOf(mlir::Value tensor) {
  return mlir::ShapedType::getNumElements(shapeOf(tensor));
}
inline Extent sizeOf(mlir::Value tensor) {
  return extentsOf(tensor).getProduct();
}

inline InferredTypes inferred(mlir::Type type) {
  return llvm::SmallVector<mlir::Type>{type};
}
inline InferredTypes inferred(const Extents &shape, mlir::Type type) {
  return inferred(getTensorType(shape, type));
}

/// For an op whose element type is an attribute. Without that, the declared
/// type of the first result stands.
InferredTypes inferredAs(mlir::Operation *op, const Extents &shape,
                         std::optional<mlir::Type> stated);

/// For example "[2, ?, 3]". A symbol shows as its example.
std::string formatShape(const Extents &shape);

/// True if no extent is negative and the known, nonzero ones multiply to at
/// most maxElementCount.
bool fitsElementLimit(const Extents &shape);

/// True if the extents are equal or either is dynamic.
bool areCompatible(const Extent &a, const Extent &b);

/// Requires that `divisor` is positive and divides `extent`.
bool requireMultiple(const Extent &extent, const Extent &divisor);

/// True if `value` is an inline integer constant, short enough to be a list of
/// extents, axes or sizes.
bool isConstantInts(mlir::Value value);

/// The values of such a constant, as formulas, and as numbers, which pins.
Extents getKnownInts(mlir::Value value);
Shape getConstantInts(mlir::Value value);

/// The value of a constant of integers, which may be formulas.
mlir::TypedAttr getIntsAttr(mlir::RankedTensorType type, const Extents &values);

/// `axis` counted from the front; valid ones run from -rank to rank - 1.
mlir::FailureOr<int64_t> normalizeAxis(mlir::Operation *op, int64_t axis,
                                       int64_t rank);

/// The one axis that a constant operand holds, counted from the front.
mlir::FailureOr<int64_t> getAxis(mlir::Operation *op, mlir::Value axis,
                                 int64_t rank);

/// Likewise, or the last axis if the operand is absent.
mlir::FailureOr<int64_t> getAxisOrLast(mlir::Operation *op, mlir::Value axis,
                                       int64_t rank);

/// The one count, from 0 up, that the constant operand `name` holds.
mlir::FailureOr<Extent> getCount(mlir::Operation *op, mlir::Value count,
                                 llvm::StringRef name);

/// Like getAxes, but none may be repeated.
mlir::FailureOr<Shape> getDistinctAxes(mlir::Operation *op, mlir::Value axes,
                                       int64_t rank);

/// The axes that a constant operand holds, counted from the front.
mlir::FailureOr<Shape> getAxes(mlir::Operation *op, mlir::Value axes,
                               int64_t rank);

/// The sorted, distinct axes that a reduction covers: all if `axes` is absent.
mlir::FailureOr<Shape> getReducedAxes(mlir::Operation *op, mlir::Value axes,
                                      int64_t rank);

/// The extents that a constant operand holds.
mlir::FailureOr<Extents> getExtents(mlir::Operation *op, mlir::Value shape);

mlir::FailureOr<Extents> broadcastShapes(mlir::Operation *op, const Extents &a,
                                         const Extents &b);

/// Checks that `shape` can broadcast to `target` without enlarging it.
mlir::LogicalResult verifyBroadcastsTo(mlir::Operation *op,
                                       const Extents &shape,
                                       const Extents &target);

/// One of an op's trailing optional operands, or null.
inline mlir::Value getIfPresent(mlir::ValueRange operands, size_t index) {
  return index < operands.size() ? operands[index] : mlir::Value();
}

/// The rule of an elementwise op: all its operands broadcast together.
InferredTypes inferBroadcast(mlir::Operation *op, mlir::Type elementType);

/// Dynamic if either is, and past maxElementCount where they would overflow.
Extent addExtents(const Extent &a, const Extent &b);
Extent multiplyExtents(const Extent &a, const Extent &b);
Extent multiplyExtents(const Extents &extents);

inline mlir::Type getSi32(mlir::MLIRContext *context) {
  return mlir::IntegerType::get(context, 32, mlir::IntegerType::Signed);
}

/// Checks that the operand `name` can have the shape `wanted`.
mlir::LogicalResult verifyShape(mlir::Operation *op, mlir::Value operand,
                                llvm::StringRef name, const Extents &wanted);

/// Checks that the operand `name`, if present, can have exactly one element.
mlir::LogicalResult verifyScalar(mlir::Operation *op, mlir::Value operand,
                                 llvm::StringRef name);

/// Checks that a shape met at run time agrees with the type of `value`.
mlir::LogicalResult verifyShapeFits(mlir::Operation *op, const Extents &shape,
                                    mlir::Value value);

bool hasOnlyEmptyResults(mlir::Operation *op);

mlir::LogicalResult verifySameElementType(mlir::Operation *op,
                                          mlir::ValueRange values);

} // namespace mps

#endif // MPS_DIALECT_IR_SHAPERULES_H
