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
  return inferred(extentsOf(getInput()),
                  ComplexType::get(getPartType(elementTypeOf(getInput()))));
}

/// The input's shape, with `resize` applied to the last listed axis.
template <typename Op>
static InferredTypes inferHalved(Op op, Type type,
                                 function_ref<Extent(const Extent &)> resize) {
  Extents shape = extentsOf(op.getInput());
  FailureOr<Shape> axes = getDistinctAxes(op, op.getAxes(), std::ssize(shape));
  if (failed(axes))
    return failure();
  if (axes->empty() || (!shape[axes->back()].isUnknown() &&
                        !requireAtMost(1, shape[axes->back()])))
    return op.emitOpError("needs a last axis with at least one element");
  Extent &extent = shape[axes->back()];
  if (!extent.isUnknown())
    extent = resize(extent);
  return inferred(shape, type);
}

InferredTypes RealToHermiteanFFTOp::inferResultTypes() {
  return inferHalved(*this, ComplexType::get(elementTypeOf(getInput())),
                     [](const Extent &n) { return floorDiv(n, 2) + 1; });
}

InferredTypes HermiteanToRealFFTOp::inferResultTypes() {
  return inferHalved(
      *this, getPartType(elementTypeOf(getInput())),
      [&](const Extent &m) { return 2 * (m - 1) + (getRoundToOdd() ? 1 : 0); });
}

} // namespace mps
