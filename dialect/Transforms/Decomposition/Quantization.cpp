#include "dialect/IR/QuantizationOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

template <typename Op>
static Term getParameter(GraphBuilder &builder, Op op, Value operand) {
  Term blocks = builder.get(operand).toF32().reshape(
      getBlockCounts(extentsOf(operand), rankOf(op), op.getAxis()));
  return spreadBlocks(blocks, extentsOf(op));
}

static Term decomposeQuantize(GraphBuilder &builder, QuantizeOp op) {
  Term x = builder.widen(op.getInput());
  if (op.getMinimum())
    x = x - getParameter(builder, op, op.getMinimum());
  x = x / getParameter(builder, op, op.getScale());
  auto floatType = dyn_cast<FloatType>(elementTypeOf(op));
  if (!floatType)
    x = x.apply("rint");
  if (op.getZeroPoint())
    x = x + getParameter(builder, op, op.getZeroPoint());
  // A cast to an integer saturates by itself.
  if (!floatType)
    return x;
  Term largest = x.constant(
      APFloat::getLargest(floatType.getFloatSemantics()).convertToDouble());
  return clip(x, -largest, largest);
}

static Term decomposeDequantize(GraphBuilder &builder, DequantizeOp op) {
  Term x = builder.get(op.getInput()).toF32();
  if (op.getZeroPoint())
    x = x - getParameter(builder, op, op.getZeroPoint());
  x = x * getParameter(builder, op, op.getScale());
  return op.getMinimum() ? x + getParameter(builder, op, op.getMinimum()) : x;
}

static Term decomposeLUT(GraphBuilder &builder, DequantizeLUTOp op) {
  Extents table = op.getFullTableShape();
  Extent vectorSize = table.pop_back_val();
  Extent entryCount = table.pop_back_val();
  Extent blockCount = table.getProduct();

  Term indices = builder.get(op.getIndices()).toIndex();
  Term firstRows = (builder.range(blockCount) * entryCount).reshape(table);
  Term rows = select(indices < entryCount,
                     indices + spreadBlocks(firstRows, indices.extents()), -1);
  Term vectors = builder.get(op.getTable())
                     .reshape({blockCount * entryCount, vectorSize})
                     .gather(rows, 0);
  if (!op.getAxis())
    return vectors;
  return vectors.moveAxis(-1,
                          *normalizeAxis(op, *op.getAxis(), rankOf(op)) + 1);
}

void addQuantizationDecompositions(DecompositionTable &table) {
  table.add(decomposeQuantize);
  table.add(decomposeDequantize);
  table.add(decomposeLUT);
}

} // namespace mps
