#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

static Reducer readReducer(Node &node) {
  Term axes = node.inputOrInts(1, "axes");
  bool isNoop = node.getFlag("noop_with_empty_axes");
  if (!axes || axes.ofRank(0, 1).dims().getIntegers() == Shape{0})
    axes = node.builder.ints(axesBetween(0, isNoop ? 0 : node.input(0).rank()));
  else if (axes.rank() == 1)
    axes.staticExtent(0);
  return {axes, node.getFlag("keepdims", true)};
}

static constexpr std::pair<StringRef, Reducer::Formula> formulas[] = {
    {"ReduceL1", &Reducer::l1Norm},
    {"ReduceL2", &Reducer::l2Norm},
    {"ReduceLogSum", &Reducer::logSum},
    {"ReduceLogSumExp", &Reducer::logSumExp},
    {"ReduceSumSquare", &Reducer::sumOfSquares}};

static constexpr std::pair<StringRef, StringRef> plainReductions[] = {
    {"ReduceMax", "max"},
    {"ReduceMean", "mean"},
    {"ReduceMin", "min"},
    {"ReduceProd", "product"},
    {"ReduceSum", "sum"}};

static Term findExtreme(Node &node, StringRef mnemonic) {
  Term x = node.input(0);
  int64_t axis = x.normalize(node.getInt("axis", 0));
  bool isLast = node.getFlag("select_last_index");
  if (isLast)
    x = x.reverse(axis);
  Term index = x.reduce(mnemonic, axis).toIndex();
  // A NaN wins, as in NumPy.
  if (x.isFloat())
    index = select(x.apply("is_nan").reduce("reduction_or", axis),
                   x.apply("is_nan").reduce("reduction_argmax", axis).toIndex(),
                   index);
  if (isLast)
    index = x.dim(axis) - 1 - index;
  return node.getFlag("keepdims", true) ? index : index.squeeze(axis);
}

static Term accumulate(Node &node, StringRef mnemonic) {
  return node.input(0).apply(
      mnemonic, node.input(1),
      {node.builder.flag("exclusive", node.getFlag("exclusive")),
       node.builder.flag("reverse", node.getFlag("reverse"))});
}

/// Each pass doubles the span that every element covers.
static Terms convertLogCumSumExp(Node &node) {
  Term x = node.input(0).widen();
  int64_t axis = node.getInt("axis", 0), length = x.staticExtent(axis);
  for (int64_t span = 1; span < length; span *= 2) {
    Term earlier = x.slice(axis, 0, -span).pad(axis, span, 0, -infinity);
    Term high = maximum(x, earlier);
    x = select(high.apply("is_finite"),
               high + log1p((minimum(x, earlier) - high).apply("exponent")),
               high);
  }
  return x.castLike(node.input(0));
}

static Terms convertTopK(Node &node) {
  GraphBuilder &builder = node.builder;
  Term x = node.input(0);
  node.ignore("sorted");
  Term count = node.has("k") ? builder.ints(node.getInt("k")) : node.input(1);
  Terms results =
      builder.emit(node.getFlag("largest", true) ? "top_k" : "bottom_k",
                   {x, builder.ints(node.getInt("axis", -1)), count}, {},
                   {x.type(), getSi32(builder.getContext())});
  return {results[0], results[1].toIndex()};
}

static Term negativeLogLikelihood(Node &node, Term logProbabilities) {
  Term target = node.input(1).toIndex(), weights = node.optional(2);
  Term picked = logProbabilities.gatherAlong(target.unsqueeze(1), 1).squeeze(1);
  Term weight = weights ? weights.widen().gather(target, 0)
                        : picked.constant(1).broadcast(target.dims());
  Term loss = -picked * weight;
  if (node.has("ignore_index")) {
    Term counts = target != node.builder.ints(node.getInt("ignore_index"));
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
      return readReducer(node)(row.second, node.input(0));
    };
  for (auto row : formulas)
    table[row.first] = [row](Node &node) {
      return std::invoke(row.second, readReducer(node), node.input(0).widen())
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
  table["SoftmaxCrossEntropyLoss"] = [](Node &node) -> Terms {
    Term logProbabilities = logSoftmax(node.input(0).widen(), 1);
    return {negativeLogLikelihood(node, logProbabilities),
            logProbabilities.castLike(node.input(0))};
  };
  table["TopK"] = convertTopK;
}

} // namespace mps::onnx
