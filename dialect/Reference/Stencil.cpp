#include "dialect/IR/StencilOps.h"
#include "dialect/Reference/Boundary.h"
#include "dialect/Reference/Evaluators.h"
#include "dialect/Reference/Windows.h"

using namespace mlir;

namespace mps {

static Element reduce(ArrayRef<double> products, ReductionMode mode) {
  auto fold = [&](Element initial, auto combine) {
    return std::accumulate(products.begin(), products.end(), initial, combine);
  };
  auto find = [&](Element best) -> int64_t {
    const double *first = llvm::find(products, best.real());
    return first == products.end() ? -1 : first - products.begin();
  };
  switch (mode) {
  case ReductionMode::MIN:
    return fold(HUGE_VAL, minimumNumber);
  case ReductionMode::MAX:
    return fold(-HUGE_VAL, maximumNumber);
  case ReductionMode::ARGUMENT_MIN:
    return find(fold(HUGE_VAL, minimumNumber));
  case ReductionMode::ARGUMENT_MAX:
    return find(fold(-HUGE_VAL, maximumNumber));
  case ReductionMode::PRODUCT:
    return fold(1.0, std::multiplies<Element>());
  case ReductionMode::SUM:
    break;
  }
  return fold(0.0, std::plus<Element>());
}

static Grid evaluateStencil(const Operands &in, StencilOp op) {
  const Grid &input = in.at(op.getInput());
  const Grid &weights = in.at(op.getWeights());
  Window window = *op.getWindow();
  return generate(op, [&](const Index &output) {
    std::vector<double> products;
    forEachTap(window, output, [&](const Index &tap, const Index &cell) {
      products.push_back(
          readBeyond(input, cell, op.getBoundaryMode(), op.getFill()) *
          weights.at(tap).real());
    });
    return reduce(products, op.getReductionMode());
  });
}

/// Visits each element of the columns that lies in the image, with its cell.
template <typename Op>
static void forEachColumnCell(
    Op op, const Grid &image,
    function_ref<void(const Index &element, const Index &cell)> visit) {
  Window window = *op.getWindow(image.getShape());
  int64_t channels = image.getShape()[op.isChannelsLast() ? 3 : 1];
  int64_t tapCount = window[0].kernelExtent * window[1].kernelExtent;
  Shape outputs =
      getOutputShape({image.getShape()[0], channels, 0, 0}, window).toNumbers();
  forEachIndex(outputs, [&](const Index &output) {
    int64_t n = output[0];
    int64_t c = output[1];
    int64_t column = output[2] * outputs[3] + output[3];
    forEachTap(window, output, [&](const Index &tap, const Index &at) {
      int64_t k = tap[0] * window[1].kernelExtent + tap[1];
      Index cell = op.isChannelsLast() ? Index{n, at[2], at[3], c} : at;
      if (image.contains(cell))
        visit(op.isChannelsLast() ? Index{n, column, k * channels + c}
                                  : Index{n, c * tapCount + k, column},
              cell);
    });
  });
}

static Grid evaluateImToCol(const Operands &in, ImToColOp op) {
  const Grid &image = in.at(op.getInput());
  Grid columns(op.getType());
  forEachColumnCell(op, image, [&](const Index &element, const Index &cell) {
    columns.set(element, image.at(cell));
  });
  return columns;
}

static Grid evaluateColToIm(const Operands &in, ColToImOp op) {
  const Grid &columns = in.at(op.getInput());
  Grid image(op.getType());
  forEachColumnCell(op, image, [&](const Index &element, const Index &cell) {
    image.set(cell, image.at(cell) + columns.at(element));
  });
  return image;
}

void addStencilEvaluators(EvaluatorTable &table) {
  table.add(evaluateStencil);
  table.add(evaluateImToCol);
  table.add(evaluateColToIm);
}

} // namespace mps
