#include "dialect/IR/PaddingOps.h"
#include "lowering/Conversion/Lowerings.h"

using namespace mlir;

namespace mps {

/// Mirrors or clamps a position into [0, last].
static Scalar foldInside(Scalar position, const Extent &last,
                         PaddingMode mode) {
  if (mode == PaddingMode::CLAMP_TO_EDGE)
    return atMost(atLeast(position, 0), position.constantOf(last));
  int64_t edge = mode == PaddingMode::SYMMETRIC;
  return select(position < 0, -edge - position,
                select(position > last,
                       position.constantOf(2 * last + edge) - position,
                       position));
}

static Value lowerPad(LoweringBuilder &builder, PadOp op) {
  Value input = builder.get(op.getInput());
  if (extentsOf(input) == extentsOf(op))
    return input;
  PaddingMode mode = op.getPaddingMode();
  bool fills = mode == PaddingMode::CONSTANT || mode == PaddingMode::ZERO;
  Value fill =
      op.getConstant() && mode == PaddingMode::CONSTANT
          ? builder.reshape(builder.get(op.getConstant()), {})
          : builder.splat({}, builder.getZeroAttr(elementTypeOf(input)));
  Extents before = getKnownInts(op.getBefore());

  return builder.map(extentsOf(op), fill, [&](ArrayRef<Scalar> x) {
    SmallVector<Scalar> position;
    Scalar isInside = makeScalar(builder, builder.getI1Type(), 1);
    for (auto [dim, extent] : llvm::enumerate(extentsOf(input))) {
      position.push_back(builder.index(builder.getAffineDimExpr(dim) -
                                           builder.getAffineExtent(before[dim]),
                                       rankOf(op)));
      if (extent == extentsOf(op)[dim])
        continue;
      if (fills)
        isInside = isInside & isWithin(position[dim], extent);
      else
        position[dim] = foldInside(position[dim], extent - 1, mode);
    }
    auto read = [&] { return builder.extract(input, position); };
    return fills ? selectLazily(isInside, read, x[0]) : read();
  });
}

void addPaddingLowerings(LoweringTable &table) { table.add(lowerPad); }

} // namespace mps
