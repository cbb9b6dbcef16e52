#include "dialect/IR/OrderingOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

/// The positions of the first `count` elements in sorted order.
static Term findFirst(Term x, int64_t axis, const Extent &count,
                      bool isDescending) {
  GraphBuilder &builder = x.getBuilder();
  return x
      .apply("arg_sort", builder.ints(axis),
             builder.flag("descending", isDescending))
      .slice(axis, 0, count);
}

static Terms takeFirst(Term x, int64_t axis, const Extent &count,
                       bool isDescending) {
  Term positions = findFirst(x, axis, count, isDescending);
  return {x.gatherAlong(positions, axis), positions};
}

static Terms decomposeSort(GraphBuilder &builder, SortOp op) {
  Term x = builder.get(op.getInput());
  int64_t axis = *getAxis(op, op.getAxis(), x.rank());
  return takeFirst(x, axis, x.extents()[axis], op.getDescending());
}

template <typename Op>
static Terms decomposeBestK(GraphBuilder &builder, Op op) {
  int64_t axis = *getAxisOrLast(op, op.getAxis(), rankOf(op.getInput()));
  return takeFirst(builder.get(op.getInput()), axis,
                   extentsOf(op.getValues())[axis], std::is_same_v<Op, TopKOp>);
}

template <typename Op>
static Term decomposeBestKGradient(GraphBuilder &builder, Op op) {
  int64_t axis = *getAxisOrLast(op, op.getAxis(), rankOf(op));
  Term gradient = builder.get(op.getGradient());
  Term positions =
      findFirst(builder.get(op.getInput()), axis, gradient.extents()[axis],
                std::is_same_v<Op, TopKGradientOp>);
  return gradient.constant(0)
      .broadcast(extentsOf(op))
      .apply("scatter_along_axis", {gradient, positions, builder.ints(axis)},
             builder.mode(ScatterMode::set));
}

void addOrderingDecompositions(DecompositionTable &table) {
  table.add(decomposeSort);
  table.add(decomposeBestK<TopKOp>);
  table.add(decomposeBestK<BottomKOp>);
  table.add(decomposeBestKGradient<TopKGradientOp>);
  table.add(decomposeBestKGradient<BottomKGradientOp>);
}

} // namespace mps
