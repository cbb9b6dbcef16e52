#include "dialect/IR/ComplexOps.h"

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/ComplexOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerComplexOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/ComplexOps.cpp.inc"
      >();
}

InferredTypes CreateComplexOp::inferResultTypes() {
  if (failed(verifySameElementType(*this, getOperands())))
    return failure();
  return inferBroadcast(*this, ComplexType::get(elementTypeOf(getReal())));
}

InferredTypes ComplexToPlanarOp::inferResultTypes() {
  Type type = elementTypeOf(getInput());
  Extents shape = extentsOf(getInput());
  if (isa<ComplexType>(type)) {
    if (shape.empty())
      return emitOpError("needs rank 1 or more");
    shape.back() = multiplyExtents(shape.back(), 2);
  }
  return inferred(shape, getPartType(type));
}

InferredTypes ReinterpretCastOp::inferResultTypes() {
  Extents shape = extentsOf(getInput());
  int64_t from = getBitWidth(elementTypeOf(getInput()));
  int64_t to = getBitWidth(elementTypeOf(getResult()));
  if (shape.empty() || from < 8 || to < 8)
    return emitOpError("needs rank 1 or more, and elements of whole bytes");
  if (!shape.back().isUnknown()) {
    Extent bits = shape.back() * from;
    if (!requireMultiple(bits, to))
      return emitOpError() << "cannot cut " << bits.str()
                           << " bits into elements of " << to;
    shape.back() = floorDiv(bits, to);
  }
  return inferredAs(*this, shape, getResultElementType());
}

} // namespace mps
