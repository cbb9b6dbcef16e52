#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

Term weighCubic(Term distance, double a) {
  Term near = ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  Term far = (((distance - 5) * distance + 8) * distance - 4) * a;
  return select(distance <= 1, near, select(distance < 2, far, 0));
}

namespace {

/// Resize, one axis at a time.
class Resizer {
public:
  explicit Resizer(Node &node, bool isLegacy);
  Term run();

private:
  void findSizes(Term givenScales, Term givenSizes, Term axes);
  bool keeps(int64_t axis) const;
  Term resizeDirectly() const;
  Term getPositions(int64_t axis) const;
  Term roundPositions(Term positions, int64_t axis) const;
  Term interpolate(Term x, int64_t axis, Term positions) const;

  GraphBuilder &builder;
  Term input;
  StringRef mode, transform = "asymmetric", rounding = "floor";
  bool isLegacy, antialiases, excludesOutside;
  float cubicCoefficient, extrapolation;
  /// An entry for each axis. The scales are a ratio, which keeps ties exact.
  Term sizes, numerators, denominators, regionStarts, regionEnds;
  std::optional<SmallVector<double>> constantScales;
  Shape resizedAxes;
};

} // namespace

Resizer::Resizer(Node &node, bool isLegacy)
    : builder(node.builder), input(node.input(0)),
      mode(node.getChoice("mode", {"nearest", "linear", "cubic"})),
      isLegacy(isLegacy), antialiases(node.getFlag("antialias")),
      excludesOutside(node.getFlag("exclude_outside")),
      cubicCoefficient(node.getFloat("cubic_coeff_a", -0.75F)),
      extrapolation(node.getFloat("extrapolation_value", 0)),
      resizedAxes(node.getInts("axes", axesBetween(0, input.rank()))) {
  if (mode != "nearest" && !input.isFloat())
    refuse("interpolation of integers");
  for (int64_t &axis : resizedAxes)
    axis = input.normalize(axis);
  Term axes = builder.ints(resizedAxes);
  if (isLegacy) {
    findSizes(node.has("scales") ? node.getTensor("scales") : node.input(1), {},
              axes);
    return;
  }

  transform =
      node.getChoice("coordinate_transformation_mode",
                     {"half_pixel", "half_pixel_symmetric",
                      "pytorch_half_pixel", "align_corners", "asymmetric",
                      "tf_half_pixel_for_nn", "tf_crop_and_resize"});
  rounding =
      node.getChoice("nearest_mode", {"round_prefer_floor", "round_prefer_ceil",
                                      "floor", "ceil"});
  Term one = builder.scalar(1, builder.getF32Type());
  if (transform == "tf_crop_and_resize") {
    Term region = node.input(1).reshape({2, -1});
    regionStarts =
        spreadOverAxes(region.at(0).squeeze(0), axes, one.constant(0), input);
    regionEnds = spreadOverAxes(region.at(1).squeeze(0), axes, one, input);
  }
  Term givenSizes = node.optional(3);
  if (givenSizes && givenSizes.extent(0) == 0)
    givenSizes = {};
  findSizes(givenSizes ? Term() : node.input(2), givenSizes, axes);

  StringRef policy = node.getChoice("keep_aspect_ratio_policy",
                                    {"stretch", "not_larger", "not_smaller"});
  if (policy == "stretch" || !givenSizes)
    return;
  Term scale =
      (numerators / denominators)
          .gather(axes, 0)
          .reduce(policy == "not_larger" ? "reduction_min" : "reduction_max",
                  0);
  numerators = spreadOverAxes(scale.broadcast(axes.dims()), axes, one, input);
  denominators = one.broadcast({input.rank()});
  sizes = (numerators * input.dims().toF32() + 0.5).toIndex();
}

void Resizer::findSizes(Term givenScales, Term givenSizes, Term axes) {
  if (givenSizes) {
    sizes = spreadOverAxes(givenSizes, axes, input.dims(), input);
    numerators = sizes.toF32();
    denominators = input.dims().toF32();
    return;
  }
  Term one = builder.scalar(1, builder.getF32Type());
  numerators = spreadOverAxes(givenScales, axes, one, input);
  denominators = one.broadcast({input.rank()});
  sizes = (numerators * input.dims().toF32()).toIndex();

  // Whole scales give sizes that fold.
  std::optional<SmallVector<double>> scales = givenScales.getFloats();
  if (!scales || scales->size() != resizedAxes.size())
    return;
  constantScales.emplace(input.rank(), 1);
  for (auto [axis, scale] : llvm::zip(resizedAxes, *scales)) {
    require(scale > 0 && scale < INT32_MAX, "a scale is out of range");
    (*constantScales)[axis] = scale;
  }
  IntList extents;
  for (auto [axis, scale] : llvm::enumerate(*constantScales))
    extents.append(scale == std::floor(scale) ? input.dim(axis) * scale
                                              : sizes.at(axis));
  sizes = builder.ints(extents);
}

bool Resizer::keeps(int64_t axis) const {
  if (!llvm::is_contained(resizedAxes, axis))
    return true;
  if (transform.starts_with("tf_"))
    return false;
  return constantScales
             ? (*constantScales)[axis] == 1
             : (sizes.at(axis) == input.dim(axis)).getIntegers() == Shape{1};
}

