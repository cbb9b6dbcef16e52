// Ops that slide a window: convolutions and pooling.

#include "dialect/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

namespace {

/// How a window moves, with an entry for each spatial axis.
struct Sliding {
  Sliding(Node &node, size_t rank)
      : strides(node.getSizes("strides", rank, 1)),
        dilations(node.getSizes("dilations", rank, 1)) {
    Shape pads = node.getSizes("pads", 2 * rank, 0);
    before.assign(pads.begin(), pads.begin() + rank);
    after.assign(pads.begin() + rank, pads.end());
    StringRef mode = node.getChoice(
        "auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
    if (mode != "NOTSET")
      before = after = Shape(rank, 0);
    if (mode.starts_with("SAME"))
      style = mode == "SAME_UPPER" ? PaddingStyle::TF_SAME
                                   : PaddingStyle::ONNX_SAME_LOWER;
  }

  /// For an op whose lists have `count` entries, of which ours are the last.
  SmallVector<NamedAttribute> getAttributes(Emitter &emitter,
                                            int64_t count) const;

  Shape strides, dilations, before, after;
  PaddingStyle style = PaddingStyle::EXPLICIT;
};

} // namespace

static NamedAttribute getList(Emitter &emitter, StringRef name,
                              ArrayRef<int64_t> shape, Shape values,
                              int64_t filler) {
  auto type = RankedTensorType::get(
      shape, emitter.getIntegerType(64, /*isSigned=*/false));
  values.insert(values.begin(), type.getNumElements() - values.size(), filler);
  return emitter.getNamedAttr(
      name, DenseElementsAttr::get(type, ArrayRef(SmallVector<uint64_t>(
                                             values.begin(), values.end()))));
}

SmallVector<NamedAttribute> Sliding::getAttributes(Emitter &emitter,
                                                   int64_t count) const {
  Shape padding;
  for (auto [first, second] : llvm::zip(before, after))
    padding.append({first, second});
  return {getList(emitter, "strides", count, strides, 1),
          getList(emitter, "dilation_rates", count, dilations, 1),
          getList(emitter, "explicit_padding", {count, 2}, padding, 0),
          emitter.choice<PaddingStyleAttr>("padding_style", style)};
}

static int64_t getSpatialRank(Tensor x) {
  if (x.ofRank(3, maxRank).rank() > 5)
    refuse("more than three spatial axes");
  return x.rank() - 2;
}

/// Gives one spatial axis a second before it, as mps has no 1D convolution.
/// With `resultShape`, this is the transposed convolution.
static Tensor emitConvolution(Tensor x, Tensor weights, const Sliding &sliding,
                              int64_t groups, Tensor resultShape = {}) {
  Emitter &emitter = x.getEmitter();
  if (weights.ofRank(x.rank()).rank() == 3)
    return emitConvolution(
               x.unsqueeze(2), weights.unsqueeze(2), sliding, groups,
               resultShape ? emitter.list({resultShape.slice(0, 0, 2), 1,
                                           resultShape.at(2)})
                           : Tensor())
        .squeeze(2);
  bool is3D = x.rank() == 5;
  SmallVector<NamedAttribute> attributes =
      sliding.getAttributes(emitter, x.rank());
  using Layout = TensorDataLayout;
  attributes.append(
      {emitter.integer("groups", groups),
       emitter.choice<TensorDataLayoutAttr>("data_layout", is3D ? Layout::NCDHW
                                                                : Layout::NCHW),
       emitter.choice<TensorDataLayoutAttr>(
           "weights_layout", is3D ? Layout::OIDHW : Layout::OIHW)});
  std::string mnemonic = is3D ? "conv_3d" : "conv_2d";
  return x.apply(resultShape ? mnemonic + "_data_gradient" : mnemonic,
                 {weights, resultShape}, attributes);
}

static Tensor addBias(Tensor y, Tensor bias) {
  return bias ? y + bias.along(1, y) : y;
}

Tensor convolve(Node &node, Tensor input, Tensor weights) {
  node.ignore("kernel_shape");
  return emitConvolution(input, weights, Sliding(node, getSpatialRank(input)),
                         node.getCount("group", 1));
}

/// Computes every cell that the kernel reaches, and then trims the border.
static Results convertConvTranspose(Node &node) {
  Emitter &emitter = node.emitter;
  Tensor x = node.input(0), weights = node.input(1).ofRank(x.rank());
  node.ignore("kernel_shape");
  int64_t rank = getSpatialRank(x), groups = node.getCount("group", 1);
  Sliding sliding(node, rank), unpadded = sliding;
  unpadded.style = PaddingStyle::EXPLICIT;
  unpadded.before = unpadded.after = Shape(rank, 0);
  Tensor strides = emitter.integers(sliding.strides);
  Tensor full = (x.dims(2) - 1) * strides +
                (weights.dims(2) - 1) * emitter.integers(sliding.dilations) + 1;
  Tensor y =
      emitConvolution(x, weights, unpadded, groups,
                      emitter.list({x.dim(0), weights.dim(1) * groups, full}));

  Tensor extended =
      full + emitter.integers(node.getSizes("output_padding", rank, 0));
  Tensor start = emitter.integers(sliding.before);
  Tensor size = extended - start - emitter.integers(sliding.after);
  if (node.has("output_shape") || sliding.style != PaddingStyle::EXPLICIT) {
    size = node.has("output_shape")
               ? emitter.integers(node.getSizes("output_shape", rank, 0))
               : x.dims(2) * strides;
    Tensor excess = atLeast(extended - size, 0);
    start = sliding.style == PaddingStyle::TF_SAME ? excess / 2
                                                   : excess - excess / 2;
  }
  Tensor end = start + size, missing = atLeast(end - full, 0);
  for (int64_t i = 0; i < rank; ++i) {
    if (missing.at(i).getIntegers() != Shape{0})
      y = y.pad(i + 2, 0, missing.at(i));
    y = y.slice(i + 2, start.at(i), end.at(i));
  }
  return addBias(y, node.optional(2));
}

static Results convertCausalConvWithState(Node &node) {
  Tensor x = node.input(0).ofRank(3), weights = node.input(1).ofRank(3);
  Sliding sliding(node, 1);
  sliding.dilations = {node.getCount("dilation", 1)};
  Tensor history = (weights.dim(2) - 1) * sliding.dilations[0];
  Tensor samples =
      node.optional(3) ? concat({node.input(3), x}, 2) : x.pad(2, history, 0);
  Tensor y = x.widen();
  if (x.extent(2) != 0)
    y = emitConvolution(samples.widen(), weights.widen(), sliding,
                        weights.staticExtent(0));
  if (Tensor bias = node.optional(2))
    y = addBias(y, bias.widen());
  if (node.getChoice("activation", {"none", "silu", "swish"}) != "none")
    y = y.apply("swish");
  return {y.castLike(x), samples.slice(2, x.dim(2), INT64_MAX)};
}

static Results pool(Node &node, StringRef mnemonic, Tensor x,
                    Attributes extra = {}, TypeRange moreResults = {}) {
  Emitter &emitter = node.emitter;
  int64_t rank = getSpatialRank(x);
  Sliding sliding(node, rank);
  require(node.has("kernel_shape"), "needs a kernel_shape");
  // With automatic padding the count of windows does not depend on the mode.
  bool roundsUp =
      node.getFlag("ceil_mode") &&
      (!node.has("auto_pad") || node.getString("auto_pad") == "NOTSET");
  int64_t count = std::min<int64_t>(x.rank(), 4);
  SmallVector<NamedAttribute> attributes =
      sliding.getAttributes(emitter, count);
  attributes.append({getList(emitter, "window_sizes", count,
                             node.getSizes("kernel_shape", rank, 1), 1),
                     emitter.flag("ceil_mode", roundsUp)});
  llvm::append_range(attributes, extra);
  SmallVector<Type> types = {x.type()};
  llvm::append_range(types, moreResults);
  Results results = emitter.emit(mnemonic, x, attributes, types);
  // ONNX drops a last window that starts beyond the input.
  for (int64_t i = 0; roundsUp && i < rank; ++i)
    for (Tensor &result : results)
      result = result.slice(
          i + 2, 0,
          (x.dim(i + 2) + (sliding.before[i] + sliding.strides[i] - 1)) /
              sliding.strides[i]);
  return results;
}

static Results convertAveragePool(Node &node) {
  bool countsPadding = node.getFlag("count_include_pad");
  // ONNX's tests and ONNX Runtime disagree on the last window's divisor.
  if (countsPadding && node.getFlag("ceil_mode") &&
      llvm::any_of(node.getInts("dilations"),
                   [](int64_t rate) { return rate > 1; }))
    refuse("count_include_pad with both ceil_mode and dilations");
  return pool(node, "pooling_average", node.input(0),
              node.emitter.flag("include_zero_padding", countsPadding));
}

static Results convertMaxPool(Node &node) {
  Emitter &emitter = node.emitter;
  Tensor input = node.input(0);
  // The 8-bit integers, which are all that ONNX allows, are exact in f32.
  Tensor x = getBitWidth(input.type()) == 8 ? input.toF32() : input;
  bool isColumnMajor = node.getFlag("storage_order");
  if (!node.wants(1))
    return pool(node, "pooling_max", x)[0].castLike(input);

  int64_t rank = getSpatialRank(x);
  auto mode = PoolingIndicesMode(
      llvm::to_underlying(PoolingIndicesMode::GLOBAL_FLATTEN_1D) + rank - 1);
  Results results =
      pool(node, "pooling_max", x,
           emitter.choice<PoolingIndicesModeAttr>("indices_mode", mode),
           getSi32(emitter.getContext()));
  Tensor index = results[1].toIndex();
  if (isColumnMajor) {
    Tensor rest = std::exchange(index, index.constant(0));
    for (int64_t axis = x.rank() - 1; axis >= 2; --axis) {
      index = index * x.dim(axis) + rest % x.dim(axis);
      rest = rest / x.dim(axis);
    }
  }
  Tensor plane = x.positions(0) * x.dim(1) + x.positions(1);
  return {results[0].castLike(input), plane * x.dims(2).product() + index};
}

/// Any p-norm, from a function that gives the 2-norm.
static Tensor takeNorm(Node &node, function_ref<Tensor(Tensor)> euclidean) {
  Tensor x = node.input(0).widen();
  double order = node.getCount("p", 2);
  Tensor norm =
      order == 2
          ? euclidean(x)
          : euclidean(x.apply("absolute").apply("power", x.constant(order / 2)))
                .apply("power", x.constant(2 / order));
  return norm.castLike(node.input(0));
}

void addConvolutions(ConversionTable &table) {
  table["AveragePool"] = convertAveragePool;
  table["CausalConvWithState"] = convertCausalConvWithState;
  table["Conv"] = [](Node &node) {
    return addBias(convolve(node, node.input(0), node.input(1)),
                   node.optional(2));
  };
  table["ConvTranspose"] = convertConvTranspose;
  table["GlobalAveragePool"] = [](Node &node) {
    return node.input(0).mean(axesBetween(2, node.input(0).rank()));
  };
  table["GlobalLpPool"] = [](Node &node) {
    return takeNorm(node, [](Tensor x) {
      return (x * x).sum(axesBetween(2, x.rank())).apply("square_root");
    });
  };
  table["GlobalMaxPool"] = [](Node &node) {
    return node.input(0).reduce("reduction_max",
                                axesBetween(2, node.input(0).rank()));
  };
  table["LpPool"] = [](Node &node) {
    return takeNorm(
        node, [&](Tensor x) { return pool(node, "pooling_l2_norm", x)[0]; });
  };
  table["MaxPool"] = convertMaxPool;
}

} // namespace mps::onnx
