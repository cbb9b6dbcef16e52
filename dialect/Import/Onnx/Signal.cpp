// Windows and Fourier transforms.

#include "dialect/Import/Onnx/Node.h"

using namespace mlir;

namespace mps::onnx {

/// The sum of coefficients[k] * cos(2 pi k n / period).
static Tensor makeWindow(Node &node, ArrayRef<double> coefficients) {
  Tensor size = node.input(0).toIndex();
  Tensor period = (node.getFlag("periodic", true) ? size : size - 1).toF32();
  Tensor angle =
      node.emitter.range(size).toF32() * (2 * llvm::numbers::pi) / period;
  Tensor window = angle.constant(coefficients[0]);
  for (size_t k = 1; k < coefficients.size(); ++k)
    window = window + (angle * k).apply("cos") * coefficients[k];
  return window.cast(node.getType("output_datatype", window.type()));
}

/// The last axis holds a real number, or the two parts of a complex one.
static Tensor transform(Tensor x, int64_t axis, bool isInverse,
                        bool isOneSided) {
  Emitter &emitter = x.getEmitter();
  int64_t partCount = x.staticExtent(-1);
  require(partCount == 1 || partCount == 2, "the last extent must be 1 or 2");
  Type complex = ComplexType::get(x.type());
  Tensor real = x.slice(-1, 0, 1);
  Tensor signal =
      emitter.emit("create_complex",
                   {real, partCount == 2 ? x.slice(-1, 1, 2) : x.constant(0)},
                   {}, complex)[0];
  Tensor spectrum =
      signal.apply("fast_fourier_transform", emitter.integers(axis),
                   {emitter.flag("inverse", isInverse),
                    emitter.choice<FFTScalingModeAttr>(
                        "scaling_mode", isInverse ? FFTScalingMode::SIZE
                                                  : FFTScalingMode::NONE)});
  Tensor y = concat({emitter.emit("real_part", spectrum, {}, x.type())[0],
                     emitter.emit("imaginary_part", spectrum, {}, x.type())[0]},
                    -1);
  return isOneSided ? y.slice(axis, 0, x.dim(axis) / 2 + 1) : y;
}

static Results convertDFT(Node &node) {
  Tensor x = node.input(0).widen();
  int64_t axis = node.getInt("axis", node.opset < 20 ? 1 : -2);
  if (Tensor given = node.optional(2)) {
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
  if (Tensor length = node.optional(1))
    x = x.pad(axis, 0, atLeast(length.toIndex() - x.dim(axis), 0))
            .slice(axis, 0, length);
  return transform(x, axis, isInverse, isOneSided).castLike(node.input(0));
}

static Results convertSTFT(Node &node) {
  Emitter &emitter = node.emitter;
  Tensor x = node.input(0).ofRank(2, 3).widen(), step = node.input(1).toIndex(),
         window = node.optional(2);
  // PyTorch leaves out the last axis of a real signal.
  if (x.rank() == 2)
    x = x.unsqueeze(2);
  Tensor length = node.optional(3) ? node.input(3).toIndex()
                                   : (window ? window.dim(0) : x.dim(1));
  Tensor starts = emitter.range((x.dim(1) - length) / step + 1) * step;
  Tensor frames = x.gather(starts.unsqueeze(1) + emitter.range(length), 1);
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
