#include "dialect/IR/QuantizationOps.h"

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/QuantizationOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerQuantizationOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/QuantizationOps.cpp.inc"
      >();
}

static bool dividesInto(const Extent &blockCount, const Extent &extent) {
  return blockCount == 1 || blockCount.isUnknown() || extent.isUnknown() ||
         decideEqual(blockCount, extent) || requireMultiple(extent, blockCount);
}

Extents getBlockCounts(const Extents &parameter, int64_t rank, int64_t axis) {
  Extents counts(rank, 1);
  if (std::ssize(parameter) == rank)
    return parameter;
  if (parameter.size() == 1 && axis >= -rank && axis < rank)
    counts[axis < 0 ? axis + rank : axis] = parameter[0];
  return counts;
}

InferredTypes inferQuantization(Operation *op, int64_t axis,
                                std::optional<Type> type) {
  Extents shape = extentsOf(op->getOperand(0));
  for (Value parameter : op->getOperands().drop_front()) {
    Extents counts =
        getBlockCounts(extentsOf(parameter), std::ssize(shape), axis);
    if (!areCompatible(multiplyExtents(counts),
                       multiplyExtents(extentsOf(parameter))) ||
        !llvm::all_of_zip(counts, shape, dividesInto))
      return op->emitOpError()
             << "cannot spread " << formatShape(extentsOf(parameter))
             << " over " << formatShape(shape) << " with axis " << axis;
  }
  return inferredAs(op, shape, type);
}

bool hasPlainCodes(Operation *op) {
  if (!isa<DequantizeOp, DequantizeLUTOp>(op))
    return false;
  constexpr int64_t maxPlainRank = 6;
  Type codes = elementTypeOf(op->getOperand(0));
  Value first = op->getOperand(1);
  if (!codes.isInteger() || codes.getIntOrFloatBitWidth() > 8 ||
      !getWideType(elementTypeOf(op->getResult(0))).isF32() ||
      rankOf(op->getResult(0)) > maxPlainRank || !extentsOf(first).isConstant())
    return false;
  bool isStatic = extentsOf(op->getOperand(0)).isConstant();
  if (auto lookUp = dyn_cast<DequantizeLUTOp>(op))
    return isStatic && !lookUp.getAxis() && sizeOf(first) != 0;
  auto affine = cast<DequantizeOp>(op);
  Value zero = affine.getZeroPoint();
  return !affine.getMinimum() && !codes.isInteger(1) &&
         (isStatic || sizeOf(first) == 1) &&
         (!zero || sizeOf(zero) == 1 || extentsOf(zero) == extentsOf(first));
}

Extents DequantizeLUTOp::getFullTableShape() {
  Extents shape = extentsOf(getTable());
  int64_t rank = rankOf(getIndices());
  if (shape.size() == 1)
    shape.insert(shape.begin(), rank, 1);
  if (std::ssize(shape) == rank + 1)
    shape.push_back(1);
  return shape;
}

InferredTypes DequantizeLUTOp::inferResultTypes() {
  Extents shape = extentsOf(getIndices());
  Extents table = getFullTableShape();
  if (table.size() != shape.size() + 2 ||
      !llvm::all_of_zip(table.dropBack(2), shape, dividesInto))
    return emitOpError() << "the table " << formatShape(extentsOf(getTable()))
                         << " does not fit the indices " << formatShape(shape);
  if (getAxis()) {
    FailureOr<int64_t> axis =
        normalizeAxis(*this, *getAxis(), std::ssize(shape));
    if (failed(axis))
      return failure();
    shape[*axis] = multiplyExtents(shape[*axis], table.back());
  } else if (!areCompatible(table.back(), 1)) {
    return emitOpError("needs an axis for its vectors");
  }
  return inferred(shape, elementTypeOf(getTable()));
}

} // namespace mps
