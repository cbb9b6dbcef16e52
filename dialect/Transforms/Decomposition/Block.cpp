#include "dialect/IR/BlockOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

namespace {

/// The spatial side with each block as an axis of its own, and the order that
/// brings those axes next to the depth.
struct BlockLayout {
  Extents shape;
  Shape order;

  BlockLayout(const BlockGeometry &geometry, const Extents &spatialShape) {
    Shape blockAxes(geometry.spatialAxes.size());
    size_t depthPosition = 0;
    for (auto [axis, extent] : llvm::enumerate(spatialShape)) {
      if (std::cmp_equal(axis, geometry.depthAxis))
        depthPosition = order.size();
      order.push_back(std::ssize(shape));
      shape.push_back(extent);
      const int64_t *spatial = llvm::find(geometry.spatialAxes, axis);
      if (spatial == geometry.spatialAxes.end())
        continue;
      size_t which = spatial - geometry.spatialAxes.begin();
      shape.back() = floorDiv(extent, geometry.block[which]);
      blockAxes[which] = std::ssize(shape);
      shape.push_back(geometry.block[which]);
    }
    order.insert(order.begin() + depthPosition + geometry.isPixelShuffle,
                 blockAxes.begin(), blockAxes.end());
  }
};

} // namespace

template <typename Op>
static Term decomposeFromSpace(GraphBuilder &builder, Op op) {
  BlockLayout layout(*getBlockGeometry(op), extentsOf(op.getInput()));
  return builder.get(op.getInput()).reshape(layout.shape).permute(layout.order);
}

template <typename Op>
static Term decomposeToSpace(GraphBuilder &builder, Op op) {
  BlockLayout layout(*getBlockGeometry(op), extentsOf(op));
  return builder.get(op.getInput())
      .reshape(layout.shape.pick(layout.order))
      .permute(invertPermutationVector(layout.order));
}

void addBlockDecompositions(DecompositionTable &table) {
  table.add(decomposeFromSpace<SpaceToDepth2DOp>);
  table.add(decomposeToSpace<DepthToSpace2DOp>);
  table.add(decomposeFromSpace<SpaceToBatchOp>);
  table.add(decomposeToSpace<BatchToSpaceOp>);
}

} // namespace mps
