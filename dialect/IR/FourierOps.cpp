#include "dialect/IR/FourierOps.h"

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/FourierOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerFourierOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/FourierOps.cpp.inc"
      >();
}

InferredTypes FastFourierTransformOp::inferResultTypes() {
  if (failed(getDistinctAxes(*this, getAxes(), rankOf(getInput()))))
    return failure();
  return inferred(shapeOf(getInput()),
                  ComplexType::get(getPartType(elementTypeOf(getInput()))));
}

/// The input's shape, with `resize` applied to the last listed axis.
template <typename Op>
static InferredTypes inferHalved(Op op, Type type,
                                 function_ref<int64_t(int64_t)> resize) {
  Shape shape(shapeOf(op.getInput()));
  FailureOr<Shape> axes = getDistinctAxes(op, op.getAxes(), std::ssize(shape));
  if (failed(axes))
    return failure();
  if (axes->empty() || shape[axes->back()] == 0)
    return op.emitOpError("needs a last axis with at least one element");
  int64_t &extent = shape[axes->back()];
  if (ShapedType::isStatic(extent))
    extent = resize(extent);
  return inferred(shape, type);
}

InferredTypes RealToHermiteanFFTOp::inferResultTypes() {
  return inferHalved(*this, ComplexType::get(elementTypeOf(getInput())),
                     [](int64_t n) { return n / 2 + 1; });
}

InferredTypes HermiteanToRealFFTOp::inferResultTypes() {
  return inferHalved(*this, getPartType(elementTypeOf(getInput())),
                     [&](int64_t m) { return 2 * (m - 1) + getRoundToOdd(); });
}

} // namespace mps
