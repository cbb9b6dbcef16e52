#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

namespace {

/// The axes of a Reduce node.
struct Reducer {
  explicit Reducer(Node &node) : axes(node.inputOrInts(1, "axes")) {
    bool isNoop = node.getFlag("noop_with_empty_axes");
    if (!axes || axes.ofRank(0, 1).dims().getIntegers() == Shape{0})
      axes = node.emitter.integers(
          axesBetween(0, isNoop ? 0 : node.input(0).rank()));
    else if (axes.rank() == 1)
      axes.staticExtent(0);
    if (node.getFlag("keepdims", true))
      attributes.push_back(node.emitter.flag("keep_dims"));
  }

  Tensor operator()(StringRef mnemonic, Tensor x) const {
    SmallVector<NamedAttribute> all = attributes;
    if (x.isFloat() && (mnemonic.ends_with("max") || mnemonic.ends_with("min")))
      all.push_back(x.getEmitter().flag("propagate_nans"));
    return x.apply(("reduction_" + mnemonic).str(), axes, all);
  }

  Tensor axes;
  SmallVector<NamedAttribute> attributes;
};

} // namespace

static constexpr std::pair<StringRef, Tensor (*)(const Reducer &, Tensor)>
    formulas[] = {{"ReduceL1",
                   [](const Reducer &reduce, Tensor x) {
                     return reduce("sum", x.apply("absolute"));
                   }},
                  {"ReduceL2",
                   [](const Reducer &reduce, Tensor x) {
                     return reduce("sum", x * x).apply("square_root");
                   }},
                  {"ReduceLogSum",
                   [](const Reducer &reduce, Tensor x) {
                     return reduce("sum", x).apply("logarithm");
                   }},
                  {"ReduceLogSumExp",
                   [](const Reducer &reduce, Tensor x) {
                     return logSumExp(x, reduce.axes, reduce.attributes);
                   }},
                  {"ReduceSumSquare", [](const Reducer &reduce, Tensor x) {
                     return reduce("sum", x * x);
                   }}};

static constexpr std::pair<StringRef, StringRef> plainReductions[] = {
    {"ReduceMax", "max"},
    {"ReduceMean", "mean"},
    {"ReduceMin", "min"},
    {"ReduceProd", "product"},
    {"ReduceSum", "sum"}};

static Tensor findExtreme(Node &node, StringRef mnemonic) {
  Emitter &emitter = node.emitter;
  Tensor x = node.input(0);
  int64_t axis = x.normalize(node.getInt("axis", 0));
  bool isLast = node.getFlag("select_last_index");
  if (isLast)
    x = x.apply("reverse", emitter.integers(axis));
  auto findFirst = [&](StringRef name, Tensor values) {
    return emitter
        .emit(name, {values, emitter.integers(axis)}, emitter.flag("keep_dims"),
              getSi32(emitter.getContext()))[0]
        .toIndex();
  };
  Tensor index = findFirst(mnemonic, x);
  // A NaN wins, as in NumPy.
  if (x.isFloat())
    index = select(x.apply("is_nan").reduce("reduction_or", axis),
                   findFirst("reduction_argmax", x.apply("is_nan")), index);
  if (isLast)
    index = x.dim(axis) - 1 - index;
  return node.getFlag("keepdims", true) ? index : index.squeeze(axis);
}

static Tensor accumulate(Node &node, StringRef mnemonic) {
  return node.input(0).apply(
      mnemonic, node.input(1),
      {node.emitter.flag("exclusive", node.getFlag("exclusive")),
       node.emitter.flag("reverse", node.getFlag("reverse"))});
}

/// Each pass doubles the span that every element covers.
static Results convertLogCumSumExp(Node &node) {
  Tensor x = node.input(0).widen();
  int64_t axis = node.getInt("axis", 0), length = x.staticExtent(axis);
  for (int64_t span = 1; span < length; span *= 2) {
    Tensor earlier = x.slice(axis, 0, -span).pad(axis, span, 0, -infinity);
    Tensor high = maximum(x, earlier);
    x = select(high.apply("is_finite"),
               high + log1p((minimum(x, earlier) - high).apply("exponent")),
               high);
  }
  return x.castLike(node.input(0));
}

static Results convertTopK(Node &node) {
  Emitter &emitter = node.emitter;
  Tensor x = node.input(0);
  node.ignore("sorted");
  Tensor count =
      node.has("k") ? emitter.integers(node.getInt("k")) : node.input(1);
  Results results =
      emitter.emit(node.getFlag("largest", true) ? "top_k" : "bottom_k",
                   {x, emitter.integers(node.getInt("axis", -1)), count}, {},
                   {x.type(), getSi32(emitter.getContext())});
  return {results[0], results[1].toIndex()};
}

static Tensor negativeLogLikelihood(Node &node, Tensor logProbabilities) {
  Tensor target = node.input(1).toIndex(), weights = node.optional(2);
  Tensor picked = logProbabilities
                      .apply("gather_along_axis",
                             {target.unsqueeze(1), node.emitter.integers(1)})
                      .squeeze(1);
  Tensor weight = weights ? weights.widen().gather(target, 0)
                          : picked.constant(1).broadcast({target.dims()});
  Tensor loss = -picked * weight;
  if (node.has("ignore_index")) {
    Tensor counts =
        target != node.emitter.integers(node.getInt("ignore_index"));
    loss = select(counts, loss, 0);
    weight = select(counts, weight, 0);
  }
  StringRef reduction = node.getChoice("reduction", {"mean", "sum", "none"});
  if (reduction != "none")
    loss = loss.apply("reduction_sum");
  if (reduction == "mean")
    loss = loss / weight.apply("reduction_sum");
  return loss.castLike(node.input(0));
}

void addReductions(ConversionTable &table) {
  for (auto row : plainReductions)
    table[row.first] = [row](Node &node) {
      return Reducer(node)(row.second, node.input(0));
    };
  for (auto row : formulas)
    table[row.first] = [row](Node &node) {
      return row.second(Reducer(node), node.input(0).widen())
          .castLike(node.input(0));
    };
  table["ArgMax"] = [](Node &node) {
    return findExtreme(node, "reduction_argmax");
  };
  table["ArgMin"] = [](Node &node) {
    return findExtreme(node, "reduction_argmin");
  };
  table["CumProd"] = [](Node &node) {
    return accumulate(node, "cumulative_product");
  };
  table["CumSum"] = [](Node &node) {
    return accumulate(node, "cumulative_sum");
  };
  table["LogCumSumExp"] = convertLogCumSumExp;
  table["NegativeLogLikelihoodLoss"] = [](Node &node) {
    return negativeLogLikelihood(node, node.input(0).widen());
  };
  table["SoftmaxCrossEntropyLoss"] = [](Node &node) -> Results {
    Tensor logProbabilities = logSoftmax(node.input(0).widen(), 1);
    return {negativeLogLikelihood(node, logProbabilities),
            logProbabilities.castLike(node.input(0))};
  };
  table["TopK"] = convertTopK;
}

} // namespace mps::onnx
