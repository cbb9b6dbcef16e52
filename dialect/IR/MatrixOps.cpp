#include "dialect/IR/MatrixOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/MatrixOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerMatrixOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/MatrixOps.cpp.inc"
      >();
}

InferredTypes MatrixInverseOp::inferResultTypes() {
  Extents shape = extentsOf(getInput());
  if (shape.size() < 2 || !areCompatible(shape.end()[-2], shape.back()))
    return emitOpError() << "needs square matrices, but has "
                         << formatShape(shape);
  return inferred(getInput().getType());
}

InferredTypes HammingDistanceOp::inferResultTypes() {
  Extents lhs = extentsOf(getLhs());
  Extents rhs = extentsOf(getRhs());
  if (lhs.size() < 2 || rhs.size() < 2 ||
      !areCompatible(lhs.back(), rhs.back()))
    return emitOpError() << "needs rows of one length, but has "
                         << formatShape(lhs) << " and " << formatShape(rhs);
  FailureOr<Extents> shape =
      broadcastShapes(*this, lhs.dropBack(2), rhs.dropBack(2));
  if (failed(shape) || failed(verifySameElementType(*this, getOperands())))
    return failure();
  shape->append({lhs.end()[-2], rhs.end()[-2], lhs.back()});
  if (!fitsElementLimit(*shape) || std::ssize(*shape) > maxRank)
    return emitOpError() << "compares " << formatShape(*shape)
                         << " pairs, which exceeds the limits on a tensor, of "
                            "rank 64 and 2^48 elements";
  Type ui32 = IntegerType::get(getContext(), 32, IntegerType::Unsigned);
  return inferred(shape->dropBack(), getResultElementType().value_or(ui32));
}

InferredTypes SparseTensorOp::inferResultTypes() {
  FailureOr<Extents> shape = getExtents(*this, getShape());
  if (failed(shape) ||
      failed(verifyShape(*this, getValues(), "values", {ShapedType::kDynamic})))
    return failure();
  if (shape->size() != 2)
    return emitOpError() << "needs the shape of a matrix, but has "
                         << formatShape(*shape);
  Extent count = extentsOf(getValues())[0];
  SparseStorage storage = getStorageType();
  Extent secondCount =
      storage == SparseStorage::COO
          ? count
          : (*shape)[storage == SparseStorage::CSR ? 0 : 1] + 1;
  if (failed(verifyShape(*this, getIndex0(), "index0", {count})) ||
      failed(verifyShape(*this, getIndex1(), "index1", {secondCount})))
    return failure();
  return inferred(*shape,
                  getResultElementType().value_or(elementTypeOf(getValues())));
}

} // namespace mps
