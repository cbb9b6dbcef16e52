// Windows and Fourier transforms.

#include "dialect/Import/Onnx/Node.h"

using namespace mlir;

namespace mps::onnx {

/// The sum of coefficients[k] * cos(2 pi k n / period).
static Term makeWindow(Node &node, ArrayRef<double> coefficients) {
  Term size = node.input(0).toIndex();
  Term period = (node.getFlag("periodic", true) ? size : size - 1).toF32();
  Term angle =
      node.builder.range(size).toF32() * (2 * llvm::numbers::pi) / period;
  Term window = angle.constant(coefficients[0]);
  for (size_t k = 1; k < coefficients.size(); ++k)
    window = window + (angle * k).apply("cos") * coefficients[k];
  return window.cast(node.getType("output_datatype", window.type()));
}

/// The last axis holds a real number, or the two parts of a complex one.
static Term transform(Term x, int64_t axis, bool isInverse, bool isOneSided) {
  GraphBuilder &builder = x.getBuilder();
  int64_t partCount = x.staticExtent(-1);
  require(partCount == 1 || partCount == 2, "the last extent must be 1 or 2");
  Type complex = ComplexType::get(x.type());
  Term real = x.slice(-1, 0, 1);
  Term signal =
      builder.emit("create_complex",
                   {real, partCount == 2 ? x.slice(-1, 1, 2) : x.constant(0)},
                   {}, complex)[0];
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

static Terms convertDFT(Node &node) {
  Term x = node.input(0).widen();
  int64_t axis = node.getInt("axis", node.opset < 20 ? 1 : -2);
  if (Term given = node.optional(2)) {
    std::optional<Shape> known = given.getIntegers();
    if (!known || known->size() != 1)
      refuse("an axis that is not a constant");
    axis = known->front();
  }
  axis = x.normalize(axis);
  require(axis < x.rank() - 1, "cannot transform along the last axis");
  bool isInverse = node.getFlag("inverse"),
       isOneSided = node.getFlag("onesided");
  if (isInverse && isOneSided)
    refuse("the inverse of a one-sided transform");
  if (Term length = node.optional(1))
    x = x.pad(axis, 0, atLeast(length.toIndex() - x.dim(axis), 0))
            .slice(axis, 0, length);
  return transform(x, axis, isInverse, isOneSided).castLike(node.input(0));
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
  table["STFT"] = convertSTFT;
}

} // namespace mps::onnx
