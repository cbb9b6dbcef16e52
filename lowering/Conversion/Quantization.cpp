// The plain forms of dequantising, where no primitive reads the codes, and the
// last step of quantising. All other forms have been expanded.

#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/QuantizationOps.h"
#include "lowering/Conversion/CodedProducts.h"
#include "lowering/Conversion/Codes.h"

using namespace mlir;

namespace mps {

/// Splits each axis that has several blocks of several codes. Gives the shapes
/// of the codes and of the blocks.
static std::pair<Extents, Extents> splitBlocks(const Codes &codes) {
  Extents whole, blocks;
  for (auto [extent, count] :
       llvm::zip(extentsOf(codes.codes), codes.blockCounts)) {
    bool isSplit = count != 1 && count != extent;
    whole.append(isSplit ? Extents{count, floorDiv(extent, count)}
                         : Extents{extent});
    blocks.append(isSplit ? Extents{count, 1} : Extents{count});
  }
  return {whole, blocks};
}

static Value lowerDequantize(LoweringBuilder &builder, DequantizeOp op) {
  auto [whole, blocks] = splitBlocks(Codes::of(op));
  SmallVector<Value> operands = {
      builder.reshape(builder.get(op.getInput()), whole)};
  for (Value parameter : op->getOperands().drop_front())
    operands.push_back(builder.reshape(
        builder.get(parameter), sizeOf(parameter) == 1 ? Extents() : blocks));
  Value result = builder.map(whole, operands, [&](ArrayRef<Scalar> x) {
    auto widen = [&](unsigned i) {
      return x[i].to(elementTypeOf(op->getOperand(i))).to(builder.getF32Type());
    };
    return ((x.size() > 2 ? widen(0) - widen(2) : widen(0)) * widen(1))
        .to(elementTypeOf(op));
  });
  return builder.reshape(result, extentsOf(op));
}

static Value lowerLookUp(LoweringBuilder &builder, DequantizeLUTOp op) {
  auto [whole, blocks] = splitBlocks(Codes::of(op));
  Extent entryCount = op.getFullTableShape().end()[-2];
  blocks.push_back(entryCount);
  Value table = builder.reshape(builder.get(op.getTable()), blocks);
  Value result = builder.map(
      whole, builder.reshape(builder.get(op.getIndices()), whole),
      [&](ArrayRef<Scalar> x) {
        Scalar code =
            x[0].to(elementTypeOf(op.getIndices())).to(builder.getIndexType());
        SmallVector<Scalar> place;
        for (int64_t axis : llvm::seq(std::ssize(whole)))
          place.push_back(blocks[axis] == 1 ? code.constant(0)
                                            : builder.index(axis));
        place.push_back(atMost(code, code.constantOf(entryCount - 1)));
        Scalar entry = builder.extract(table, place);
        return select(code < entryCount, entry, entry.constant(0));
      });
  return builder.reshape(result, extentsOf(op));
}

/// The operand of `value`'s op, if that is an `Op` with one number for which
/// `isIdle` holds.
template <typename Op>
static Value skipBound(Value value, function_ref<bool(double)> isIdle) {
  auto op = value.getDefiningOp<Op>();
  std::optional<double> bound = op ? findNumber(op.getRhs()) : std::nullopt;
  return bound && isIdle(*bound) && op.getLhs().getType() == op.getType()
             ? op.getLhs()
             : value;
}

Value lowerClippedCast(LoweringBuilder &builder, Operation *op) {
  if (!isa<CastOp>(op))
    return {};
  Value clipped = op->getOperand(0), result = op->getResult(0);
  auto type = dyn_cast<IntegerType>(elementTypeOf(result));
  if (!type || type.isSignless() || type.getWidth() > 16)
    return {};
  double span = std::ldexp(1.0, static_cast<int>(type.getWidth())),
         lowest = type.isSigned() ? -span / 2 : 0;
  Value x = skipBound<MaximumWithNanPropagationOp>(
      skipBound<MinimumWithNanPropagationOp>(
          clipped, [&](double bound) { return bound >= lowest + span - 1; }),
      [&](double bound) { return bound <= lowest; });
  if (x == clipped)
    return {};
  return builder.mapOperands(
      extentsOf(result), x,
      [&](ArrayRef<Scalar> element) { return element[0].to(type); });
}

void addQuantizationLowerings(LoweringTable &table) {
  table.add(lowerDequantize);
  table.add(lowerLookUp);
}

} // namespace mps
