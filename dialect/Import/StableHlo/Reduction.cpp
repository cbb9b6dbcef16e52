#include "dialect/Import/StableHlo/Formulas.h"

using namespace mlir;

namespace mps::stablehlo {

Terms combine(const Body &body, ArrayRef<Term> first, ArrayRef<Term> second) {
  Terms arguments(first);
  llvm::append_range(arguments, second);
  Terms results = body.map(arguments);
  require(results.size() == second.size(),
          "its body has the wrong number of results");
  for (auto [result, like] : llvm::zip(results, second))
    if (result.shape() != like.shape())
      result = result.broadcast({like.dims()});
  return results;
}

bool isIdentity(StringRef combiner, Term initial) {
  if (combiner != "add" && combiner != "multiply")
    return false;
  int identity = combiner == "add" ? 0 : 1;
  return initial.getIntegers() == Shape{identity} ||
         initial.getFloats() == SmallVector<double>(1, identity);
}

/// The kind of mps reduction that does the same. Empty if there is none.
static StringRef findReduction(StringRef combiner, Term x) {
  if (isBool(x))
    return llvm::StringSwitch<StringRef>(combiner)
        .Cases({"add", "maximum", "or"}, "or")
        .Cases({"and", "minimum", "multiply"}, "and")
        .Default("");
  if (combiner == "add" || combiner == "multiply")
    return combiner == "add" ? "sum" : "product";
  return combiner.ends_with("imum") && !isComplex(x) ? combiner.take_front(3)
                                                     : "";
}

/// Any body, by pairs of neighbours along the first axis.
static Terms reduceByHalves(const Body &body, Terms inputs) {
  auto slice = [&](int64_t begin, int64_t end, int64_t step) {
    return llvm::map_to_vector(
        inputs, [&](Term x) { return x.slice(0, begin, end, step); });
  };
  for (int64_t count = 0; (count = inputs[0].staticExtent(0)) > 1;) {
    int64_t even = count / 2 * 2;
    Terms halved = combine(body, slice(0, even, 2), slice(1, even, 2));
    if (even < count)
      for (auto [x, last] : llvm::zip(halved, slice(even, count, 1)))
        x = concat({x, last}, 0);
    inputs = halved;
  }
  return llvm::map_to_vector(inputs, [](Term x) { return x.squeeze(0); });
}

Terms reduceAxes(const Body &body, Terms inputs, Terms initial,
                 ArrayRef<int64_t> axes) {
  int64_t rank = inputs[0].rank();
  for (unsigned i : llvm::seq(inputs.size())) {
    inputs[i] = body.promote(inputs[i].ofRank(rank), i);
    initial[i] = body.promote(initial[i].ofRank(0), i);
  }
  Term x = inputs[0];
  StringRef combiner = body.getCombiner(), kind = findReduction(combiner, x);
  if (!kind.empty() && inputs.size() == 1) {
    Term y = Reducer{x.getBuilder().ints(axes), /*keepsAxes=*/false}(kind, x);
    return isIdentity(combiner, initial[0]) ? Terms(y)
                                            : combine(body, initial, y);
  }

  Shape others = getOtherAxes(rank, axes), sorted = getOtherAxes(rank, others);
  for (int64_t axis : axes)
    x.staticExtent(axis);
  for (Term &input : inputs)
    input = input.permute(joinAxes({sorted, others}))
                .reshape({countElements(x, axes), getExtents(x, others)});
  if (inputs[0].staticExtent(0) > 0)
    return combine(body, initial, reduceByHalves(body, inputs));
  return llvm::map_to_vector(initial, [&](Term start) {
    return start.broadcast(getExtents(x, others));
  });
}

static Terms convertReduce(Instruction &op) {
  size_t count = op.inputs().size() / 2;
  require(count > 0 && op.inputs().size() % 2 == 0,
          "needs an initial value for each input");
  return reduceAxes(op.getRegion(0), Terms(op.inputs().take_front(count)),
                    Terms(op.inputs(count)),
                    op.getAxes("dimensions", op.input(0).rank()));
}

namespace {

/// What the three forms of batch normalisation share.
struct Features {
  explicit Features(Instruction &op)
      : op(op), x(op.input(0).widen()),
        axis(checkAxes({op.getInt("feature_index")}, x.rank())[0]),
        others(getOtherAxes(x.rank(), axis)) {}

  Term read(size_t index) const {
    return op.input(index).widen().along(axis, x);
  }
  Term getInverseDeviation(Term variance) const {
    return (variance + op.getFloat("epsilon")).apply("reciprocal_square_root");
  }
  Term normalize(Term mean, Term variance) const {
    return (x - mean) * getInverseDeviation(variance) * read(1) + read(2);
  }

  Instruction &op;
  Term x;
  int64_t axis;
  Shape others;
};

} // namespace

static Terms convertBatchNormTraining(Instruction &op) {
  Features features(op);
  Term mean = features.x.mean(features.others),
       variance = (features.x - mean).apply("square").mean(features.others);
  return {features.normalize(mean, variance), mean.squeeze(features.others),
          variance.squeeze(features.others)};
}

static Terms convertBatchNormGradient(Instruction &op) {
  Features features(op);
  const Shape &others = features.others;
  Term inverse = features.getInverseDeviation(features.read(3)),
       standard = (features.x - features.read(2)) * inverse,
       gradient = op.input(4).widen(), weighted = gradient * standard;
  return {
      features.read(1) * inverse *
          (gradient - gradient.mean(others) - standard * weighted.mean(others)),
      weighted.sum(others).squeeze(others),
      gradient.sum(others).squeeze(others)};
}

void addReductions(RuleTable &table) {
  table["stablehlo.batch_norm_grad"] = {convertBatchNormGradient};
  table["stablehlo.batch_norm_inference"] = {[](Instruction &op) {
    Features features(op);
    return features.normalize(features.read(3), features.read(4));
  }};
  table["stablehlo.batch_norm_training"] = {convertBatchNormTraining};
  table["stablehlo.reduce"] = {convertReduce};
}

} // namespace mps::stablehlo
