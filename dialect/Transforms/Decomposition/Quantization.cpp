#include "dialect/IR/QuantizationOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

/// Repeats the entry of each block, so that `blocks` broadcasts to `shape`.
static Term spread(Term blocks, ArrayRef<int64_t> shape) {
  Shape single, repeated, result;
  for (auto [count, extent] : llvm::zip(blocks.getShape(), shape)) {
    int64_t copies = count == 1 ? 1 : extent / count;
    single.append({count, 1});
    repeated.append({count, copies});
    result.push_back(count * copies);
  }
  if (blocks.getShape() == ArrayRef(result))
    return blocks;
  return blocks.reshape(single).broadcast(repeated).reshape(result);
}

template <typename Op>
static Term getParameter(DecompositionBuilder &builder, Op op, Value operand) {
  Term blocks =
      builder.get(operand)
          .cast(builder.getF32Type())
          .reshape(getBlockCounts(shapeOf(operand), rankOf(op), op.getAxis()));
  return spread(blocks, shapeOf(op));
}

static Term decomposeQuantize(DecompositionBuilder &builder, QuantizeOp op) {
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

static Term decomposeDequantize(DecompositionBuilder &builder,
                                DequantizeOp op) {
  Term x = builder.get(op.getInput()).cast(builder.getF32Type());
  if (op.getZeroPoint())
    x = x - getParameter(builder, op, op.getZeroPoint());
  x = x * getParameter(builder, op, op.getScale());
  return op.getMinimum() ? x + getParameter(builder, op, op.getMinimum()) : x;
}

static Term decomposeLUT(DecompositionBuilder &builder, DequantizeLUTOp op) {
  Shape table = op.getFullTableShape();
  int64_t vectorSize = table.pop_back_val();
  int64_t entryCount = table.pop_back_val();
  int64_t blockCount = llvm::product_of(table);
  Type si64 = builder.getIntegerType(64, /*isSigned=*/true);

  Term indices = builder.get(op.getIndices()).cast(si64);
  Term firstRows =
      (getPositions(builder, blockCount, 0).cast(si64) * entryCount)
          .reshape(table);
  Term rows = select(indices < entryCount,
                     indices + spread(firstRows, indices.getShape()),
                     indices.constant(-1));
  Term vectors = builder.get(op.getTable())
                     .reshape({blockCount * entryCount, vectorSize})
                     .apply("gather", {rows, builder.ints(0)});
  if (!op.getAxis())
    return vectors;
  Shape order = llvm::to_vector_of<int64_t>(llvm::seq(rankOf(op)));
  order.insert(order.begin() + *normalizeAxis(op, *op.getAxis(), rankOf(op)) +
                   1,
               rankOf(op));
  return vectors.permute(order);
}

void addQuantizationDecompositions(DecompositionTable &table) {
  table.add(decomposeQuantize);
  table.add(decomposeDequantize);
  table.add(decomposeLUT);
}

} // namespace mps