/// With mps.resize, or null where that would not be the same.
Term Resizer::resizeDirectly() const {
  bool hasWholeScales =
      constantScales && llvm::all_of(*constantScales, [](double scale) {
        return scale == std::floor(scale);
      });
  if (!hasWholeScales || mode == "cubic" || excludesOutside ||
      transform.starts_with("tf_"))
    return {};
  return input.apply(
      "resize", sizes,
      {builder.choice<ResizeModeAttr>("mode", mode == "nearest"
                                                  ? ResizeMode::NEAREST
                                                  : ResizeMode::BILINEAR),
       builder.choice<NearestRoundingModeAttr>(
           "nearest_rounding_mode",
           *symbolizeNearestRoundingMode(rounding.upper())),
       builder.flag("center_result", transform.contains("half_pixel")),
       builder.flag("align_corners", transform == "align_corners")});
}

Term Resizer::getPositions(int64_t axis) const {
  Term index = builder.range(sizes.at(axis)).toF32();
  Term extent = input.dim(axis).toF32(), size = sizes.at(axis).toF32();
  Term numerator = numerators.at(axis), denominator = denominators.at(axis);
  Term exactSize = extent * numerator / denominator;
  if (transform == "asymmetric")
    return index * denominator / numerator;
  if (transform == "align_corners")
    return (index * (extent - 1)).apply("divide_no_nan", size - 1);
  if (transform == "tf_crop_and_resize") {
    Term start = regionStarts.at(axis), span = regionEnds.at(axis) - start;
    return (start +
            span * select(exactSize != 1, index / (exactSize - 1), 0.5)) *
           (extent - 1);
  }
  Term centres = (index + 0.5) * denominator / numerator;
  if (transform == "tf_half_pixel_for_nn")
    return centres;
  if (transform == "half_pixel_symmetric")
    // Measured from the middle, which then falls on its cell exactly.
    return (index + 0.5 - size / 2) * denominator / numerator +
           (extent - 1) / 2;
  return transform == "half_pixel" ? centres - 0.5
                                   : select(size > 1, centres - 0.5, 0);
}

Term Resizer::roundPositions(Term positions, int64_t axis) const {
  // Opset 10 does not say, and this is what ONNX Runtime does.
  if (isLegacy)
    return select(numerators.at(axis) < 1, positions.apply("ceil"),
                  positions.apply("floor"));
  if (rounding == "round_prefer_floor")
    return (positions - 0.5).apply("ceil");
  if (rounding == "round_prefer_ceil")
    return (positions + 0.5).apply("floor");
  return positions.apply(rounding);
}

Term Resizer::interpolate(Term x, int64_t axis, Term positions) const {
  Term last = input.dim(axis).toF32() - 1;
  auto read = [&](Term cells) {
    return x.gather(clip(cells, last.constant(0), last).toIndex(), axis);
  };
  if (mode == "nearest")
    return read(roundPositions(positions, axis));

  // Antialiasing widens the kernel by as much as the axis shrinks.
  Term reach = builder.ints(mode == "cubic" ? 2 : 1),
       squeeze = last.constant(1);
  if (antialiases) {
    squeeze = minimum(numerators.at(axis) / denominators.at(axis), squeeze);
    reach = (reach.toF32() / squeeze).apply("ceil").toIndex();
  }
  positions = positions.unsqueeze(1);
  Term cells =
      positions.apply("floor") + (builder.range(reach * 2) + 1 - reach).toF32();
  Term distance = (cells - positions).apply("absolute") * squeeze;
  Term weights = mode == "cubic" ? weighCubic(distance, cubicCoefficient)
                                 : atLeast(1 - distance, 0);
  if (excludesOutside)
    weights = select((cells >= 0) & (cells <= last), weights, 0);
  if (excludesOutside || antialiases)
    weights = weights.apply("divide_no_nan", weights.sum(1));
  weights = weights.unsqueeze(axesBetween(2, x.rank() - axis + 1));
  return select(weights != 0, read(cells) * weights.castLike(x), 0)
      .sum(axis + 1)
      .squeeze(axis + 1);
}

Term Resizer::run() {
  if (Term direct = resizeDirectly())
    return direct;
  Term x = input.widen(), isInside;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (keeps(axis))
      continue;
    Term positions = getPositions(axis);
    x = interpolate(x, axis, positions);
    if (transform != "tf_crop_and_resize")
      continue;
    Term fits = ((positions >= 0) & (positions <= input.dim(axis).toF32() - 1))
                    .along(axis, x);
    isInside = isInside ? isInside & fits : fits;
  }
  return (isInside ? select(isInside, x, extrapolation) : x).castLike(input);
}

void addResampling(ConversionTable &table) {
  table["Resize"] = [](Node &node) {
    return Resizer(node, /*isLegacy=*/node.opset < 11).run();
  };
  table["Upsample"] = [](Node &node) {
    return Resizer(node, /*isLegacy=*/true).run();
  };
}

} // namespace mps::onnx
