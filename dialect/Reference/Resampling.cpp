#include "dialect/IR/ResamplingOps.h"
#include "dialect/Reference/Boundary.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

using CellVisitor = function_ref<void(const Index &cell, double weight)>;

static double roundToCell(double position, NearestRoundingMode mode) {
  double below = std::floor(position);
  double above = std::ceil(position);
  if (mode == NearestRoundingMode::FLOOR)
    return below;
  if (mode == NearestRoundingMode::CEIL)
    return above;
  if (position - below != 0.5)
    return std::round(position);
  bool isBelowEven = std::fmod(below, 2) == 0;
  bool goesDown = mode == NearestRoundingMode::ROUND_PREFER_FLOOR ||
                  (mode == NearestRoundingMode::ROUND_TO_EVEN && isBelowEven) ||
                  (mode == NearestRoundingMode::ROUND_TO_ODD && !isBelowEven);
  return goesDown ? below : above;
}

/// Visits the cells around a position whose weights in a linear interpolation
/// are not 0.
static void forEachNeighbour(ArrayRef<double> position, CellVisitor visit) {
  Shape counts;
  for (double along : position)
    counts.push_back(along == std::floor(along) ? 1 : 2);
  forEachIndex(counts, [&](Index cell) {
    double weight = 1;
    for (auto [step, along] : llvm::zip(cell, position)) {
      double fraction = along - std::floor(along);
      weight *= step == 0 ? 1 - fraction : fraction;
      step += static_cast<int64_t>(std::floor(along));
    }
    visit(cell, weight);
  });
}

/// Where cell `i` of `to` reads an axis of `from` cells. Each formula rounds
/// once, so ties stay ties.
template <typename Op>
static double getScaledPosition(Op op, double i, double from, double to) {
  if (op.getAlignCorners())
    return to == 1 ? 0 : i * (from - 1) / (to - 1);
  return op.getCenterResult() ? ((i + 0.5) * from - 0.5 * to) / to
                              : i * from / to;
}

/// Visits the input cells that one cell of a resized tensor is made of.
template <typename Op>
static void forEachSource(const Operands &in, Op op, ArrayRef<int64_t> axes,
                          ArrayRef<int64_t> resized, const Index &index,
                          CellVisitor visit) {
  SmallVector<double> position(index.begin(), index.end());
  for (auto [entry, axis] : llvm::enumerate(axes)) {
    auto from = static_cast<double>(shapeOf(op.getInput())[axis]);
    double &along = position[axis];
    if (op.getScaleOffset()) {
      ArrayRef<double> given = in.at(op.getScaleOffset()).getReals();
      auto scale = static_cast<float>(given[entry]);
      auto offset = static_cast<float>(given[axes.size() + entry]);
      along = (static_cast<float>(along) - offset) / scale;
    } else {
      along = getScaledPosition(op, along, from,
                                static_cast<double>(resized[axis]));
    }
    along = std::fmin(std::fmax(along, 0), from - 1);
    if (op.getMode() == ResizeMode::NEAREST)
      along = roundToCell(along, op.getNearestRoundingMode());
  }
  forEachNeighbour(position, visit);
}

static Grid evaluateResize(const Operands &in, ResizeOp op) {
  const Grid &x = in.at(op.getInput());
  Shape axes = *op.getResizedAxes();
  return generate(op, [&](const Index &index) {
    Element sum = 0.0;
    forEachSource(in, op, axes, shapeOf(op), index,
                  [&](const Index &cell, double weight) {
                    sum = op.getMode() == ResizeMode::NEAREST
                              ? x.at(cell)
                              : sum + x.at(cell) * weight;
                  });
    return sum;
  });
}

static Grid evaluateResizeGradient(const Operands &in, ResizeGradientOp op) {
  const Grid &gradient = in.at(op.getGradient());
  Shape axes = *op.getResizedAxes();
  Grid result(op.getType());
  forEachIndex(gradient.getShape(), [&](const Index &index) {
    forEachSource(in, op, axes, gradient.getShape(), index,
                  [&](const Index &cell, double weight) {
                    result.set(cell,
                               result.at(cell) + gradient.at(index) * weight);
                  });
  });
  return result;
}

/// The position that a coordinate names, for the result cell at `own`.
static double getGridPosition(SampleGridOp op, double coordinate, double own,
                              double extent) {
  double position = coordinate;
  if (op.getNormalizeCoordinates())
    position *= (op.getAlignCorners() ? extent - 1 : extent) / 2;
  if (op.getRelativeCoordinates())
    position += own;
  else if (op.getNormalizeCoordinates())
    position += (extent - 1) / 2;
  position = std::fmin(std::fmax(position, -0x1p31), 0x1p31);
  return op.getSamplingMode() == ResizeMode::NEAREST
             ? roundToCell(position, op.getNearestRoundingMode())
             : position;
}

static Grid evaluateSampleGrid(const Operands &in, SampleGridOp op) {
  const Grid &x = in.at(op.getInput());
  const Grid &coordinates = in.at(op.getCoordinates());
  double fill = op.getConstant() && op.getPaddingMode() == PaddingMode::CONSTANT
                    ? in.at(op.getConstant()).atOffset(0).real()
                    : 0;
  int64_t height = op.getHeightAxis();
  int64_t width = height + 1;
  return generate(op, [&](const Index &index) {
    SmallVector<double> position(index.begin(), index.end());
    for (int64_t axis : {height, width}) {
      Element coordinate =
          coordinates.at({index[0], index[height], index[width], width - axis});
      position[axis] = getGridPosition(op, coordinate.real(), position[axis],
                                       static_cast<double>(x.getShape()[axis]));
    }
    double sum = 0;
    forEachNeighbour(position, [&](const Index &cell, double weight) {
      sum += readBeyond(x, cell, op.getPaddingMode(), fill) * weight;
    });
    return sum;
  });
}

void addResamplingEvaluators(EvaluatorTable &table) {
  table.add(evaluateResize);
  table.add(evaluateResizeGradient);
  table.add(evaluateSampleGrid);
}

} // namespace mps
