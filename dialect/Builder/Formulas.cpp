#include "dialect/Builder/Formulas.h"

#include "dialect/Builder/Failure.h"

using namespace mlir;

namespace mps {

Term log1p(Term x) {
  // The quotient makes up for the rounding of the sum.
  Term sum = x + 1;
  return select((sum == 1) | (x == infinity), x,
                sum.apply("logarithm") * (x / (sum - 1)));
}

Term expm1OfNegative(Term x) {
  return (x * 0.5).apply("tanh") * (x.apply("exponent") + 1);
}

Term expm1(Term x) {
  // Near zero the subtraction would cancel.
  return select(x.apply("absolute") < 1, expm1OfNegative(x),
                x.apply("exponent") - 1);
}

Term softplus(Term x) {
  return x.apply("relu") + log1p((-x.apply("absolute")).apply("exponent"));
}

Term softsign(Term x) { return x / (x.apply("absolute") + 1); }

Term hardSigmoid(Term x, double alpha, double beta) {
  Term y = x * alpha + beta;
  return clip(y, y.constant(0), y.constant(1));
}

Term geluByTanh(Term x) {
  // (1 + tanh(u)) / 2 is sigmoid(2 u), which does not cancel.
  double twiceScale = std::sqrt(8 / llvm::numbers::pi);
  return x * ((x + x * x * x * 0.044715) * twiceScale).apply("sigmoid");
}

Term Reducer::operator()(StringRef kind, Term x) const {
  GraphBuilder &builder = x.getBuilder();
  SmallVector<NamedAttribute> attributes;
  if (keepsAxes)
    attributes.push_back(builder.flag("keep_dims"));
  if (x.isFloat() && (kind == "max" || kind == "min"))
    attributes.push_back(builder.flag("propagate_nans"));
  return x.apply(("reduction_" + kind).str(), axes, attributes);
}

Term Reducer::sumOfSquares(Term x) const { return (*this)("sum", x * x); }

Term Reducer::l1Norm(Term x) const {
  return (*this)("sum", x.apply("absolute"));
}

Term Reducer::l2Norm(Term x) const {
  return sumOfSquares(x).apply("square_root");
}

Term Reducer::logSum(Term x) const {
  return (*this)("sum", x).apply("logarithm");
}

Term Reducer::logSumExp(Term x) const {
  // Subtracting the largest term keeps the exponentials from overflowing.
  Term largest =
      x.apply("reduction_max", axes, x.getBuilder().flag("keep_dims"));
  Term shift = select(largest.apply("is_finite"), largest, 0);
  return logSum((x - shift).apply("exponent")) + (*this)("sum", shift);
}

Term normalizeLocally(Term x, int64_t size, int64_t before, double alpha,
                      double beta, double bias) {
  GraphBuilder &builder = x.getBuilder();
  Term window = builder.range(x.dim(1)).unsqueeze(1) + builder.range(size) -
                builder.ints(before);
  // A channel that is out of range reads 0.
  Term mean = (x * x).gather(window, 1).mean(2).squeeze(2);
  return x / (mean * alpha + bias).apply("power", x.constant(beta));
}

Term reinterpret(Term x, Type type) {
  GraphBuilder &builder = x.getBuilder();
  return builder.emit(
      "reinterpret_cast", x,
      builder.getNamedAttr("resultElementType", TypeAttr::get(type)), type)[0];
}

Term bitcast(Term x, Type type) {
  return x.type() == type ? x : reinterpret(x.unsqueeze(-1), type).squeeze(-1);
}

Term makeComplex(Term real, Term imaginary) {
  require(real.isFloat(), "needs a float operand");
  return real.getBuilder().emit("create_complex", {real, imaginary}, {},
                                ComplexType::get(real.type()))[0];
}

Term multiplyMatrices(Term lhs, Term rhs, bool transposeLhs,
                      bool transposeRhs) {
  if (lhs.isFloat() && lhs.rank() > 1 && rhs.rank() > 1)
    return matmul(lhs, rhs, transposeLhs, transposeRhs);
  if (transposeLhs && lhs.rank() > 1)
    lhs = lhs.moveAxis(-1, -2);
  if (transposeRhs && rhs.rank() > 1)
    rhs = rhs.moveAxis(-1, -2);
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

Terms splitEvenly(Term x, int64_t axis, int64_t count) {
  if (count <= 1)
    return Terms(count, x);
  // Only pieces whose sizes are listed may be empty.
  Extent whole = x.extents()[x.normalize(axis)];
  if (whole.isUnknown())
    refuseUnknown("a dynamic extent on axis " + Twine(axis));
  return x.split(axis, count,
                 x.getBuilder().ints(Extents(count, floorDiv(whole, count))));
}

Term spreadBlocks(Term blocks, const Extents &shape) {
  Extents single, repeated, result;
  for (auto [count, extent] : llvm::zip(blocks.extents(), shape)) {
    Extent copies = count == 1 ? Extent(1) : floorDiv(extent, count);
    single.append({count, 1});
    repeated.append({count, copies});
    result.push_back(count * copies);
  }
  if (blocks.extents() == result)
    return blocks;
  return blocks.reshape(single).broadcast(repeated).reshape(result);
}

Term crop(Term x, Term before, Term after) {
  GraphBuilder &builder = x.getBuilder();
  Term starts = atLeast(-before, 0);
  if (builder.ints({starts, atLeast(-after, 0)}).getIntegers() ==
      Shape(2 * x.rank(), 0))
    return x;
  return x.apply("strided_slice",
                 {starts, select(after < 0, after, builder.ints(INT64_MAX)),
                  builder.ints(Shape(x.rank(), 1))});
}

Term padWithConstant(Term x, Term before, Term after, Term fill) {
  return crop(x.apply("pad", {atLeast(before, 0), atLeast(after, 0), fill}),
              before, after);
}

Term takeWindows(Term x, int64_t axis, Term size, Term step) {
  GraphBuilder &builder = x.getBuilder();
  Term starts = builder.range((x.dim(axis) - size) / step + 1) * step;
  return x.gather(starts.unsqueeze(1) + builder.range(size), axis);
}

Term moveDepthBlocks(StringRef mnemonic, Term x, int64_t size,
                     bool isPixelShuffle) {
  GraphBuilder &builder = x.getBuilder();
  return x.ofRank(4).apply(mnemonic,
                           {builder.ints(3), builder.ints(2), builder.ints(1)},
                           {builder.integer("block_size", size),
                            builder.flag("pixel_shuffle", isPixelShuffle)});
}

Term findHot(Term indices, const IntList &depth, int64_t axis) {
  indices = indices.toIndex().unsqueeze(axis);
  return indices == indices.getBuilder().range(depth).along(axis, indices);
}

Term wrapIndices(Term indices, Term extents) {
  require(!indices.isFloat(), "needs integer indices");
  indices = indices.toIndex();
  if (extents.rank() == 1 && extents.extent(0) == 1)
    extents = extents.squeeze(0);
  return select(indices < 0, indices + extents, indices);
}

Term scatterKeepingNans(Scatter scatter, Term x, Term updates,
                        ScatterMode mode) {
  GraphBuilder &builder = x.getBuilder();
  Term result = scatter(x, updates, builder.mode(mode));
  if (!x.isFloat() || (mode != ScatterMode::max && mode != ScatterMode::min))
    return result;
  auto keepNans = [](Term values) {
    return select(values.apply("is_nan"), values, 0);
  };
  Term nans =
      scatter(keepNans(x), keepNans(updates), builder.mode(ScatterMode::add));
  return select(nans.apply("is_nan"), nans, result);
}

Term reverseSequences(Term x, Term lengths, int64_t timeAxis,
                      int64_t batchAxis) {
  Term time = x.positions(timeAxis),
       length = lengths.toIndex().along(batchAxis, x);
  return x.gatherAlong(
      select(time < length, length - 1 - time, time).broadcast({x.dims()}),
      timeAxis);
}

Term getCoordinates(Term x, Term indices, int64_t batchRank) {
  int64_t count = indices.staticExtent(-1);
  require(batchRank >= 0 && batchRank <= x.rank() - count,
          "has more coordinates than axes");
  return wrapIndices(indices, x.dims(batchRank, batchRank + count));
}

Term makeSequence(Term start, Term step, Term count) {
  return start +
         start.getBuilder().range(atLeast(count, 0)).castLike(step) * step;
}

Term makeRange(Term start, Term limit, Term step) {
  auto widen = [](Term x) { return x.isFloat() ? x.toFloat() : x.toIndex(); };
  start = widen(start);
  step = widen(step);
  Term span = widen(limit) - start;
  if (!start.isFloat())
    return makeSequence(start, step,
                        (span + select(step > 0, step - 1, step + 1)) / step);
  // A rounded quotient could lose the last element. The remainder is exact.
  Term rest = span % step;
  Term hasPartialStep = (rest != 0) & ((rest < 0) == (step < 0));
  return makeSequence(start, step,
                      ((span - rest) / step).apply("rint").toIndex() +
                          hasPartialStep.toIndex());
}

Term getIntersectionOverUnion(Term lowA, Term highA, Term lowB, Term highB) {
  auto getArea = [](Term sides) {
    return atLeast(sides, 0).reduce("reduction_product", -1).squeeze(-1);
  };
  Term shared = getArea(minimum(highA, highB) - maximum(lowA, lowB));
  return shared.apply("divide_no_nan",
                      getArea(highA - lowA) + getArea(highB - lowB) - shared);
}

} // namespace mps
