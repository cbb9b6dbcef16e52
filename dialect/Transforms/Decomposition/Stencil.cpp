#include "dialect/IR/StencilOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "dialect/Transforms/Decomposition/Windows.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

// An unfolded image has each spatial axis split into windows and taps:
// [N, C, oH, kH, oW, kW] or [N, oH, kH, oW, kW, C].

/// The order of an unfolded image's axes in the columns.
static Shape getColumnOrder(bool isChannelsLast) {
  return isChannelsLast ? Shape{0, 1, 3, 2, 4, 5} : Shape{0, 1, 3, 5, 2, 4};
}

static Term decomposeImToCol(GraphBuilder &builder, ImToColOp op) {
  Term cells = builder.get(op.getInput());
  Window window = *op.getWindow(cells.extents());
  int64_t heightAxis = op.isChannelsLast() ? 1 : 2;
  for (int64_t i : {1, 0})
    cells = cells.gather(getSources(builder, window[i]), heightAxis + i);
  return cells.permute(getColumnOrder(op.isChannelsLast()));
}

static Term decomposeColToIm(GraphBuilder &builder, ColToImOp op) {
  Window window = *op.getWindow(extentsOf(op));
  int64_t heightAxis = op.isChannelsLast() ? 1 : 2;
  Extents unfolded = extentsOf(op);
  for (int64_t i : {1, 0}) {
    unfolded[heightAxis + i] = window[i].kernelExtent;
    unfolded.insert(unfolded.begin() + heightAxis + i, window[i].outputExtent);
  }
  Shape order = getColumnOrder(op.isChannelsLast());
  Term cells = builder.widen(op.getInput())
                   .reshape(unfolded.pick(order))
                   .permute(invertPermutationVector(order));
  for (int64_t i : {0, 1})
    cells = foldWindows(cells, heightAxis + i, window[i]);
  return cells;
}

void addStencilDecompositions(DecompositionTable &table) {
  table.add(decomposeImToCol);
  table.add(decomposeColToIm);
}

} // namespace mps
