// Layers that work on the height and the width of images.

#include "dialect/Import/CoreML/Network/Layer.h"

using namespace mlir;

namespace mps::coreml {

/// Top, bottom, left and right.
static Shape getMargins(const LayerProto::Border &border) {
  Shape margins;
  for (const LayerProto::Edge &edge : border.edges())
    margins.append({edge.before(), edge.after()});
  require(margins.empty() || margins.size() == 4,
          "a border needs a height and a width");
  margins.resize(4);
  return margins;
}

/// `proto` is that of a convolution or a pooling.
static StringRef getPadType(const auto &proto) {
  return proto.has_same()
             ? nameCase(proto.same().value(), {"same", "same_lower"})
             : "custom";
}

static StringRef getPadType3D(const auto &proto) {
  return nameCase(proto.padding(), {"custom", "valid", "same"});
}

static Shape getMargins3D(const auto &proto) {
  return {proto.front(),  proto.back(), proto.top(),
          proto.bottom(), proto.left(), proto.right()};
}

/// Null if a transposed convolution has its natural size.
static Term getOutputShape(Layer &layer, const auto &proto) {
  if (!proto.is_transposed() || proto.output_size().empty())
    return {};
  return layer.builder.ints({0, 0, toShape(proto.output_size())});
}

static int64_t getGroupCount(const auto &proto) {
  require(proto.groups() >= 0, "the number of groups is out of range");
  return orDefault(proto.groups(), 1);
}

static Terms convertConvolution(Layer &layer) {
  const LayerProto::Convolution &proto = layer.proto.convolution();
  int64_t groups = getGroupCount(proto);
  bool isTransposed = proto.is_transposed();
  Shape shape = isTransposed ? Shape{proto.inputs(), proto.outputs() / groups}
                             : Shape{proto.outputs(), proto.inputs()};
  shape.append(toShape(proto.kernel(), {3, 3}));
  Term weights = layer.has(1)
                     ? layer.input(1)
                     : layer.read(proto.weights(), shape, isTransposed ? 1 : 0);
  return onImages(layer.input(), [&](Term x) {
    return layer.call(isTransposed ? "conv_transpose" : "conv",
                      {{"x", x},
                       {"weight", weights},
                       {"bias", layer.readIf(proto.adds_bias(), proto.bias(),
                                             proto.outputs())},
                       {"strides", toShape(proto.strides(), {1, 1})},
                       {"dilations", toShape(proto.dilations(), {1, 1})},
                       {"groups", groups},
                       {"pad_type", getPadType(proto)},
                       {"pad", getMargins(proto.valid().border())},
                       {"output_shape", getOutputShape(layer, proto)}});
  });
}

static Terms convertConvolution3D(Layer &layer) {
  const LayerProto::Convolution3D &proto = layer.proto.convolution_3d();
  int64_t groups = getGroupCount(proto);
  bool isTransposed = proto.is_transposed();
  // The schema has the outputs first when transposed too, but Apple's builder
  // does not.
  Shape shape = isTransposed ? Shape{proto.inputs(), proto.outputs() / groups}
                             : Shape{proto.outputs(), proto.inputs() / groups};
  shape.append({proto.depth(), proto.height(), proto.width()});
  return layer.call(
      isTransposed ? "conv_transpose" : "conv",
      {{"x", layer.input()},
       {"weight", layer.read(proto.weights(), shape, isTransposed ? 1 : 0)},
       {"bias", layer.readIf(proto.adds_bias(), proto.bias(), proto.outputs())},
       {"strides", Shape{proto.depth_stride(), proto.height_stride(),
                         proto.width_stride()}},
       {"dilations", Shape{proto.depth_dilation(), proto.height_dilation(),
                           proto.width_dilation()}},
       {"groups", groups},
       {"pad_type", getPadType3D(proto)},
       {"pad", getMargins3D(proto)},
       {"output_shape", getOutputShape(layer, proto)}});
}

static StringRef getPoolingOp(int64_t type) {
  return nameCase(type, {"max_pool", "avg_pool", "l2_pool"});
}

static Term poolAll(Layer &layer, int64_t type, int64_t axisCount) {
  return layer.call(
      nameCase(type, {"reduce_max", "reduce_mean", "reduce_l2_norm"}),
      {{"x", layer.input()},
       {"axes", axesBetween(-axisCount, 0)},
       {"keep_dims", true}});
}

static Terms convertPooling(Layer &layer) {
  const LayerProto::Pooling &proto = layer.proto.pooling();
  if (proto.is_global())
    return poolAll(layer, proto.type(), 2);
  Shape margins = getMargins(proto.valid().border());
  if (const auto &amounts = proto.last_pixel().amounts(); amounts.size() == 2)
    margins = {amounts[0], amounts[0], amounts[1], amounts[1]};
  return onImages(layer.input(), [&](Term x) {
    return layer.call(
        getPoolingOp(proto.type()),
        {{"x", x},
         {"kernel_sizes", toShape(proto.kernel(), {3, 3})},
         {"strides", toShape(proto.strides(), {1, 1})},
         {"pad_type", getPadType(proto)},
         {"pad", margins},
         {"ceil_mode", proto.has_last_pixel()},
         {"exclude_padding_from_average", proto.excludes_padding()}});
  });
}

static Terms convertPooling3D(Layer &layer) {
  const LayerProto::Pooling3D &proto = layer.proto.pooling_3d();
  return layer.call(
      getPoolingOp(proto.type()),
      {{"x", layer.input()},
       {"kernel_sizes", Shape{proto.depth(), proto.height(), proto.width()}},
       {"strides", Shape{proto.depth_stride(), proto.height_stride(),
                         proto.width_stride()}},
       {"pad_type", getPadType3D(proto)},
       {"pad", getMargins3D(proto)},
       {"exclude_padding_from_average", proto.excludes_padding()}});
}

static Terms convertCrop(Layer &layer) {
  const LayerProto::Margins &proto = layer.proto.crop();
  Term x = layer.input();
  if (!layer.has(1)) {
    Shape margins = getMargins(proto.border());
    return layer.call("crop", {{"x", x},
                               {"crop_height", Shape{margins[0], margins[1]}},
                               {"crop_width", Shape{margins[2], margins[3]}}});
  }
  require(proto.offsets_size() == 2, "needs two offsets");
  for (int64_t axis : {-2, -1}) {
    Term start = layer.builder.ints(proto.offsets(static_cast<int>(axis) + 2));
    x = x.slice(axis, start, start + layer.input(1).dim(axis));
  }
  return x;
}

static Terms convertPadding(Layer &layer) {
  const LayerProto::Padding &proto = layer.proto.padding();
  StringRef mode = proto.has_reflection() ? "reflect" : "constant";
  return layer.call("pad",
                    {{"x", layer.input()},
                     {"pad", getMargins(proto.border())},
                     {"mode", proto.has_replication() ? "replicate" : mode},
                     {"constant_val", proto.constant().value()}});
}

static Terms convertUpsample(Layer &layer) {
  const LayerProto::Upsample &proto = layer.proto.upsample();
  SmallVector<double> scales(proto.fractions().begin(),
                             proto.fractions().end());
  if (scales.empty())
    scales = llvm::to_vector_of<double>(toShape(proto.factors(), {1, 1}));
  require(scales.size() == 2, "needs two factors");
  StringRef sampling =
      nameCase(proto.sampling(), {"default", "corners", "centers"});
  return layer.call(proto.is_linear() ? "upsample_bilinear"
                                      : "upsample_nearest_neighbor",
                    {{"x", layer.input()},
                     {"scale_factor_height", scales[0]},
                     {"scale_factor_width", scales[1]},
                     {"align_corners", sampling == "corners"},
                     {"half_pixel_centers", sampling == "centers"}});
}

static StringRef getSampling(const LayerProto::Integer &mode) {
  return nameCase(mode.value(), {"strict_align_corners", "align_corners",
                                 "default", "offset_corners"});
}

static Shape getTargetSize(const auto &proto) {
  Shape size = toShape(proto.size(), {1, 1});
  require(size.size() == 2, "needs a height and a width");
  return size;
}

static Terms convertResize(Layer &layer) {
  const LayerProto::Resize &proto = layer.proto.resize();
  Shape size = getTargetSize(proto);
  return layer.call("resize_bilinear",
                    {{"x", layer.input()},
                     {"target_size_height", size[0]},
                     {"target_size_width", size[1]},
                     {"sampling_mode", getSampling(proto.sampling())}});
}

static Terms convertCropResize(Layer &layer) {
  const LayerProto::CropResize &proto = layer.proto.crop_resize();
  Shape size = getTargetSize(proto);
  return layer.call(
      "crop_resize",
      {{"x", layer.input().squeeze(0)},
       {"roi", layer.input(1)},
       {"target_height", size[0]},
       {"target_width", size[1]},
       {"normalized_coordinates", proto.is_normalized()},
       {"spatial_scale", orDefault(proto.scale(), 1)},
       {"sampling_mode", getSampling(proto.sampling())},
       {"box_coordinate_mode",
        nameCase(proto.box_mode().value(),
                 {"corners_height_first", "corners_width_first",
                  "center_size_height_first", "center_size_width_first"})}});
}

static Terms convertReorganize(Layer &layer) {
  const LayerProto::Reorganize &proto = layer.proto.reorganize();
  return onImages(layer.input(), [&](Term x) {
    return layer.call(
        nameCase(proto.type(),
                 {"space_to_depth", "depth_to_space", "pixel_shuffle"}),
        {{"x", x},
         {"block_size", proto.size()},
         {"upscale_factor", proto.size()}});
  });
}

void addSpatialLayers(LayerTable &table) {
  using enum LayerProto::KindCase;
  table[kConvolution] = convertConvolution;
  table[kConvolution3D] = convertConvolution3D;
  table[kCrop] = convertCrop;
  table[kCropResize] = convertCropResize;
  table[kGlobalPooling3D] = [](Layer &layer) {
    return poolAll(layer, layer.proto.global_pooling_3d().value(), 3);
  };
  table[kPadding] = convertPadding;
  table[kPooling] = convertPooling;
  table[kPooling3D] = convertPooling3D;
  table[kReorganize] = convertReorganize;
  table[kResize] = convertResize;
  table[kUpsample] = convertUpsample;
}

} // namespace mps::coreml
