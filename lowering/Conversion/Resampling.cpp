#include "dialect/IR/ResamplingOps.h"
#include "lowering/Conversion/Boundary.h"
#include "lowering/Conversion/Lowerings.h"

using namespace mlir;

namespace mps {

/// In f64, where scaling a coordinate loses nothing that could change its cell.
static Scalar getPosition(LoweringBuilder &builder, SampleGridOp op,
                          Scalar coordinate, int64_t axis) {
  Scalar position = coordinate.to(builder.getF64Type());
  Scalar extent = position.constantOf(extentsOf(op.getInput())[axis]);
  if (op.getNormalizeCoordinates())
    position = position * ((op.getAlignCorners() ? extent - 1 : extent) / 2);
  if (op.getRelativeCoordinates())
    position =
        position +
        builder.index(axis).to(builder.getI64Type()).to(position.getType());
  else if (op.getNormalizeCoordinates())
    position = position + (extent - 1) / 2;
  return select(position > -0x1p31, atMost(position, 0x1p31),
                position.constant(-0x1p31));
}

namespace {

/// A position, as the cell at or before it and the f64 distance from there.
struct Split {
  Scalar cell, fraction;

  Scalar roundsUp(NearestRoundingMode mode) const {
    switch (mode) {
    case NearestRoundingMode::ROUND_PREFER_CEIL:
      return fraction >= 0.5;
    case NearestRoundingMode::ROUND_PREFER_FLOOR:
      return fraction > 0.5;
    case NearestRoundingMode::CEIL:
      return fraction > 0;
    case NearestRoundingMode::FLOOR:
      return fraction < 0;
    case NearestRoundingMode::ROUND_TO_EVEN:
    case NearestRoundingMode::ROUND_TO_ODD:
      break;
    }
    int oddness = mode == NearestRoundingMode::ROUND_TO_ODD ? 1 : 0;
    return (fraction > 0.5) | ((fraction == 0.5) & ((cell & 1) != oddness));
  }

  Scalar getNearest(NearestRoundingMode mode) const {
    return select(roundsUp(mode), cell + 1, cell);
  }

  Scalar interpolate(function_ref<Scalar(Scalar cell)> read) const {
    Scalar before = read(cell);
    Type type = before.getType();
    Scalar mixed =
        before * (1 - fraction).to(type) + read(cell + 1) * fraction.to(type);
    return select(fraction == 0, before, mixed);
  }
};

} // namespace

static Split split(LoweringBuilder &builder, Scalar position) {
  Scalar whole = floor(position);
  return {whole.to(builder.getI64Type()).to(builder.getIndexType()),
          position - whole};
}

static Value lowerSampleGrid(LoweringBuilder &builder, SampleGridOp op) {
  int64_t height = op.getHeightAxis();
  int64_t width = height + 1;
  Value coordinates = builder.get(op.getCoordinates());
  Value constant =
      op.getConstant() && op.getPaddingMode() == PaddingMode::CONSTANT
          ? builder.reshape(builder.get(op.getConstant()), {})
          : builder.splat({}, builder.getF32FloatAttr(0));
  return builder.map(extentsOf(op), constant, [&](ArrayRef<Scalar> fill) {
    SmallVector<Scalar> index;
    for (int64_t axis : llvm::seq(4))
      index.push_back(builder.index(axis));
    auto locate = [&](int64_t axis) {
      Scalar coordinate =
          builder.extract(coordinates, {index[0], index[height], index[width],
                                        index[0].constant(width - axis)});
      return split(builder, getPosition(builder, op, coordinate, axis));
    };
    Split y = locate(height);
    Split x = locate(width);
    auto read = [&](Scalar row, Scalar column) {
      index[height] = row;
      index[width] = column;
      return readBeyond(builder, builder.get(op.getInput()), index,
                        {height, width}, op.getPaddingMode(),
                        fill[0].to(getWideType(elementTypeOf(op))));
    };
    NearestRoundingMode rounding = op.getNearestRoundingMode();
    Scalar sample = op.getSamplingMode() == ResizeMode::NEAREST
                        ? read(y.getNearest(rounding), x.getNearest(rounding))
                        : y.interpolate([&](Scalar row) {
                            return x.interpolate([&](Scalar column) {
                              return read(row, column);
                            });
                          });
    return sample.to(elementTypeOf(op));
  });
}

void addResamplingLowerings(LoweringTable &table) {
  table.add(lowerSampleGrid);
}

} // namespace mps
