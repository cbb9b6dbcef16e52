#include "dialect/IR/FourierOps.h"
#include "dialect/Reference/Evaluators.h"

#include <numbers>

using namespace mlir;

namespace mps {

using Line = std::vector<Element::Complex>;

/// Bluestein's method pays from here on.
static constexpr size_t maxDirectLength = 64;

static Line transform(const Line &x, double turn);

/// With jk = (j^2 + k^2 - (k - j)^2) / 2, the sum is a convolution, which
/// transforms of a power of two can take.
static Line transformByChirps(const Line &x, double turn) {
  size_t n = x.size(), padded = std::bit_ceil(2 * n);
  Line chirp(n), a(padded), b(padded);
  for (size_t j = 0; j < n; ++j) {
    chirp[j] = std::polar(1.0, turn * static_cast<double>(j * j % (2 * n)) /
                                   static_cast<double>(2 * n));
    a[j] = x[j] * chirp[j];
    b[j] = b[(padded - j) % padded] = std::conj(chirp[j]);
  }
  a = transform(a, turn);
  std::ranges::transform(a, transform(b, turn), a.begin(), std::multiplies());
  a = transform(a, -turn);
  for (size_t k = 0; k < n; ++k)
    chirp[k] *= a[k] / static_cast<double>(padded);
  return chirp;
}

/// The sums over j of x[j] * exp(i * turn * j * k / n).
static Line transform(const Line &x, double turn) {
  size_t n = x.size();
  if (n > maxDirectLength && n % 2 == 1)
    return transformByChirps(x, turn);
  Line roots(n), result(n);
  for (size_t k = 0; k < n; ++k)
    roots[k] =
        std::polar(1.0, turn * static_cast<double>(k) / static_cast<double>(n));
  if (n <= maxDirectLength) {
    for (size_t k = 0; k < n; ++k)
      for (size_t j = 0; j < n; ++j)
        result[k] += x[j] * roots[j * k % n];
    return result;
  }
  std::array<Line, 2> halves;
  for (size_t j = 0; j < n; ++j)
    halves[j % 2].push_back(x[j]);
  Line even = transform(halves[0], turn), odd = transform(halves[1], turn);
  for (size_t k = 0; k < n; ++k)
    result[k] = even[k % (n / 2)] + roots[k] * odd[k % (n / 2)];
  return result;
}

static Grid evaluateTransform(const Operands &in, FastFourierTransformOp op) {
  Grid x =
      generate(op, [&](const Index &i) { return in.at(op.getInput()).at(i); });
  Shape axes = *getAxes(op, op.getAxes(), rankOf(op));
  for (int64_t axis : axes) {
    auto size = static_cast<double>(shapeOf(op)[axis]);
    double scale = op.getScalingMode() == FFTScalingMode::SIZE ? 1 / size
                   : op.getScalingMode() == FFTScalingMode::UNITARY
                       ? 1 / std::sqrt(size)
                       : 1;
    Shape lines(shapeOf(op));
    lines[axis] = 1;
    forEachIndex(lines, [&](const Index &start) {
      Line line;
      forEachAlong(shapeOf(op), axis, start,
                   [&](const Index &i) { line.push_back(x.at(i).complex()); });
      line = transform(line, (op.getInverse() ? 2 : -2) * std::numbers::pi);
      forEachAlong(shapeOf(op), axis, start,
                   [&](const Index &i) { x.set(i, line[i[axis]] * scale); });
    });
  }
  return x;
}

void addFourierEvaluators(EvaluatorTable &table) {
  table.add(evaluateTransform);
}

} // namespace mps
