#include "dialect/IR/FourierOps.h"
#include "dialect/Reference/Evaluators.h"

#include <numbers>

using namespace mlir;

namespace mps {

/// The defining sum, along one axis after another.
static Grid evaluateTransform(const Operands &in, FastFourierTransformOp op) {
  Grid x =
      generate(op, [&](const Index &i) { return in.at(op.getInput()).at(i); });
  Shape axes = *getAxes(op, op.getAxes(), rankOf(op));
  for (int64_t axis : axes) {
    int64_t n = shapeOf(op)[axis];
    auto size = static_cast<double>(n);
    double scale = op.getScalingMode() == FFTScalingMode::SIZE ? 1 / size
                   : op.getScalingMode() == FFTScalingMode::UNITARY
                       ? 1 / std::sqrt(size)
                       : 1;
    double turn = (op.getInverse() ? 2 : -2) * std::numbers::pi;
    std::vector<Element::Complex> roots;
    for (int64_t k : llvm::seq(n))
      roots.push_back(std::polar(scale, turn * static_cast<double>(k) / size));

    int64_t pitch = llvm::product_of(shapeOf(op).drop_front(axis + 1));
    x = generate(op, [&](const Index &index) {
      int64_t k = index[axis];
      int64_t first = x.getOffset(index) - k * pitch;
      Element::Complex sum;
      for (int64_t j : llvm::seq(n))
        sum += x.atOffset(first + j * pitch).complex() * roots[j * k % n];
      return sum;
    });
  }
  return x;
}

void addFourierEvaluators(EvaluatorTable &table) {
  table.add(evaluateTransform);
}

} // namespace mps
