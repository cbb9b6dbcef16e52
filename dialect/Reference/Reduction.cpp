#include "dialect/IR/ReductionOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

using Row = ArrayRef<Element>;

/// Gives `summarize` the elements behind each one of the result, and their
/// position in the input.
static Grid reduce(const Operands &in, Operation *op, Value axesOperand,
                   function_ref<Element(Row, const Index &)> summarize) {
  const Grid &input = in.at(op->getOperand(0));
  Shape axes = *getReducedAxes(op, axesOperand, input.getType().getRank());
  Shape kept(input.getShape());
  for (int64_t axis : axes)
    kept[axis] = 1;
  Grid result = Grid(op->getResult(0).getType()).reshape(kept);
  // Where the elements of a row lie, from its first.
  std::vector<int64_t> offsets;
  if (result.size() > 0)
    forEachAlong(
        input.getShape(), axes, Index(kept.size(), 0),
        [&](const Index &i) { offsets.push_back(input.getOffset(i)); });
  shareTasks(result.size(), 10 * std::ssize(offsets),
             [&](int64_t begin, int64_t end) {
               std::vector<Element> row(offsets.size(), 0);
               for (int64_t place = begin; place < end; ++place) {
                 Index index = getIndexAt(kept, place);
                 int64_t start = input.getOffset(index);
                 for (auto [element, offset] : llvm::zip(row, offsets))
                   element = input.atOffset(start + offset);
                 result.setAtOffset(place, summarize(row, index));
               }
             });
  return result.reshape(shapeOf(op->getResult(0)));
}

template <typename Op, typename Combine>
static Grid fold(const Operands &in, Op op, Element start, Combine combine) {
  return reduce(in, op, op.getAxes(), [&](Row row, const Index &) {
    return std::accumulate(row.begin(), row.end(), start.to(elementTypeOf(op)),
                           combine);
  });
}

static Grid evaluateSum(const Operands &in, ReductionSumOp op) {
  return fold(in, op, 0, std::plus());
}

static Grid evaluateProduct(const Operands &in, ReductionProductOp op) {
  return fold(in, op, 1, std::multiplies());
}

/// An infinity saturates to an integer type's limit.
static Element getLowest(Type type) {
  return type.isInteger(1) ? 0 : Element(-HUGE_VAL).to(type);
}

static Grid evaluateMax(const Operands &in, ReductionMaxOp op) {
  return fold(in, op, getLowest(elementTypeOf(op)),
              op.getPropagateNans() ? maximum : maximumNumber);
}

static Grid evaluateMin(const Operands &in, ReductionMinOp op) {
  return fold(in, op, HUGE_VAL,
              op.getPropagateNans() ? minimum : minimumNumber);
}

static Grid evaluateAnd(const Operands &in, ReductionAndOp op) {
  return fold(in, op, 1,
              [](Element x, Element y) { return x.isTrue() && y.isTrue(); });
}

static Grid evaluateOr(const Operands &in, ReductionOrOp op) {
  return fold(in, op, 0,
              [](Element x, Element y) { return x.isTrue() || y.isTrue(); });
}

static Element getMean(Row row, Type type) {
  if (!isa<IntegerType>(type))
    return std::accumulate(row.begin(), row.end(), Element(0.0)) /
           std::ssize(row);
  __int128 sum = 0;
  for (Element x : row)
    sum += type.isSignedInteger() ? __int128{x.index()} : __int128{x.getBits()};
  return static_cast<uint64_t>(row.empty() ? 0 : sum / std::ssize(row));
}

static Grid evaluateMean(const Operands &in, ReductionMeanOp op) {
  return reduce(in, op, op.getAxes(), [&](Row row, const Index &) {
    return getMean(row, elementTypeOf(op));
  });
}

static Grid evaluateVariance(const Operands &in, ReductionVarianceOp op) {
  return reduce(in, op, op.getAxes(), [&](Row row, const Index &index) {
    Element mean = op.getMean() ? in.at(op.getMean()).at(index)
                                : getMean(row, elementTypeOf(op));
    Element sum = 0.0;
    for (Element x : row)
      sum = sum + (x - mean) * (x - mean);
    return sum / std::ssize(row);
  });
}

template <typename Op, typename Beats>
static Grid evaluateArgBest(const Operands &in, Op op) {
  return reduce(in, op, op.getAxis(), [](Row row, const Index &) {
    int64_t best = -1;
    for (int64_t i : llvm::seq(std::ssize(row)))
      if (!row[i].isNaN() && (best < 0 || Beats()(row[i], row[best])))
        best = i;
    return best;
  });
}

template <typename Op, typename Combine>
static Grid scan(const Operands &in, Op op, Element start, Combine combine) {
  const Grid &input = in.at(op.getInput());
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  int64_t extent = shapeOf(op)[axis];
  Shape rows(shapeOf(op));
  rows[axis] = 1;
  Grid result(op.getType());
  forEachIndex(rows, [&](Index index) {
    Element running = start.to(elementTypeOf(op));
    for (int64_t step : llvm::seq(extent)) {
      index[axis] = op.getReverse() ? extent - 1 - step : step;
      Element next = combine(running, input.at(index));
      result.set(index, op.getExclusive() ? running : next);
      running = next;
    }
  });
  return result;
}

static Grid evaluateCumulativeSum(const Operands &in, CumulativeSumOp op) {
  return scan(in, op, 0, std::plus());
}

static Grid evaluateCumulativeProduct(const Operands &in,
                                      CumulativeProductOp op) {
  return scan(in, op, 1, std::multiplies());
}

/// An exclusive scan starts at the largest finite value.
static double getScanLimit(const Grid &input, bool isExclusive) {
  auto type = dyn_cast<FloatType>(input.getElementType());
  return type && isExclusive
             ? APFloat::getLargest(type.getFloatSemantics()).convertToDouble()
             : HUGE_VAL;
}

static Grid evaluateCumulativeMaximum(const Operands &in,
                                      CumulativeMaximumOp op) {
  return scan(in, op, -getScanLimit(in.at(op.getInput()), op.getExclusive()),
              maximumNumber);
}

static Grid evaluateCumulativeMinimum(const Operands &in,
                                      CumulativeMinimumOp op) {
  return scan(in, op, getScanLimit(in.at(op.getInput()), op.getExclusive()),
              minimumNumber);
}

void addReductionEvaluators(EvaluatorTable &table) {
  table.add(evaluateSum);
  table.add(evaluateProduct);
  table.add(evaluateMax);
  table.add(evaluateMin);
  table.add(evaluateAnd);
  table.add(evaluateOr);
  table.add(evaluateMean);
  table.add(evaluateVariance);
  table.add(evaluateArgBest<ReductionArgmaxOp, std::greater<>>);
  table.add(evaluateArgBest<ReductionArgminOp, std::less<>>);
  table.add(evaluateCumulativeSum);
  table.add(evaluateCumulativeProduct);
  table.add(evaluateCumulativeMaximum);
  table.add(evaluateCumulativeMinimum);
}

} // namespace mps
