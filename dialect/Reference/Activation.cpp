#include "dialect/IR/ActivationOps.h"
#include "dialect/Reference/Evaluators.h"

#include <numbers>

using namespace mlir;

namespace mps {

static double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

static Grid softmax(const Grid &input, int64_t axis) {
  Grid result(input.getType());
  Shape rows(input.getShape());
  rows[axis] = 1;
  forEachIndex(rows, [&](const Index &row) {
    auto forEachInRow = [&](function_ref<void(const Index &)> visit) {
      forEachAlong(input.getShape(), axis, row, visit);
    };
    Element peak = -HUGE_VAL;
    forEachInRow([&](const Index &i) { peak = maximum(peak, input.at(i)); });
    auto weigh = [&](const Index &i) {
      return std::exp((input.at(i) - peak).real());
    };
    double total = 0;
    forEachInRow([&](const Index &i) { total += weigh(i); });
    forEachInRow([&](const Index &i) { result.set(i, weigh(i) / total); });
  });
  return result;
}

static Grid evaluateSoftmax(const Operands &in, SoftmaxOp op) {
  return softmax(in.at(op.getInput()), *getAxis(op, op.getAxis(), rankOf(op)));
}

static Grid evaluateSoftmaxGradient(const Operands &in, SoftmaxGradientOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  const Grid &gradient = in.at(op.getGradient());
  Grid y = softmax(in.at(op.getInput()), axis);
  return generate(op, [&](const Index &index) {
    Element expected = 0;
    forEachAlong(shapeOf(op), axis, index, [&](const Index &i) {
      expected = expected + gradient.at(i) * y.at(i);
    });
    return y.at(index) * (gradient.at(index) - expected);
  });
}

void addActivationEvaluators(EvaluatorTable &table) {
  using X = ArrayRef<Element>;
  table.addElementwise("relu", [](X x, Type) { return maximum(x[0], 0); });
  table.addElementwise("relu_gradient",
                       [](X x, Type) { return x[1] > 0 ? x[0] : 0; });
  table.addElementwise("leaky_relu",
                       [](X x, Type) { return x[0] > 0 ? x[0] : x[1] * x[0]; });
  table.addElementwise("leaky_relu_gradient",
                       [](X x, Type) { return x[1] > 0 ? x[0] : x[2] * x[0]; });
  table.addElementwise(
      "sigmoid", [](X x, Type) -> Element { return sigmoid(x[0].real()); });
  table.addElementwise("sigmoid_gradient", [](X x, Type) {
    return x[0] * sigmoid(x[1].real()) * sigmoid(-x[1].real());
  });
  table.addElementwise("swish",
                       [](X x, Type) { return x[0] * sigmoid(x[0].real()); });
  table.addElementwise("gelu", [](X x, Type) {
    return x[0] * std::erfc(-x[0].real() / std::numbers::sqrt2) / 2;
  });
  table.add(evaluateSoftmax);
  table.add(evaluateSoftmaxGradient);
}

} // namespace mps
