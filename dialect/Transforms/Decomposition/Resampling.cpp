// A resize is separable: it gathers along one axis after another.

#include "dialect/IR/ResamplingOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "dialect/Transforms/Decomposition/Windows.h"

using namespace mlir;

namespace mps {

namespace {

/// The positions that an axis is read at: cell + remainder / denominator.
struct Positions {
  Term cell, remainder;
  Extent denominator = 1;

  Term getFraction(Type type) const {
    return remainder.cast(type) / denominator;
  }
};

/// The resize of one axis, which is entry `entry` of `entryCount`.
struct ResizedAxis {
  int64_t axis;
  Extent from, to;
  int64_t entry, entryCount;
};

} // namespace

/// The axes that change. Those that shrink come first, so that no tensor on the
/// way is larger than both ends.
template <typename Op>
static SmallVector<ResizedAxis> getChangedAxes(Op op, const Extents &resized) {
  Shape axes = *op.getResizedAxes();
  // Otherwise the axes and their order decide the roundings.
  bool onlyMoves =
      std::is_same_v<Op, ResizeOp> && op.getMode() == ResizeMode::NEAREST;
  SmallVector<ResizedAxis> changed;
  for (auto [entry, axis] : llvm::enumerate(axes))
    if (Extent from = extentsOf(op.getInput())[axis];
        op.getScaleOffset() ||
        (onlyMoves ? from != resized[axis] : !decideEqual(from, resized[axis])))
      changed.push_back({axis, from, resized[axis], static_cast<int64_t>(entry),
                         std::ssize(axes)});
  SmallVector<ResizedAxis> shrinking, growing;
  for (const ResizedAxis &along : changed) {
    bool shrinks = onlyMoves || changed.size() == 1
                       ? isProvablyAtMost(along.to, along.from)
                       : decideAtMost(along.to, along.from);
    (shrinks ? shrinking : growing).push_back(along);
  }
  shrinking.append(growing);
  return shrinking;
}

static Term clamp(Term x, const Extent &highest) {
  return x.apply("maximum", {x.constant(0)})
      .apply("minimum", {x.constantOf(highest)});
}

template <typename Op>
static Positions locate(GraphBuilder &builder, Op op,
                        const ResizedAxis &along) {
  Term index = builder.range(along.to);
  if (op.getScaleOffset()) {
    Term given = builder.get(op.getScaleOffset());
    Term scale = given.slice(0, along.entry, along.entry + 1);
    int64_t place = along.entryCount + along.entry;
    Term offset = given.slice(0, place, place + 1);
    Term position = clamp((index.toF32() - offset) / scale, along.from - 1);
    Term cell = position.apply("floor");
    return {clamp(cell.cast(index.type()), along.from - 1), position - cell};
  }

  // Integers keep ties exact, where a rounded scale would tip them either way.
  auto divide = [&](Term numerator, const Extent &denominator) {
    numerator = clamp(numerator, (along.from - 1) * denominator);
    return Positions{numerator / denominator, numerator % denominator,
                     denominator};
  };
  if (op.getAlignCorners())
    return divide(index * (along.from - 1), maxOf(along.to - 1, 1));
  if (op.getCenterResult())
    return divide((index * 2 + 1) * along.from - along.to, 2 * along.to);
  return divide(index * along.from, along.to);
}

static Term roundsUp(const Positions &at, NearestRoundingMode mode) {
  Term twice = at.remainder * 2;
  switch (mode) {
  case NearestRoundingMode::ROUND_PREFER_CEIL:
    return twice >= at.denominator;
  case NearestRoundingMode::ROUND_PREFER_FLOOR:
    return twice > at.denominator;
  case NearestRoundingMode::CEIL:
    return twice > 0;
  case NearestRoundingMode::FLOOR:
    return twice < 0;
  case NearestRoundingMode::ROUND_TO_EVEN:
  case NearestRoundingMode::ROUND_TO_ODD:
    break;
  }
  int oddness = mode == NearestRoundingMode::ROUND_TO_ODD ? 1 : 0;
  return (twice > at.denominator) |
         ((twice == at.denominator) & (at.cell % 2 != oddness));
}

static Term getNearest(const Positions &at, NearestRoundingMode mode) {
  return at.cell + roundsUp(at, mode).cast(at.cell.type());
}

/// The cell after each position, or -1 where it has no weight.
static Term getFollowing(const Positions &at) {
  return select(at.remainder == 0, at.cell.constant(-1), at.cell + 1);
}

static Term decomposeResize(GraphBuilder &builder, ResizeOp op) {
  bool isNearest = op.getMode() == ResizeMode::NEAREST;
  Term x =
      isNearest ? builder.get(op.getInput()) : builder.widen(op.getInput());
  for (const ResizedAxis &along : getChangedAxes(op, extentsOf(op))) {
    Positions at = locate(builder, op, along);
    auto read = [&](Term cells) { return x.gather(cells, along.axis); };
    if (isNearest) {
      x = read(getNearest(at, op.getNearestRoundingMode()));
      continue;
    }
    Term fraction = at.getFraction(x.type()).along(along.axis, x);
    x = read(at.cell) * (1 - fraction) + read(getFollowing(at)) * fraction;
  }
  return x;
}

static Term decomposeResizeGradient(GraphBuilder &builder,
                                    ResizeGradientOp op) {
  Term x = builder.widen(op.getGradient());
  if (sizeOf(x) == 0)
    return x.constant(0).broadcast(extentsOf(op));
  SmallVector<ResizedAxis> changed = getChangedAxes(op, x.extents());
  for (const ResizedAxis &along : llvm::reverse(changed)) {
    Positions at = locate(builder, op, along);
    auto send = [&](Term slices, Term cells) {
      return addSlices(slices, along.axis, cells, along.from);
    };
    if (op.getMode() == ResizeMode::NEAREST) {
      x = send(x, getNearest(at, op.getNearestRoundingMode()));
      continue;
    }
    Term fraction = at.getFraction(x.type()).along(along.axis, x);
    x = send(x * (1 - fraction), at.cell) +
        send(x * fraction, getFollowing(at));
  }
  return x;
}

void addResamplingDecompositions(DecompositionTable &table) {
  table.add(decomposeResize);
  table.add(decomposeResizeGradient);
}

} // namespace mps
