#include "dialect/IR/LinearAlgebraOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/LinearAlgebraOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerLinearAlgebraOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/LinearAlgebraOps.cpp.inc"
      >();
}

InferredTypes MatmulOp::inferResultTypes() {
  ArrayRef<int64_t> lhs = shapeOf(getLhs());
  ArrayRef<int64_t> rhs = shapeOf(getRhs());
  if (lhs.size() < 2 || rhs.size() < 2)
    return emitOpError() << "needs operands of rank 2 or more, but has "
                         << formatShape(lhs) << " and " << formatShape(rhs);
  auto getMatrix = [](ArrayRef<int64_t> shape, bool isTransposed) {
    ArrayRef<int64_t> matrix = shape.take_back(2);
    return std::pair(matrix[isTransposed], matrix[!isTransposed]);
  };
  auto [rows, lhsDepth] = getMatrix(lhs, getTransposeLhs());
  auto [rhsDepth, columns] = getMatrix(rhs, getTransposeRhs());
  if (!areCompatible(lhsDepth, rhsDepth))
    return emitOpError() << "cannot multiply " << formatShape(lhs) << " by "
                         << formatShape(rhs) << ": the inner extents "
                         << lhsDepth << " and " << rhsDepth << " differ";
  FailureOr<Shape> shape =
      broadcastShapes(*this, lhs.drop_back(2), rhs.drop_back(2));
  if (failed(shape))
    return failure();
  shape->append({rows, columns});
  return inferred(*shape, elementTypeOf(getLhs()));
}

} // namespace mps
