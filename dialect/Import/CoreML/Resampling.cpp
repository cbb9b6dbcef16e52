#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static StringRef getSamplingMode(Call &call) {
  return call.getChoice("sampling_mode",
                        {"default", "strict_align_corners", "align_corners",
                         "offset_corners", "unalign_corners"});
}

/// The scales and offsets of the two samplings that mps has no flag for.
static Term getScalesAndOffsets(Term from, Term to, StringRef sampling) {
  if (sampling == "offset_corners")
    return concat({to / atLeast(from - 1, 1), from * 0 - 0.5}, 0);
  // A single cell samples the middle.
  return concat({select(to > 1, (to - 1) / (from - 1), 1),
                 select(to <= 1, (1 - from) / 2, 0)},
                0);
}

/// `sizes` has an entry for each of the last axes.
static Term resize(Term x, Term sizes, ResizeMode mode, StringRef sampling) {
  GraphBuilder &builder = x.getBuilder();
  int64_t kept = x.rank() - sizes.staticExtent(0);
  require(kept >= 0, "resizes more axes than there are");
  Term mapping;
  if (sampling == "offset_corners" || sampling == "align_corners")
    mapping = concat({builder.ints({Shape(kept, 1), Shape(kept, 0)})
                          .toF32()
                          .reshape({2, kept}),
                      getScalesAndOffsets(x.dims(kept).toF32(), sizes.toF32(),
                                          sampling)
                          .reshape({2, -1})},
                     1)
                  .reshape(-1);
  return x.apply(
      "resize", {builder.ints({x.dims(0, kept), sizes}), mapping},
      {builder.choice<ResizeModeAttr>("mode", mode),
       builder.choice<NearestRoundingModeAttr>(
           "nearest_rounding_mode",
           sampling == "default" ? NearestRoundingMode::FLOOR
                                 : NearestRoundingMode::ROUND_PREFER_CEIL),
       builder.flag("center_result", sampling == "unalign_corners"),
       builder.flag("align_corners", sampling == "strict_align_corners")});
}

static Term getTargetSizes(Call &call) {
  return call.builder.ints({call.getCount("target_size_height"),
                            call.getCount("target_size_width")});
}

static double getScale(Call &call, int64_t axis) {
  double scale = call.getNumber(
      axis == -2 ? "scale_factor_height" : "scale_factor_width", 1);
  require(scale > 0 && scale < INT32_MAX, "a scale is out of range");
  return scale;
}

namespace {

struct Fraction {
  double numerator, denominator;
};

} // namespace

/// The simplest fraction that rounds to `scale` in f32, which is most likely
/// the number that the model's author wrote: 0.7f is below 7 / 10.
static Fraction findFraction(double scale) {
  Fraction last{1, 0}, best{std::floor(scale), 1};
  for (double rest = scale - best.numerator;
       rest > 0 &&
       static_cast<float>(best.numerator / best.denominator) != scale;) {
    double term = std::floor(1 / rest);
    Fraction next{term * best.numerator + last.numerator,
                  term * best.denominator + last.denominator};
    if (next.denominator > INT32_MAX)
      break;
    last = std::exchange(best, next);
    rest = 1 / rest - term;
  }
  return best;
}

/// The floor of the extent times the scale. coremltools takes that product in
/// f32 or in f64, depending on NumPy's version, and may then declare one less.
static Term getScaledSize(Call &call, int64_t axis) {
  Term x = call.input();
  double scale = getScale(call, axis);
  TensorType type = call.getResultType();
  if (x.extent(axis) != dynamic && type.hasRank() &&
      type.getRank() == x.rank()) {
    int64_t declared = type.getDimSize(x.normalize(axis));
    double product = x.extent(axis) * scale;
    if (declared == std::floor(product) ||
        declared == std::floor(static_cast<float>(product)))
      return call.builder.ints(declared);
  }
  Fraction fraction = findFraction(scale);
  return x.dim(axis) * fraction.numerator / fraction.denominator;
}

static Term getScaledSizes(Call &call) {
  return call.builder.ints({getScaledSize(call, -2), getScaledSize(call, -1)});
}

/// The cells that PyTorch reads along an axis, by its own f32 arithmetic. Those
/// of Core ML are unknown.
static Term getNearestCells(Call &call, int64_t axis) {
  Term from = call.input().dim(axis), to = getScaledSize(call, axis);
  double scale = getScale(call, axis);
  Fraction fraction = findFraction(scale);
  double step = fraction.denominator / fraction.numerator;
  // Given a size, coremltools writes the scale (size + 1e-4) / extent.
  if (std::optional<Shape> size = to.getIntegers()) {
    auto extent = static_cast<double>(call.input().extent(axis));
    if (static_cast<float>((size->front() + 1e-4) / extent) == scale &&
        size->front() > 0)
      step = extent / size->front();
  }
  Term index = call.builder.range(to);
  Term cells = minimum((index.toF32() * step).toIndex(), from - 1);
  return select(to == from, index, select(to == from * 2, index / 2, cells));
}

static Terms convertUpsampleNearest(Call &call) {
  Term x = call.input();
  if (llvm::all_of(Shape{-2, -1}, [&](int64_t axis) {
        return std::fmod(getScale(call, axis), 1) == 0;
      }))
    return resize(x, getScaledSizes(call), ResizeMode::NEAREST, "default");
  return x.gather(getNearestCells(call, -2), -2)
      .gather(getNearestCells(call, -1), -1);
}

static Terms convertUpsampleBilinear(Call &call) {
  bool aligns = call.getFlag("align_corners", true),
       centres = call.getFlag("half_pixel_centers", !aligns);
  if (aligns && centres)
    refuse("both align_corners and half_pixel_centers");
  StringRef unaligned = centres ? "unalign_corners" : "default";
  return resize(call.input(), getScaledSizes(call), ResizeMode::BILINEAR,
                aligns ? "strict_align_corners" : unaligned);
}

static Terms convertResize(Call &call) {
  Term x = call.input();
  int64_t count = call.getCount("resized_dims");
  Term sizes =
      call.input("shape").ofRank(1).toIndex().slice(0, -count, INT64_MAX);
  bool isLinear = call.getChoice("interpolation_mode",
                                 {"linear", "nearest_neighbor"}) == "linear";
  StringRef sampling = getSamplingMode(call);
  if (isLinear && !x.isFloat())
    refuse("linear interpolation of integers");
  if (!isLinear && sampling != "default")
    refuse("nearest neighbours with the sampling mode '" + sampling + "'");
  // We guess that its nearest neighbours are those of resize_nearest_neighbor.
  return resize(x, select(sizes == 0, x.dims(-count), sizes),
                isLinear ? ResizeMode::BILINEAR : ResizeMode::NEAREST,
                isLinear ? sampling : "unalign_corners");
}

static Terms convertResample(Call &call) {
  GraphBuilder &builder = call.builder;
  Term x = call.input().widen(), points = call.input("coordinates").toF32();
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
      {builder.flag("normalize_coordinates", range != "unnormalized"),
       builder.flag("align_corners", call.getFlag("align_corners")),
       builder.choice<PaddingModeAttr>("padding_mode", padding),
       builder.choice<ResizeModeAttr>("sampling_mode",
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
  table["upsample_nearest_neighbor"] = convertUpsampleNearest;
}

} // namespace mps::coreml
