#include "dialect/IR/IndexingOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/IndexingOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerIndexingOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/IndexingOps.cpp.inc"
      >();
}

InferredTypes GatherAlongAxisOp::inferResultTypes() {
  ArrayRef<int64_t> data = shapeOf(getInput());
  Shape shape(shapeOf(getIndices()));
  FailureOr<int64_t> axis = mps::getAxis(*this, getAxis(), std::ssize(data));
  if (failed(axis))
    return failure();
  bool matches = shape.size() == data.size();
  for (int64_t dim = 0; matches && dim < std::ssize(data); ++dim)
    matches = dim == *axis || areCompatible(shape[dim], data[dim]);
  if (!matches)
    return emitOpError() << "indices " << formatShape(shape)
                         << " must match the data " << formatShape(data)
                         << " off axis " << *axis;
  return inferred(shape, elementTypeOf(getInput()));
}

} // namespace mps
