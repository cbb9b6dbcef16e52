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
  Shape shape(shapeOf(getInput()));
  if (isa<ComplexType>(type)) {
    if (shape.empty())
      return emitOpError("needs rank 1 or more");
    shape.back() = multiplyExtents(shape.back(), 2);
  }
  return inferred(shape, getPartType(type));
}

InferredTypes ReinterpretCastOp::inferResultTypes() {
  Shape shape(shapeOf(getInput()));
  int64_t from = getBitWidth(elementTypeOf(getInput()));
  int64_t to = getBitWidth(elementTypeOf(getResult()));
  if (shape.empty() || from < 8 || to < 8)
    return emitOpError("needs rank 1 or more, and elements of whole bytes");
  if (ShapedType::isStatic(shape.back())) {
    if (shape.back() * from % to != 0)
      return emitOpError() << "cannot cut " << shape.back() * from
                           << " bits into elements of " << to;
    shape.back() = shape.back() * from / to;
  }
  return inferredAs(*this, shape, getResultElementType());
}

} // namespace mps
