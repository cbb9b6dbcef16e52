// Ops that sample an image over boxes, or through a transform.

#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

/// `columns` and `rows` broadcast to [N, H, W].
static Term sampleAt(Term x, Term columns, Term rows, Term fill,
                     Attributes attributes) {
  Term shape = (columns + rows).dims();
  Term points = concat({columns.broadcast(shape).unsqueeze(3),
                        rows.broadcast(shape).unsqueeze(3)},
                       3);
  return x.apply("sample_grid", {points, fill}, attributes);
}

static Terms convertAffine(Call &call) {
  GraphBuilder &builder = call.builder;
  call.getChoice("sampling_mode", {"bilinear"});
  call.getChoice("padding_mode", {"constant"});
  call.getChoice("coordinates_mode", {"normalized_minus_one_to_one"});
  if (!call.getFlag("align_corners"))
    refuse("corners that are not aligned");
  Term x = call.input().ofRank(4).toF32();
  Term matrices =
      call.input("transform_matrix").toF32().broadcast({x.dim(0), 6});
  auto getLine = [&](StringRef name) {
    int64_t count = call.getCount(name);
    Term steps = builder.range(count).toF32();
    return count == 1 ? steps : steps * 2 / static_cast<double>(count - 1) - 1;
  };
  Term across = getLine("output_width"),
       down = getLine("output_height").unsqueeze(1);
  auto transform = [&](int64_t first) {
    auto get = [&](int64_t i) {
      return matrices.slice(1, first + i, first + i + 1).unsqueeze(2);
    };
    return get(0) * across + get(1) * down + get(2);
  };
  return sampleAt(x, transform(0), transform(3),
                  call.optionalLike("padding_value", x),
                  {builder.flag("normalize_coordinates", true),
                   builder.flag("align_corners", true)});
}

/// For each box, its `count` points along an axis whose last cell is `last`.
static Term placePoints(Term start, Term end, Term last, int64_t count,
                        StringRef sampling) {
  Term steps = start.getBuilder().range(count).toF32();
  auto total = static_cast<double>(count);
  if (sampling == "offset_corners")
    return minimum(start + (steps + 0.5) * atLeast(end - start, 1) / total,
                   last);
  if (sampling == "default") {
    Term reach = (end - start).apply("absolute");
    Term distances = minimum(steps * (reach + 1) / total, reach);
    return select(end < start, start - distances, start + distances);
  }
  Term shares = count > 1 ? steps / (total - 1)
                          : steps + (sampling == "align_corners" ? 0.5 : 0);
  // Rounding must not take a point past the ends, where the padding begins.
  return clip(start + (end - start) * shares, minimum(start, end),
              maximum(start, end));
}

/// Gives [N, C, h, w] for boxes [N, 4] and the index of each one's image.
static Term cropBoxes(Call &call, Term x, Term boxes, Term images) {
  GraphBuilder &builder = call.builder;
  // Apple's one published result for UNALIGN_CORNERS fits no definition.
  StringRef sampling =
      call.getChoice("sampling_mode", {"default", "strict_align_corners",
                                       "align_corners", "offset_corners"});
  StringRef layout =
      call.getChoice("box_coordinate_mode",
                     {"corners_height_first", "corners_width_first",
                      "center_size_height_first", "center_size_width_first"});
  boxes = boxes.toF32() * call.getNumber("spatial_scale", 1);
  int64_t height = call.getCount("target_height"),
          width = call.getCount("target_width");

  // Gives the points, brought into the image, and whether they lay in it.
  auto place = [&](int64_t axis, int64_t count) -> Terms {
    int64_t i = (axis == 2) == layout.ends_with("height_first") ? 0 : 1;
    Term first = boxes.slice(1, i, i + 1),
         second = boxes.slice(1, i + 2, i + 3);
    Term last = (x.dim(axis) - 1).toF32();
    Term scale =
        call.getFlag("normalized_coordinates") ? last : last.constant(1);
    bool hasCenters = layout.starts_with("center");
    Term points =
        placePoints((hasCenters ? first - second / 2 : first) * scale,
                    (hasCenters ? first + second / 2 : second) * scale, last,
                    count, sampling);
    return {clip(points, last.constant(0), last),
            (points >= 0) & (points <= last)};
  };
  Terms rows = place(2, height), columns = place(3, width);

  // The images are stacked into one, so that none is copied for each box.
  Term stack =
      x.moveAxis(0, 1).reshape({1, x.dim(1), x.dim(0) * x.dim(2), x.dim(3)});
  Term tops = (images.toIndex() * x.dim(2)).toF32().unsqueeze(1);
  Term y = sampleAt(stack,
                    columns[0]
                        .unsqueeze(1)
                        .broadcast({boxes.dim(0), height, width})
                        .reshape({1, -1, width}),
                    (rows[0] + tops).reshape({1, -1, 1}), {},
                    builder.flag("normalize_coordinates", false));
  y = y.reshape({x.dim(1), boxes.dim(0), height, width});
  return select(rows[1].unsqueeze(2) & columns[1].unsqueeze(1), y,
                call.getNumber("pad_value", 0))
      .moveAxis(0, 1);
}

static Terms convertCropResize(Call &call) {
  GraphBuilder &builder = call.builder;
  Term x = call.input().ofRank(4).toF32();
  if (call.has("boxes")) {
    Term boxes = call.input("boxes").ofRank(2);
    return cropBoxes(call, x, boxes,
                     call.has("box_indices")
                         ? call.input("box_indices").ofRank(1)
                         : builder.range(boxes.dim(0)));
  }
  Term regions = call.input("roi").ofRank(5).squeeze({1, 3, 4});
  if (regions.staticExtent(1) == 5)
    return cropBoxes(call, x, regions.slice(1, 1, 5),
                     regions.slice(1, 0, 1).squeeze(1))
        .unsqueeze(1);
  require(regions.extent(1) == 4, "a region has 4 or 5 numbers");
  Term pairs = builder.range(regions.dim(0) * x.dim(0));
  Term y =
      cropBoxes(call, x, regions.gather(pairs / x.dim(0), 0), pairs % x.dim(0));
  return y.reshape({regions.dim(0), x.dim(0), y.dims(1)});
}

void addRegions(ConversionTable &table) {
  table["affine"] = convertAffine;
  table["crop_resize"] = convertCropResize;
}

} // namespace mps::coreml
