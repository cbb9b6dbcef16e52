// Layers that rearrange elements.

#include "dialect/Import/CoreML/Network/Layer.h"

using namespace mlir;

namespace mps::coreml {

static Terms convertFlatten(Layer &layer) {
  Term x = layer.input().ofRank(3, maxRank);
  if (layer.proto.flatten().value() != 0)
    x = x.moveAxis(-3, -1);
  return x.reshape({x.dims(0, -3), x.dims(-3).product(), 1, 1});
}

/// The shape is [C, H, W], perhaps after a new length for the sequence.
static Terms convertImageReshape(Layer &layer) {
  const LayerProto::Flagged &proto = layer.proto.image_reshape();
  Term x = layer.input().ofRank(3, maxRank);
  Shape shape = toShape(proto.values());
  require(shape.size() == 3 || shape.size() == 4,
          "needs a shape of three or four axes");
  Term leading = x.dims(0, -3);
  if (shape.size() == 4) {
    leading = layer.builder.ints({shape[0], x.dims(1, -3)});
    shape.erase(shape.begin());
  }
  if (!proto.flag())
    return x.reshape({leading, shape});
  return x.moveAxis(-3, -1)
      .reshape({leading, shape[1], shape[2], shape[0]})
      .moveAxis(-1, -3);
}

/// The order leaves out the batch, which stays second.
static Terms convertPermute(Layer &layer) {
  Shape order = toShape(layer.proto.permute().values(), {0, 1, 2, 3});
  require(order.size() == 4, "needs an order of four axes");
  for (int64_t &axis : order) {
    require(axis >= 0 && axis < 4, "an axis is out of range");
    axis += axis > 0;
  }
  order.insert(order.begin() + 1, 1);
  return layer.input().ofRank(5).permute(order);
}

static Term concatenate(Layer &layer, int64_t axis, bool interleaves = false) {
  return layer.call("concat", {{"values", layer.tighten(layer.getInputs())},
                               {"axis", axis},
                               {"interleave", interleaves}});
}

/// The counts are for the last axes.
static Term repeat(Layer &layer, Term counts) {
  Term x = layer.input();
  int64_t missing = x.rank() - counts.ofRank(1).staticExtent(0);
  require(missing >= 0, "repeats more axes than there are");
  return layer.call(
      "tile",
      {{"x", x}, {"reps", layer.builder.ints({Shape(missing, 1), counts})}});
}

static Terms convertSqueeze(Layer &layer) {
  const LayerProto::Flagged &proto = layer.proto.squeeze();
  Term x = layer.cargo();
  Shape axes = toShape(proto.values());
  if (proto.flag())
    axes = llvm::filter_to_vector(axesBetween(0, x.rank()), [&](int64_t axis) {
      return x.staticExtent(axis) == 1;
    });
  return layer.call("squeeze", {{"x", x}, {"axes", axes}});
}

static Terms convertImageSlice(Layer &layer) {
  const LayerProto::ImageSlice &proto = layer.proto.image_slice();
  require(proto.axis() >= 0 && proto.axis() < 3 && proto.stride() > 0,
          "its axis or stride is out of range");
  return layer.cargo().slice(proto.axis() - 3, proto.begin(), proto.end(),
                             proto.stride());
}

/// The inputs after the first take the places of the parameters, in order.
static Term slice(Layer &layer, const LayerProto::Slice &proto) {
  Term x = layer.cargo();
  auto get = [&](size_t index, const auto &field, int64_t fallback) {
    if (layer.has(index))
      return layer.integers(index);
    // Apple's builder fills these in for five axes, whatever the rank.
    Shape numbers = toShape(field);
    numbers.resize(x.rank(), fallback);
    return layer.builder.ints(numbers);
  };
  return layer.call("slice_by_index",
                    {{"x", x},
                     {"begin", get(1, proto.begin(), 0)},
                     {"end", get(2, proto.end(), 0)},
                     {"stride", get(3, proto.strides(), 1)},
                     {"begin_mask", get(4, proto.begin_mask(), 0)},
                     {"end_mask", get(5, proto.end_mask(), 0)},
                     {"squeeze_mask", get(6, proto.squeeze_mask(), 0)}});
}

static Terms convertSliceBySize(Layer &layer) {
  const LayerProto::SliceBySize &proto = layer.proto.slice_by_size();
  require(proto.size() >= 0, "the size is negative");
  return layer.call(
      "gather",
      {{"x", layer.input()},
       {"axis", proto.axis()},
       {"indices", layer.integers(1) + layer.builder.range(proto.size())}});
}

static Terms convertConstantPadding(Layer &layer) {
  const LayerProto::ConstantPadding &proto = layer.proto.constant_padding();
  Term x = layer.input();
  Term amounts = layer.has(1) ? layer.integers(1)
                              : layer.builder.ints(toShape(proto.amounts()));
  if (proto.gives_sizes()) {
    Shape doubled = llvm::map_to_vector(axesBetween(0, 2 * x.rank()),
                                        [](int64_t i) { return i / 2; });
    amounts =
        atLeast(amounts - x.dims().gather(layer.builder.ints(doubled), 0), 0);
  }
  return layer.call(
      "pad", {{"x", x}, {"pad", amounts}, {"constant_val", proto.value()}});
}

static Terms convertReverse(Layer &layer) {
  Shape axes;
  for (auto [axis, isReversed] :
       llvm::enumerate(layer.proto.reverse().values()))
    if (isReversed != 0)
      axes.push_back(static_cast<int64_t>(axis));
  return layer.call("reverse", {{"x", layer.input()}, {"axes", axes}});
}

static Terms convertSplit(Layer &layer) {
  const LayerProto::Split &proto = layer.proto.split();
  Term sizes = layer.builder.ints(toShape(proto.sizes()));
  if (proto.sizes().empty()) {
    // As in np.array_split, the first parts take what is left over.
    Shape shares = axesBetween(0, layer.proto.outputs_size());
    std::ranges::reverse(shares);
    sizes = (layer.builder.ints(shares) + layer.cargo().dim(proto.axis())) /
            static_cast<double>(shares.size());
  }
  return layer.callAll(
      "split",
      {{"x", layer.cargo()}, {"axis", proto.axis()}, {"split_sizes", sizes}});
}

static Term reshape(Layer &layer, const IntList &shape) {
  return layer.call(
      "reshape", {{"x", layer.cargo()}, {"shape", layer.builder.ints(shape)}});
}

void addMovementLayers(LayerTable &table) {
  using enum LayerProto::KindCase;
  table[kBroadcast] = [](Layer &layer) {
    return layer.input().broadcast(toShape(layer.proto.broadcast().values()));
  };
  table[kBroadcastLike] = [](Layer &layer) {
    return layer.input().broadcast(layer.input(1).dims());
  };
  table[kConcat] = [](Layer &layer) {
    return concatenate(layer, layer.proto.concat().axis(),
                       layer.proto.concat().second() != 0);
  };
  table[kConstantPadding] = convertConstantPadding;
  table[kDynamicBroadcast] = [](Layer &layer) {
    return layer.input().broadcast(layer.integers(1));
  };
  table[kDynamicReshape] = [](Layer &layer) {
    return reshape(layer, layer.integers(1));
  };
  table[kDynamicSlice] = [](Layer &layer) {
    return slice(layer, layer.proto.dynamic_slice());
  };
  table[kExpandDims] = [](Layer &layer) {
    return layer.cargo().unsqueeze(toShape(layer.proto.expand_dims().values()));
  };
  table[kFlatten] = convertFlatten;
  table[kFlattenTo2D] = [](Layer &layer) {
    return layer.call(
        "flatten2d",
        {{"x", layer.input()}, {"axis", layer.proto.flatten_to_2d().axis()}});
  };
  table[kImageConcat] = [](Layer &layer) {
    return concatenate(layer,
                       layer.proto.image_concat().joins_steps() ? -5 : -3);
  };
  table[kImageReshape] = convertImageReshape;
  table[kImageSlice] = convertImageSlice;
  table[kImageSplit] = [](Layer &layer) {
    return layer.callAll("split", {{"x", layer.input()}, {"axis", -3}});
  };
  table[kPermute] = convertPermute;
  table[kReshape] = [](Layer &layer) {
    return reshape(layer, toShape(layer.proto.reshape().values()));
  };
  table[kReshapeInRank] = [](Layer &layer) {
    return reshape(layer, toShape(layer.proto.reshape_in_rank().values()));
  };
  table[kReshapeLike] = [](Layer &layer) {
    return layer.input().reshape(layer.input(1).dims());
  };
  table[kReverse] = convertReverse;
  table[kSequenceRepeat] = [](Layer &layer) {
    return repeat(
        layer,
        layer.builder.ints(
            {orDefault(layer.proto.sequence_repeat().value(), 1), 1, 1, 1, 1}));
  };
  table[kSlice] = [](Layer &layer) {
    return slice(layer, layer.proto.slice());
  };
  table[kSliceBySize] = convertSliceBySize;
  table[kSplit] = convertSplit;
  table[kSqueeze] = convertSqueeze;
  table[kStack] = [](Layer &layer) {
    return layer.call("stack", {{"values", layer.tighten(layer.getInputs())},
                                {"axis", layer.proto.stack().axis()}});
  };
  table[kTile] = [](Layer &layer) {
    return repeat(layer, layer.has(1) ? layer.integers(1)
                                      : layer.builder.ints(toShape(
                                            layer.proto.tile().values())));
  };
  table[kTranspose] = [](Layer &layer) {
    return layer.call("transpose",
                      {{"x", layer.input()},
                       {"perm", toShape(layer.proto.transpose().values())}});
  };
}

} // namespace mps::coreml
