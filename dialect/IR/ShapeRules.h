// The pieces that ops build their shape rules from. A function that takes the
// op reports its failure on it.

#ifndef MPS_DIALECT_IR_SHAPERULES_H
#define MPS_DIALECT_IR_SHAPERULES_H

#include "dialect/IR/GraphOp.h"

namespace mps {

using Shape = llvm::SmallVector<int64_t>;

inline llvm::ArrayRef<int64_t> shapeOf(mlir::Value tensor) {
  return llvm::cast<mlir::ShapedType>(tensor.getType()).getShape();
}
inline int64_t rankOf(mlir::Value tensor) {
  return std::ssize(shapeOf(tensor));
}
inline mlir::Type elementTypeOf(mlir::Value tensor) {
  return llvm::cast<mlir::ShapedType>(tensor.getType()).getElementType();
}
inline int64_t elementCountOf(mlir::Value tensor) {
  return mlir::ShapedType::getNumElements(shapeOf(tensor));
}

inline InferredTypes inferred(mlir::Type type) {
  return llvm::SmallVector<mlir::Type>{type};
}
inline InferredTypes inferred(llvm::ArrayRef<int64_t> shape, mlir::Type type) {
  return inferred(mlir::RankedTensorType::get(shape, type));
}

/// For an op whose element type is an attribute. Without that, the declared
/// type of the first result stands.
InferredTypes inferredAs(mlir::Operation *op, llvm::ArrayRef<int64_t> shape,
                         std::optional<mlir::Type> stated);

/// For example "[2, ?, 3]".
std::string formatShape(llvm::ArrayRef<int64_t> shape);

/// True if no extent is negative and the known, nonzero ones multiply to at
/// most maxElementCount.
bool fitsElementLimit(llvm::ArrayRef<int64_t> shape);

/// True if the extents are equal or either is dynamic.
bool areCompatible(int64_t a, int64_t b);

/// True if `value` is an inline integer constant, short enough to be a list of
/// extents, axes or sizes.
bool isConstantInts(mlir::Value value);

/// The values of such a constant.
Shape getConstantInts(mlir::Value value);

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
mlir::FailureOr<int64_t> getCount(mlir::Operation *op, mlir::Value count,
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
mlir::FailureOr<Shape> getExtents(mlir::Operation *op, mlir::Value shape);

mlir::FailureOr<Shape> broadcastShapes(mlir::Operation *op,
                                       llvm::ArrayRef<int64_t> a,
                                       llvm::ArrayRef<int64_t> b);

/// Checks that `shape` can broadcast to `target` without enlarging it.
mlir::LogicalResult verifyBroadcastsTo(mlir::Operation *op,
                                       llvm::ArrayRef<int64_t> shape,
                                       llvm::ArrayRef<int64_t> target);

/// One of an op's trailing optional operands, or null.
inline mlir::Value getIfPresent(mlir::ValueRange operands, size_t index) {
  return index < operands.size() ? operands[index] : mlir::Value();
}

/// The rule of an elementwise op: all its operands broadcast together.
InferredTypes inferBroadcast(mlir::Operation *op, mlir::Type elementType);

/// Dynamic if either is, and past maxElementCount where they would overflow.
int64_t addExtents(int64_t a, int64_t b);
int64_t multiplyExtents(int64_t a, int64_t b);
int64_t multiplyExtents(llvm::ArrayRef<int64_t> extents);

inline mlir::Type getSi32(mlir::MLIRContext *context) {
  return mlir::IntegerType::get(context, 32, mlir::IntegerType::Signed);
}

/// Checks that the operand `name` can have the shape `wanted`.
mlir::LogicalResult verifyShape(mlir::Operation *op, mlir::Value operand,
                                llvm::StringRef name,
                                llvm::ArrayRef<int64_t> wanted);

/// Checks that the operand `name`, if present, can have exactly one element.
mlir::LogicalResult verifyScalar(mlir::Operation *op, mlir::Value operand,
                                 llvm::StringRef name);

/// Checks that a shape met at run time agrees with the type of `value`.
mlir::LogicalResult verifyShapeFits(mlir::Operation *op,
                                    llvm::ArrayRef<int64_t> shape,
                                    mlir::Value value);

bool hasOnlyEmptyResults(mlir::Operation *op);

mlir::LogicalResult verifySameElementType(mlir::Operation *op,
                                          mlir::ValueRange values);

} // namespace mps

#endif // MPS_DIALECT_IR_SHAPERULES_H
