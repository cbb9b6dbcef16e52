// Windows and Fourier transforms.

#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/Onnx/Node.h"

using namespace mlir;

namespace mps::onnx {

/// The sum of coefficients[k] * cos(2 pi k n / period).
static Term makeWindow(Node &node, ArrayRef<double> coefficients) {
  Term size = node.input(0).toIndex();
  Type type = node.getType("output_datatype", node.builder.getF32Type());
  Term steps = node.builder.range(size);
  steps = type.isF64() ? steps.cast(type) : steps.toF32();
  Term period =
      (node.getFlag("periodic", true) ? size : size - 1).castLike(steps);
  Term angle = steps * (2 * llvm::numbers::pi) / period;
  Term window = angle.constant(coefficients[0]);
  for (size_t k = 1; k < coefficients.size(); ++k)
    window = window + (angle * k).apply("cos") * coefficients[k];
  return window.cast(type);
}

/// The last axis holds a real number, or the two parts of a complex one.
static Term transform(Term x, int64_t axis, bool isInverse, bool isOneSided) {
  GraphBuilder &builder = x.getBuilder();
  int64_t partCount = x.staticExtent(-1);
  require(partCount == 1 || partCount == 2, "the last extent must be 1 or 2");
  Term signal = makeComplex(x.slice(-1, 0, 1),
                            partCount == 2 ? x.slice(-1, 1, 2) : x.constant(0));
  Term spectrum =
      signal.apply("fast_fourier_transform", builder.ints(axis),
                   {builder.flag("inverse", isInverse),
                    builder.choice<FFTScalingModeAttr>(
                        "scaling_mode", isInverse ? FFTScalingMode::SIZE
                                                  : FFTScalingMode::NONE)});
  Term y = concat(
      {spectrum.apply("real_part"), spectrum.apply("imaginary_part")}, -1);
  return isOneSided ? y.slice(axis, 0, x.dim(axis) / 2 + 1) : y;
}

/// The whole spectrum of a real signal of `length`, from its first half.
static Term mirrorSpectrum(Term half, int64_t axis, Term length) {
  require(half.staticExtent(-1) == 2, "needs a complex input");
  Term bins = half.getBuilder().range(length);
  Term whole = half.gather(minimum(bins, length - bins), axis);
  Term isMirrored = (bins * 2 > length).along(axis, whole);
  return select(isMirrored & (whole.positions(-1) == 1), -whole, whole);
}

static Term transformAlong(Node &node, int64_t axis) {
  Term x = node.input(0).widen();
  axis = x.normalize(axis);
  require(axis < x.rank() - 1, "cannot transform along the last axis");
  bool isInverse = node.getFlag("inverse"),
       isOneSided = node.getFlag("onesided");
  Term length = node.optional(1) ? node.input(1).toIndex().reshape(1) : Term();
  if (isInverse && isOneSided)
    return transform(
               mirrorSpectrum(x, axis, length ? length : (x.dim(axis) - 1) * 2),
               axis, isInverse, /*isOneSided=*/false)
        .slice(-1, 0, 1);
  if (length)
    x = x.pad(axis, 0, atLeast(length - x.dim(axis), 0)).slice(axis, 0, length);
  return transform(x, axis, isInverse, isOneSided);
}

/// Has a branch for each axis from `first` on that a run may name.
static Term transformAlong(Node &node, Term axis, int64_t first) {
  if (first >= node.input(0).rank() - 2)
    return transformAlong(node, first);
  return buildIf(node.builder, axis == Extent(first), [&](bool isThis) {
    return isThis ? transformAlong(node, first)
                  : transformAlong(node, axis, first + 1);
  })[0];
}

static Terms convertDFT(Node &node) {
  Term x = node.input(0), given = node.optional(2);
  int64_t axis = node.getInt("axis", node.opset < 20 ? 1 : -2);
  Shape known = given ? given.getIntegers().value_or(Shape()) : Shape{axis};
  if (known.size() == 1)
    return transformAlong(node, known[0]).castLike(x);
  given = wrapIndices(given.reshape({}), node.builder.ints(x.rank()));
  given = checkInRun(node.builder, given, (given >= 0) & (given < x.rank() - 1),
                     "the axis of a DFT is out of range");
  return transformAlong(node, given, 0).castLike(x);
}

static Terms convertMelWeightMatrix(Node &node) {
  GraphBuilder &builder = node.builder;
  auto read = [&](size_t index) {
    return node.input(index).reshape({}).cast(builder.getF64Type());
  };
  // The triangles' corners are evenly spaced in this, and then floored to bins.
  Term low = log1p(read(3) / 700), high = log1p(read(4) / 700);
  Term steps = builder.range(node.input(0).toIndex() + 2).castLike(low);
  Term corners = (expm1(low + steps * (high - low) / (read(0) + 2)) * 700 *
                  (read(1) + 1) / read(2))
                     .apply("floor");
  Term left = corners.slice(0, 0, -2), centre = corners.slice(0, 1, -1),
       right = corners.slice(0, 2, INT64_MAX);
  Term bins =
      builder.range(node.input(1).toIndex() / 2 + 1).castLike(low).unsqueeze(1);
  Term slope = select(bins < centre, (bins - left) / (centre - left),
                      (right - bins) / (right - centre));
  return select(bins == centre, slope.constant(1),
                select((bins > left) & (bins < right), slope, 0))
      .cast(node.getType("output_datatype", builder.getF32Type()));
}

static Terms convertSTFT(Node &node) {
  Term x = node.input(0).ofRank(2, 3).widen(), step = node.input(1).toIndex(),
       window = node.optional(2);
  // PyTorch leaves out the last axis of a real signal.
  if (x.rank() == 2)
    x = x.unsqueeze(2);
  Term length = node.optional(3) ? node.input(3).toIndex()
                                 : (window ? window.dim(0) : x.dim(1));
  Term frames = takeWindows(x, 1, length, step);
  if (window)
    frames = frames * window.widen().along(2, frames);
  return transform(frames, 2, /*isInverse=*/false,
                   node.getFlag("onesided", true))
      .castLike(node.input(0));
}

void addSignal(ConversionTable &table) {
  table["BlackmanWindow"] = [](Node &node) {
    return makeWindow(node, {0.42, -0.5, 0.08});
  };
  table["DFT"] = convertDFT;
  table["HammingWindow"] = [](Node &node) {
    if (node.opset < 29)
      return makeWindow(node, {25.0 / 46, -21.0 / 46});
    return makeWindow(
        node, {node.getFloat("alpha", 0.54F), -node.getFloat("beta", 0.46F)});
  };
  table["HannWindow"] = [](Node &node) {
    return makeWindow(node, {0.5, -0.5});
  };
  table["MelWeightMatrix"] = convertMelWeightMatrix;
  table["STFT"] = convertSTFT;
}

} // namespace mps::onnx
