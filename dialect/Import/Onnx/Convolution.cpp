// Ops that slide a window: convolutions and pooling.

#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

static StringRef getPaddingMode(Node &node) {
  return node.getChoice("auto_pad",
                        {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
}

Sliding readSliding(Node &node, size_t rank) {
  Shape pads = node.getSizes("pads", 2 * rank, 0);
  Sliding sliding{node.getSizes("strides", rank, 1),
                  node.getSizes("dilations", rank, 1),
                  Shape(pads.begin(), pads.begin() + rank),
                  Shape(pads.begin() + rank, pads.end())};
  StringRef mode = getPaddingMode(node);
  if (mode != "NOTSET")
    sliding.before = sliding.after = Shape(rank, 0);
  if (mode.starts_with("SAME"))
    sliding.style = mode == "SAME_UPPER" ? PaddingStyle::TF_SAME
                                         : PaddingStyle::ONNX_SAME_LOWER;
  return sliding;
}

Term convolve(Node &node, Term input, Term weights) {
  node.ignore("kernel_shape");
  return convolveWindows(input, weights,
                         readSliding(node, getSpatialRank(input)),
                         node.getCount("group", 1));
}

static Terms convertConvTranspose(Node &node) {
  GraphBuilder &builder = node.builder;
  auto [x, weights, bias] = readWidened(node);
  Term size;
  node.ignore("kernel_shape");
  int64_t rank = getSpatialRank(x);
  Sliding sliding = readSliding(node, rank);
  if (node.has("output_shape")) {
    size = builder.ints(node.getSizes("output_shape", rank, 0));
    if (sliding.style == PaddingStyle::EXPLICIT)
      sliding.style = PaddingStyle::ONNX_SAME_LOWER;
  }
  return addBias(convolveTransposed(x, weights, sliding,
                                    node.getCount("group", 1), size,
                                    node.getSizes("output_padding", rank, 0)),
                 bias)
      .castLike(node.input(0));
}

static Terms convertCausalConvWithState(Node &node) {
  Term x = node.input(0).ofRank(3), weights = node.input(1).ofRank(3);
  Sliding sliding = readSliding(node, 1);
  sliding.dilations = {node.getCount("dilation", 1)};
  Term history = (weights.dim(2) - 1) * sliding.dilations[0];
  Term samples =
      node.optional(3) ? concat({node.input(3), x}, 2) : x.pad(2, history, 0);
  Term y = x.widen();
  if (x.extent(2) != 0)
    y = convolveWindows(samples.widen(), weights.widen(), sliding,
                        weights.staticExtent(0));
  if (Term bias = node.optional(2))
    y = addBias(y, bias.widen());
  if (node.getChoice("activation", {"none", "silu", "swish"}) != "none")
    y = y.apply("swish");
  return {y.castLike(x), samples.slice(2, x.dim(2), INT64_MAX)};
}

/// With automatic padding the count of windows does not depend on the mode.
static bool roundsUp(Node &node) {
  return node.getFlag("ceil_mode") && getPaddingMode(node) == "NOTSET";
}

/// With `padsFirst`, the op sees the padding as zeros of its input.
static Terms pool(Node &node, StringRef mnemonic, Term x, Attributes extra = {},
                  TypeRange moreResults = {}, bool padsFirst = false) {
  int64_t rank = getSpatialRank(x);
  require(node.has("kernel_shape"), "needs a kernel_shape");
  const Sliding sliding = readSliding(node, rank);
  Sliding passed = sliding;
  Term padded = x;
  for (int64_t i = 0; padsFirst && i < rank; ++i)
    if (sliding.before[i] != 0 || sliding.after[i] != 0)
      padded = padded.pad(i + 2, std::exchange(passed.before[i], 0),
                          std::exchange(passed.after[i], 0));
  Terms results = poolWindows(mnemonic, padded, passed,
                              node.getSizes("kernel_shape", rank, 1),
                              roundsUp(node), extra, moreResults);
  // No window starts beyond the input.
  for (int64_t i = 0; roundsUp(node) && i < rank; ++i)
    for (Term &result : results)
      result = keepWindowsBefore(result, i, x.dim(i + 2) + sliding.before[i],
                                 sliding);
  return results;
}

Term averagePool(Node &node, Term input) {
  bool countsPadding = node.getFlag("count_include_pad");
  // ONNX's tests and ONNX Runtime disagree on the last window's divisor.
  if (countsPadding && node.getFlag("ceil_mode") &&
      llvm::any_of(node.getInts("dilations"),
                   [](int64_t rate) { return rate > 1; }))
    refuse("count_include_pad with both ceil_mode and dilations");
  // mps would count the cells past the padding too, and ONNX does not.
  bool padsFirst = countsPadding && roundsUp(node);
  return pool(
      node, "pooling_average", input,
      node.builder.flag("include_zero_padding", countsPadding && !padsFirst),
      {}, padsFirst)[0];
}

static Terms convertMaxPool(Node &node) {
  GraphBuilder &builder = node.builder;
  Term input = node.input(0);
  // The 8-bit integers, which are all that ONNX allows, are exact in f32.
  Term x = getBitWidth(input.type()) == 8 ? input.toF32() : input;
  bool isColumnMajor = node.getFlag("storage_order");
  if (!node.wants(1))
    return pool(node, "pooling_max", x)[0].castLike(input);

  int64_t rank = getSpatialRank(x);
  auto mode = PoolingIndicesMode(
      llvm::to_underlying(PoolingIndicesMode::GLOBAL_FLATTEN_1D) + rank - 1);
  Terms results =
      pool(node, "pooling_max", x,
           builder.choice<PoolingIndicesModeAttr>("indices_mode", mode),
           getSi32(builder.getContext()));
  Term index = results[1].toIndex();
  if (isColumnMajor) {
    Term rest = std::exchange(index, index.constant(0));
    for (int64_t axis = x.rank() - 1; axis >= 2; --axis) {
      index = index * x.dim(axis) + rest % x.dim(axis);
      rest = rest / x.dim(axis);
    }
  }
  Term plane = x.positions(0) * x.dim(1) + x.positions(1);
  return {results[0].castLike(input), plane * x.dims(2).product() + index};
}

/// Any p-norm, from a function that gives the 2-norm.
static Term takeNorm(Node &node, function_ref<Term(Term)> euclidean) {
  Term x = node.input(0).widen();
  double order = node.getCount("p", 2);
  Term norm =
      order == 2
          ? euclidean(x)
          : euclidean(x.apply("absolute").apply("power", x.constant(order / 2)))
                .apply("power", x.constant(2 / order));
  return norm.castLike(node.input(0));
}

void addConvolutions(ConversionTable &table) {
  table["AveragePool"] = [](Node &node) {
    return averagePool(node, node.input(0));
  };
  table["CausalConvWithState"] = convertCausalConvWithState;
  table["Conv"] = [](Node &node) {
    auto [x, weights, bias] = readWidened(node);
    return addBias(convolve(node, x, weights), bias).castLike(node.input(0));
  };
  table["ConvTranspose"] = convertConvTranspose;
  table["GlobalAveragePool"] = [](Node &node) {
    return node.input(0).mean(axesBetween(2, node.input(0).rank()));
  };
  table["GlobalLpPool"] = [](Node &node) {
    return takeNorm(node, [](Term x) {
      return (x * x).sum(axesBetween(2, x.rank())).apply("square_root");
    });
  };
  table["GlobalMaxPool"] = [](Node &node) {
    return node.input(0).reduce("reduction_max",
                                axesBetween(2, node.input(0).rank()));
  };
  table["LpPool"] = [](Node &node) {
    return takeNorm(
        node, [&](Term x) { return pool(node, "pooling_l2_norm", x)[0]; });
  };
  table["MaxPool"] = convertMaxPool;
}

} // namespace mps::onnx
