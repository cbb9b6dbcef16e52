#include "dialect/IR/FormatRevision.h"
#include "dialect/IR/PoolingOps.h"
#include "dialect/Reference/Evaluators.h"
#include "dialect/Reference/Windows.h"

using namespace mlir;

namespace mps {

namespace {

/// The maximum of a window, and the first place that holds it.
struct Winner {
  Element value = -HUGE_VAL;
  /// Empty if the window holds no number.
  Index tap, cell;
};

} // namespace

/// Visits the cells of a window that lie in `grid`.
static void forEachCell(const Grid &grid, ArrayRef<WindowAxis> window,
                        const Index &output,
                        function_ref<void(const Index &)> visit) {
  forEachTap(window, output, [&](const Index &, const Index &cell) {
    if (grid.contains(cell))
      visit(cell);
  });
}

static void addTo(Grid &grid, const Index &cell, Element amount) {
  grid.set(cell, grid.at(cell) + amount);
}

static Winner findWinner(const Grid &x, ArrayRef<WindowAxis> window,
                         const Index &output) {
  Winner winner;
  forEachTap(window, output, [&](const Index &tap, const Index &cell) {
    if (!x.contains(cell) || x.at(cell).isNaN())
      return;
    if (winner.cell.empty() || x.at(cell) > winner.value) {
      winner.tap = tap;
      winner.cell = cell;
    }
    winner.value = maximum(winner.value, x.at(cell));
  });
  return winner;
}

/// The row-major offset over the last `rank` axes.
static int64_t flatten(ArrayRef<int64_t> index, ArrayRef<int64_t> shape,
                       int64_t rank) {
  int64_t offset = 0;
  for (auto [position, extent] :
       llvm::zip(index.take_back(rank), shape.take_back(rank)))
    offset = offset * extent + position;
  return offset;
}

static EvaluatorTable::Results evaluateMax(const Operands &in,
                                           PoolingMaxOp op) {
  const Grid &x = in.at(op.getInput());
  Window window = *op.getWindow(x.getShape());
  Grid values = generate(op.getResult(), [&](const Index &output) {
    return findWinner(x, window, output).value;
  });
  if (!op.getIndices())
    return {values};
  int64_t rank = getFlattenedRank(op.getIndicesMode());
  Shape kernel = collect(window, &WindowAxis::kernelExtent);
  return {values,
          generate(op.getIndices(), [&](const Index &output) -> int64_t {
            Winner winner = findWinner(x, window, output);
            if (winner.cell.empty())
              return -1;
            return isLocal(op.getIndicesMode())
                       ? flatten(winner.tap, kernel, rank)
                       : flatten(winner.cell, x.getShape(), rank);
          })};
}

/// The cell of the input that a window's index names, if it is in range.
static Index decodeIndex(PoolingMaxGradientOp op, ArrayRef<WindowAxis> window,
                         const Index &output, int64_t index) {
  if (index < 0)
    return {};
  Index cell = output;
  for (auto [position, axis] :
       llvm::zip(llvm::reverse(cell), llvm::reverse(window)))
    position = position * axis.stride - axis.padBefore;
  for (int64_t fromBack : llvm::seq(getFlattenedRank(op.getIndicesMode()))) {
    int64_t &position = cell.rbegin()[fromBack];
    if (isLocal(op.getIndicesMode())) {
      const WindowAxis &axis = window.rbegin()[fromBack];
      position += index % axis.kernelExtent * axis.dilation;
      index /= axis.kernelExtent;
    } else {
      int64_t extent = shapeOf(op).rbegin()[fromBack];
      position = index % extent;
      index /= extent;
    }
  }
  return index == 0 ? cell : Index();
}

static Grid evaluateMaxGradient(const Operands &in, PoolingMaxGradientOp op) {
  const Grid &gradient = in.at(op.getGradient());
  const Grid &source = in.at(op.getSource());
  Window window = *op.getWindow(shapeOf(op));
  Grid result(op.getType());
  if (result.size() == 0)
    return result;
  forEachIndex(gradient.getShape(), [&](const Index &output) {
    Index cell = op.getShape() ? decodeIndex(op, window, output,
                                             source.at(output).index())
                               : findWinner(source, window, output).cell;
    if (!cell.empty() && result.contains(cell))
      addTo(result, cell, gradient.at(output));
  });
  return result;
}

template <typename Op>
static double getDivisor(Op op, ArrayRef<WindowAxis> window,
                         const Index &output) {
  auto counts = [&](const WindowAxis &axis, int64_t position) {
    if (!op.getIncludeZeroPadding())
      return position >= 0 && position < axis.inputExtent;
    return !keepsFirstMeaning(op) ||
           position < axis.inputExtent + axis.padAfter;
  };
  double count = 0;
  forEachTap(window, output, [&](const Index &, const Index &cell) {
    if (llvm::all_of_zip(window, ArrayRef(cell).take_back(window.size()),
                         counts))
      ++count;
  });
  return std::max(count, 1.0);
}

static Grid evaluateAverage(const Operands &in, PoolingAverageOp op) {
  const Grid &x = in.at(op.getInput());
  Window window = *op.getWindow(x.getShape());
  return generate(op, [&](const Index &output) {
    double sum = 0;
    forEachCell(x, window, output,
                [&](const Index &cell) { sum += x.at(cell).real(); });
    return sum / getDivisor(op, window, output);
  });
}

static Grid evaluateAverageGradient(const Operands &in,
                                    PoolingAverageGradientOp op) {
  const Grid &gradient = in.at(op.getGradient());
  Window window = *op.getWindow(shapeOf(op));
  Grid result(op.getType());
  forEachIndex(gradient.getShape(), [&](const Index &output) {
    Element share = gradient.at(output) / getDivisor(op, window, output);
    forEachCell(result, window, output,
                [&](const Index &cell) { addTo(result, cell, share); });
  });
  return result;
}

static double getNorm(const Grid &x, ArrayRef<WindowAxis> window,
                      const Index &output) {
  double sum = 0;
  forEachCell(x, window, output, [&](const Index &cell) {
    sum += (x.at(cell) * x.at(cell)).real();
  });
  return std::sqrt(sum);
}

static Grid evaluateL2Norm(const Operands &in, PoolingL2NormOp op) {
  const Grid &x = in.at(op.getInput());
  Window window = *op.getWindow(x.getShape());
  return generate(
      op, [&](const Index &output) { return getNorm(x, window, output); });
}

static Grid evaluateL2NormGradient(const Operands &in,
                                   PoolingL2NormGradientOp op) {
  const Grid &gradient = in.at(op.getGradient());
  const Grid &x = in.at(op.getInput());
  Window window = *op.getWindow(x.getShape());
  Grid result(op.getType());
  forEachIndex(gradient.getShape(), [&](const Index &output) {
    double norm = getNorm(x, window, output);
    if (norm != 0)
      forEachCell(x, window, output, [&](const Index &cell) {
        addTo(result, cell, gradient.at(output) * x.at(cell) / norm);
      });
  });
  return result;
}

void addPoolingEvaluators(EvaluatorTable &table) {
  table.add(evaluateMax);
  table.add(evaluateMaxGradient);
  table.add(evaluateAverage);
  table.add(evaluateAverageGradient);
  table.add(evaluateL2Norm);
  table.add(evaluateL2NormGradient);
}

} // namespace mps
