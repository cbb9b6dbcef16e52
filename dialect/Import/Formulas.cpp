#include "dialect/Import/Formulas.h"

using namespace mlir;

namespace mps::importer {

Tensor log1p(Tensor x) {
  // The quotient makes up for the rounding of the sum.
  Tensor sum = x + 1;
  return select((sum == 1) | (x == infinity), x,
                sum.apply("logarithm") * (x / (sum - 1)));
}

Tensor expm1OfNegative(Tensor x) {
  return (x * 0.5).apply("tanh") * (x.apply("exponent") + 1);
}

Tensor softplus(Tensor x) {
  return x.apply("relu") + log1p((-x.apply("absolute")).apply("exponent"));
}

Tensor clip(Tensor x, Tensor lowest, Tensor highest) {
  return minimum(maximum(x, lowest), highest);
}

Tensor hardSigmoid(Tensor x, double alpha, double beta) {
  Tensor y = x * alpha + beta;
  return clip(y, y.constant(0), y.constant(1));
}

Tensor geluByTanh(Tensor x) {
  // (1 + tanh(u)) / 2 is sigmoid(2 u), which does not cancel.
  double twiceScale = std::sqrt(8 / llvm::numbers::pi);
  return x * ((x + x * x * x * 0.044715) * twiceScale).apply("sigmoid");
}

Tensor logSumExp(Tensor x, Tensor axes, Attributes attributes) {
  // Subtracting the largest term keeps the exponentials from overflowing.
  Tensor largest =
      x.apply("reduction_max", axes, x.getEmitter().flag("keep_dims"));
  Tensor shift = select(largest.apply("is_finite"), largest, 0);
  return (x - shift)
             .apply("exponent")
             .apply("reduction_sum", axes, attributes)
             .apply("logarithm") +
         shift.apply("reduction_sum", axes, attributes);
}

Tensor normalizeLocally(Tensor x, int64_t size, int64_t before, double alpha,
                        double beta, double bias) {
  Emitter &emitter = x.getEmitter();
  Tensor window = emitter.range(x.dim(1)).unsqueeze(1) + emitter.range(size) -
                  emitter.integers(before);
  // A channel that is out of range reads 0.
  Tensor mean = (x * x).gather(window, 1).mean(2).squeeze(2);
  return x / (mean * alpha + bias).apply("power", x.constant(beta));
}

Tensor multiplyMatrices(Tensor lhs, Tensor rhs) {
  if (rhs.rank() == 1)
    return multiplyMatrices(lhs, rhs.unsqueeze(1)).squeeze(-1);
  if (lhs.rank() == 1)
    return multiplyMatrices(lhs.unsqueeze(0), rhs).squeeze(-2);
  if (lhs.isFloat())
    return matmul(lhs, rhs);
  // mps multiplies no integer matrices, and floats would not be exact.
  require(areCompatible(lhs.extent(-1), rhs.extent(-2)),
          "the inner extents differ");
  return (lhs.unsqueeze(-1) * rhs.unsqueeze(-3)).sum(-2).squeeze(-2);
}

Results splitAlong(Tensor x, int64_t axis, int64_t count, Tensor sizes) {
  Emitter &emitter = x.getEmitter();
  SmallVector<NamedAttribute> attributes;
  if (sizes)
    require(areCompatible(sizes.ofRank(1).extent(0), count),
            "needs a size for each output");
  else
    attributes.push_back(emitter.integer("num_splits", count));
  return emitter.emit("split", {x, emitter.integers(axis), sizes}, attributes,
                      SmallVector<Type>(count, x.type()));
}

Tensor gatherAlong(Tensor x, Tensor indices, int64_t axis) {
  return x.apply("gather_along_axis", {indices, x.getEmitter().integers(axis)});
}

Tensor reverseSequences(Tensor x, Tensor lengths, int64_t timeAxis,
                        int64_t batchAxis) {
  Tensor time = x.positions(timeAxis),
         length = lengths.toIndex().along(batchAxis, x);
  return gatherAlong(
      x, select(time < length, length - 1 - time, time).broadcast({x.dims()}),
      timeAxis);
}

Tensor getCoordinates(Tensor x, Tensor indices, int64_t batchRank) {
  int64_t count = indices.staticExtent(-1);
  require(batchRank >= 0 && batchRank <= x.rank() - count,
          "has more coordinates than axes");
  return wrapIndices(indices, x.dims(batchRank, batchRank + count));
}

Tensor makeSequence(Tensor start, Tensor step, Tensor count) {
  return start +
         start.getEmitter().range(atLeast(count, 0)).castLike(step) * step;
}

Tensor makeRange(Tensor start, Tensor limit, Tensor step) {
  auto widen = [](Tensor x) { return x.isFloat() ? x.toF32() : x.toIndex(); };
  start = widen(start);
  step = widen(step);
  Tensor span = widen(limit) - start;
  if (!start.isFloat())
    return makeSequence(start, step,
                        (span + select(step > 0, step - 1, step + 1)) / step);
  // A rounded quotient could lose the last element. The remainder is exact.
  Tensor rest = span % step;
  Tensor hasPartialStep = (rest != 0) & ((rest < 0) == (step < 0));
  return makeSequence(start, step,
                      ((span - rest) / step).apply("rint").toIndex() +
                          hasPartialStep.toIndex());
}

} // namespace mps::importer
