#include "dialect/IR/ReductionOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

template <typename Op>
static Shape getAxesOf(Op op) {
  return *getReducedAxes(op, op.getAxes(), rankOf(op.getInput()));
}

static Term decomposeVariance(GraphBuilder &builder, ReductionVarianceOp op) {
  Shape axes = getAxesOf(op);
  Term x = builder.widen(op.getInput());
  Term mean = op.getMean() ? builder.widen(op.getMean()) : x.mean(axes);
  return (x - mean).apply("square").mean(axes);
}

/// The first position that holds the best value. Two plain reductions
/// vectorise, where one that carries a pair does not.
template <typename Op>
static Term decomposeArgBest(GraphBuilder &builder, Op op) {
  Term x = builder.get(op.getInput());
  int64_t axis = *getAxis(op, op.getAxis(), x.rank());
  Term best = x.reduce(std::is_same_v<Op, ReductionArgmaxOp> ? "reduction_max"
                                                             : "reduction_min",
                       axis);
  Term positions = builder.positions(x.extents(), axis);
  Term none = positions.constant(INT32_MAX);
  Term first = select(x == best, positions, none).reduce("reduction_min", axis);
  return select(first == none, first.constant(-1), first);
}

template <typename Op>
static Term decomposeLogical(GraphBuilder &builder, Op op) {
  return builder.get(op.getInput())
      .cast(builder.getI1Type())
      .reduce(std::is_same_v<Op, ReductionOrOp> ? "reduction_max"
                                                : "reduction_min",
              getAxesOf(op));
}

void addReductionDecompositions(DecompositionTable &table) {
  table.add(decomposeVariance);
  table.add(decomposeArgBest<ReductionArgmaxOp>);
  table.add(decomposeArgBest<ReductionArgminOp>);
  table.add(decomposeLogical<ReductionAndOp>);
  table.add(decomposeLogical<ReductionOrOp>);
}

} // namespace mps
