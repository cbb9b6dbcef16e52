// Ops that slide a window: convolutions and pooling.

#include "dialect/CoreML/Call.h"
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

/// Weights of another type than the input meet it in f32.
static Tensor getSamples(Call &call) {
  Tensor x = call.input();
  return x.type() == call.input("weight").type() ? x : x.widen();
}

static Results convertConv(Call &call) {
  Tensor x = getSamples(call);
  return addBias(convolveWindows(x, call.inputLike("weight", x),
                                 readSliding(call), call.getCount("groups")),
                 call.optionalLike("bias", x));
}

static Results convertConvTranspose(Call &call) {
  Tensor x = getSamples(call), size;
  if (call.has("output_shape"))
    size = call.emitter.integers(
        ArrayRef<int64_t>(call.getSizes("output_shape", x.rank(), 0))
            .take_back(getSpatialRank(x)));
  return addBias(convolveTransposed(x, call.inputLike("weight", x),
                                    readSliding(call), call.getCount("groups"),
                                    size, Shape(getSpatialRank(x), 0)),
                 call.optionalLike("bias", x));
}

static Results pool(Call &call, StringRef mnemonic, Attributes extra = {}) {
  Tensor x = call.input();
  require(call.has("kernel_sizes"), "'kernel_sizes' is missing");
  Sliding sliding = readSliding(call);
  return poolWindows(
      mnemonic, x, sliding, call.getSizes("kernel_sizes", getSpatialRank(x), 1),
      call.getFlag("ceil_mode") && sliding.style == PaddingStyle::EXPLICIT,
      extra);
}

void addConvolutions(ConversionTable &table) {
  table["avg_pool"] = [](Call &call) {
    return pool(
        call, "pooling_average",
        call.emitter.flag("include_zero_padding",
                          !call.getFlag("exclude_padding_from_average")));
  };
  table["conv"] = convertConv;
  table["conv_transpose"] = convertConvTranspose;
  table["l2_pool"] = [](Call &call) { return pool(call, "pooling_l2_norm"); };
  table["max_pool"] = [](Call &call) { return pool(call, "pooling_max"); };
}

} // namespace mps::coreml
