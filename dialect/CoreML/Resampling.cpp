#include "dialect/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static StringRef getSamplingMode(Call &call) {
  return call.getChoice("sampling_mode",
                        {"default", "strict_align_corners", "align_corners",
                         "offset_corners", "unalign_corners"});
}

/// The scales and offsets of the two samplings that mps has no flag for.
static Tensor getScalesAndOffsets(Tensor from, Tensor to, StringRef sampling) {
  if (sampling == "offset_corners")
    return concat({to / atLeast(from - 1, 1), from * 0 - 0.5}, 0);
  // A single cell samples the middle.
  return concat({select(to > 1, (to - 1) / (from - 1), 1),
                 select(to <= 1, (1 - from) / 2, 0)},
                0);
}

/// `sizes` has an entry for each of the last axes.
static Tensor resize(Tensor x, Tensor sizes, ResizeMode mode,
                     StringRef sampling) {
  Emitter &emitter = x.getEmitter();
  int64_t kept = x.rank() - sizes.staticExtent(0);
  require(kept >= 0, "resizes more axes than there are");
  Tensor mapping;
  if (sampling == "offset_corners" || sampling == "align_corners")
    mapping = concat({concat({emitter.integers(Shape(kept, 1)),
                              emitter.integers(Shape(kept, 0))},
                             0)
                          .toF32()
                          .reshape({2, kept}),
                      getScalesAndOffsets(x.dims(kept).toF32(), sizes.toF32(),
                                          sampling)
                          .reshape({2, -1})},
                     1)
                  .reshape({-1});
  return x.apply(
      "resize", {emitter.list({x.dims(0, kept), sizes}), mapping},
      {emitter.choice<ResizeModeAttr>("mode", mode),
       emitter.choice<NearestRoundingModeAttr>(
           "nearest_rounding_mode",
           sampling == "default" ? NearestRoundingMode::FLOOR
                                 : NearestRoundingMode::ROUND_PREFER_CEIL),
       emitter.flag("center_result", sampling == "unalign_corners"),
       emitter.flag("align_corners", sampling == "strict_align_corners")});
}

static Tensor getTargetSizes(Call &call) {
  return call.emitter.integers({call.getCount("target_size_height"),
                                call.getCount("target_size_width")});
}

static Tensor getScaledSizes(Call &call) {
  Tensor x = call.input();
  SmallVector<Extent> sizes;
  for (auto [axis, name] :
       {std::pair(-2, "scale_factor_height"), {-1, "scale_factor_width"}}) {
    double scale = call.getNumber(name, 1);
    require(scale > 0 && scale < INT32_MAX, "a scale is out of range");
    // The product is in f64, as in coremltools, wherever the extent is static.
    if (scale == std::floor(scale))
      sizes.push_back(x.dim(axis) * scale);
    else if (x.extent(axis) != dynamic)
      sizes.push_back(
          static_cast<int64_t>(std::min(x.extent(axis) * scale, 0x1p62)));
    else
      sizes.push_back((x.dim(axis).toF32() * scale).toIndex());
  }
  return call.emitter.list(sizes);
}

static Results convertUpsampleBilinear(Call &call) {
  bool aligns = call.getFlag("align_corners", true),
       centres = call.getFlag("half_pixel_centers", !aligns);
  if (aligns && centres)
    refuse("both align_corners and half_pixel_centers");
  StringRef unaligned = centres ? "unalign_corners" : "default";
  return resize(call.input(), getScaledSizes(call), ResizeMode::BILINEAR,
                aligns ? "strict_align_corners" : unaligned);
}

static Results convertResize(Call &call) {
  Tensor x = call.input();
  int64_t count = call.getCount("resized_dims");
  Tensor sizes =
      call.input("shape").ofRank(1).toIndex().slice(0, -count, INT64_MAX);
  bool isLinear = call.getChoice("interpolation_mode",
                                 {"linear", "nearest_neighbor"}) == "linear";
  StringRef sampling = getSamplingMode(call);
  if (!isLinear && sampling != "default")
    refuse("nearest neighbours with the sampling mode '" + sampling + "'");
  // We guess that its nearest neighbours are those of resize_nearest_neighbor.
  return resize(x, select(sizes == 0, x.dims(-count), sizes),
                isLinear ? ResizeMode::BILINEAR : ResizeMode::NEAREST,
                isLinear ? sampling : "unalign_corners");
}

static Results convertResample(Call &call) {
  Emitter &emitter = call.emitter;
  Tensor x = call.input().widen(), points = call.input("coordinates").toF32();
  StringRef range = call.getChoice(
      "coordinates_mode", {"unnormalized", "normalized_minus_one_to_one",
                           "normalized_zero_to_one"});
  if (range == "normalized_zero_to_one")
    points = points * 2 - 1;
  auto padding =
      llvm::StringSwitch<PaddingMode>(
          call.getChoice("padding_mode",
                         {"constant", "border", "reflection", "symmetric"}))
          .Case("border", PaddingMode::CLAMP_TO_EDGE)
          .Case("reflection", PaddingMode::REFLECT)
          .Case("symmetric", PaddingMode::SYMMETRIC)
          .Default(PaddingMode::CONSTANT);
  bool isNearest =
      call.getChoice("sampling_mode", {"bilinear", "nearest"}) == "nearest";
  return x.apply(
      "sample_grid", {points, call.optionalLike("padding_value", x)},
      {emitter.flag("normalize_coordinates", range != "unnormalized"),
       emitter.flag("align_corners", call.getFlag("align_corners")),
       emitter.choice<PaddingModeAttr>("padding_mode", padding),
       emitter.choice<ResizeModeAttr>("sampling_mode",
                                      isNearest ? ResizeMode::NEAREST
                                                : ResizeMode::BILINEAR)});
}

void addResampling(ConversionTable &table) {
  table["resample"] = convertResample;
  table["resize"] = convertResize;
  table["resize_bilinear"] = [](Call &call) {
    return resize(call.input(), getTargetSizes(call), ResizeMode::BILINEAR,
                  getSamplingMode(call));
  };
  table["resize_nearest_neighbor"] = [](Call &call) {
    return resize(call.input(), getTargetSizes(call), ResizeMode::NEAREST,
                  "unalign_corners");
  };
  table["upsample_bilinear"] = convertUpsampleBilinear;
  table["upsample_nearest_neighbor"] = [](Call &call) {
    return resize(call.input(), getScaledSizes(call), ResizeMode::NEAREST,
                  "default");
  };
}

} // namespace mps::coreml
