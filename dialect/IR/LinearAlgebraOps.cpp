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
  Extents lhs = extentsOf(getLhs());
  Extents rhs = extentsOf(getRhs());
  if (lhs.size() < 2 || rhs.size() < 2)
    return emitOpError() << "needs operands of rank 2 or more, but has "
                         << formatShape(lhs) << " and " << formatShape(rhs);
  auto getMatrix = [](const Extents &shape, bool isTransposed) {
    Extents matrix = shape.takeBack(2);
    return std::pair(matrix[isTransposed], matrix[!isTransposed]);
  };
  auto [rows, lhsDepth] = getMatrix(lhs, getTransposeLhs());
  auto [rhsDepth, columns] = getMatrix(rhs, getTransposeRhs());
  if (!areCompatible(lhsDepth, rhsDepth))
    return emitOpError() << "cannot multiply " << formatShape(lhs) << " by "
                         << formatShape(rhs) << ": the inner extents "
                         << lhsDepth.str() << " and " << rhsDepth.str()
                         << " differ";
  FailureOr<Extents> shape =
      broadcastShapes(*this, lhs.dropBack(2), rhs.dropBack(2));
  if (failed(shape))
    return failure();
  shape->append({rows, columns});
  return inferred(*shape, elementTypeOf(getLhs()));
}

} // namespace mps
