// Ops that slide a window: convolutions and pooling.

#include "dialect/Import/CoreML/Call.h"
#include "dialect/Import/Windows.h"

using namespace mlir;

namespace mps::coreml {

static Sliding readSliding(Call &call) {
  size_t rank = getSpatialRank(call.input());
  Sliding sliding{call.getSizes("strides", rank, 1),
                  call.getSizes("dilations", rank, 1),
                  {},
                  {}};
  StringRef mode =
      call.getChoice("pad_type", {"valid", "custom", "same", "same_lower"});
  call.ignore("pad");
  Shape pads =
      mode == "custom" ? call.getSizes("pad", 2 * rank, 0) : Shape(2 * rank, 0);
  for (size_t i = 0; i < rank; ++i) {
    sliding.before.push_back(pads[2 * i]);
    sliding.after.push_back(pads[2 * i + 1]);
  }
  if (mode.starts_with("same"))
    sliding.style =
        mode == "same" ? PaddingStyle::TF_SAME : PaddingStyle::ONNX_SAME_LOWER;
  return sliding;
}

namespace {

/// What both kinds of convolution take.
struct Filtering {
  explicit Filtering(Call &call);

  /// Adds the bias, and gives the result the rank of the op's input.
  Term finish(Term sums) const {
    return addBias(isLine ? sums.squeeze(2) : sums, bias);
  }

  Term x, weights, bias;
  Sliding sliding;
  /// The one spatial axis has been given a second before it.
  bool isLine;
};

} // namespace

Filtering::Filtering(Call &call)
    : x(call.input()), weights(call.input("weight").ofRank(x.rank())),
      sliding(readSliding(call)), isLine(x.rank() == 3) {
  if (call.has("quantization_type")) {
    call.getChoice("quantization_type", {"linear"});
    call.ignore("nbits");
    if (call.has("bias"))
      refuse("a quantised bias, whose scale is not defined");
    auto getPerOutput = [&](StringRef name) {
      return call.input(name).toF32().reshape(-1).along(0, weights);
    };
    weights = weights.toF32() * getPerOutput("quant_scale") +
              getPerOutput("quant_bias");
  }
  // The kernels keep f16 weights only if their cast feeds the convolution
  // directly, so this comes first.
  if (isLine) {
    x = x.unsqueeze(2);
    weights = weights.unsqueeze(2);
    for (Shape *steps : {&sliding.strides, &sliding.dilations})
      steps->insert(steps->begin(), 1);
    for (Shape *margins : {&sliding.before, &sliding.after})
      margins->insert(margins->begin(), 0);
  }
  // The sums are not rounded before their bias is added.
  if (call.has("bias") || x.type() != weights.type()) {
    x = x.widen();
    weights = weights.widen();
  }
  bias = call.optionalLike("bias", x);
}

static Terms convertConv(Call &call) {
  Filtering op(call);
  return op.finish(
      convolveWindows(op.x, op.weights, op.sliding, call.getCount("groups")));
}

static Terms convertConvTranspose(Call &call) {
  Filtering op(call);
  Term size;
  if (call.has("output_shape")) {
    Shape shape = call.getSizes("output_shape", call.input().rank(), 0);
    if (op.isLine)
      shape.insert(shape.begin() + 2, 1);
    size = call.builder.ints(ArrayRef(shape).drop_front(2));
  }
  return op.finish(convolveTransposed(op.x, op.weights, op.sliding,
                                      call.getCount("groups"), size,
                                      Shape(getSpatialRank(op.x), 0)));
}

static Terms pool(Call &call, StringRef mnemonic, Attributes extra = {}) {
  Term x = call.input();
  require(call.has("kernel_sizes"), "'kernel_sizes' is missing");
  Sliding sliding = readSliding(call);
  Shape kernel = call.getSizes("kernel_sizes", getSpatialRank(x), 1);
  bool roundsUp =
      call.getFlag("ceil_mode") && sliding.style == PaddingStyle::EXPLICIT;
  Term y = poolWindows(mnemonic, x, sliding, kernel, roundsUp, extra).front();
  // Only on a padded axis is a last window that starts beyond the input
  // dropped.
  for (int64_t i = 0; roundsUp && i < std::ssize(kernel); ++i) {
    int64_t padding = sliding.before[i] + sliding.after[i];
    if (padding == 0)
      continue;
    Term lastStart = (y.dim(i + 2) - 1) * sliding.strides[i];
    int64_t margin = (padding + 1) / 2;
    Term end = maximum(x.dim(i + 2) + margin, lastStart);
    y = keepWindowsBefore(y, i, end, sliding);
  }
  return y;
}

void addConvolutions(ConversionTable &table) {
  table["avg_pool"] = [](Call &call) {
    return pool(
        call, "pooling_average",
        call.builder.flag("include_zero_padding",
                          !call.getFlag("exclude_padding_from_average")));
  };
  table["conv"] = convertConv;
  table["conv_quantized"] = convertConv;
  table["conv_transpose"] = convertConvTranspose;
  table["l2_pool"] = [](Call &call) { return pool(call, "pooling_l2_norm"); };
  table["max_pool"] = [](Call &call) { return pool(call, "pooling_max"); };
}

} // namespace mps::coreml
