#include "lowering/Schedule/Access.h"
#include "lowering/Sched/Ops.h"

#include "dialect/IR/ShapeRules.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mps {

bool isFusible(Operation *op) {
  return isa_and_present<linalg::GenericOp>(op) || isView(op);
}

bool isReshape(Operation *op) {
  return isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp,
                         sched::ReshapeOp>(op);
}

std::optional<Extent> getKnownIndex(OpFoldResult index) {
  if (std::optional<int64_t> number = getConstantIntValue(index))
    return *number;
  if (auto formula = cast<Value>(index).getDefiningOp<sched::ExtentOp>())
    return formula.getValue();
  return std::nullopt;
}

bool isView(Operation *op) {
  auto generic = dyn_cast_if_present<linalg::GenericOp>(op);
  if (!generic)
    return isReshape(op) || isa_and_present<tensor::ExtractSliceOp>(op);
  Block *body = generic.getBody();
  return generic.getNumDpsInputs() == 1 && generic.isAllParallelLoops() &&
         generic.getNumResults() == 1 &&
         body->getTerminator()->getOperand(0) == body->getArgument(0);
}

Indices getSourceIndices(Operation *view, const Indices &indices,
                         IndexSpace &space) {
  if (auto generic = dyn_cast<linalg::GenericOp>(view))
    return space.apply(generic.getIndexingMapsArray().front(),
                       getIterationPoint(generic, indices, space).dims);
  auto slice = dyn_cast<tensor::ExtractSliceOp>(view);
  if (!slice)
    return space.delinearize(linearize(indices, extentsOf(view->getResult(0))),
                             extentsOf(view->getOperand(0)));

  llvm::SmallBitVector dropped = slice.getDroppedDims();
  Indices source;
  auto index = indices.begin();
  for (auto [dim, offset, stride] :
       llvm::enumerate(slice.getMixedOffsets(), slice.getStaticStrides())) {
    IndexExpr start = *getKnownIndex(offset);
    source.push_back(dropped[dim] ? start : *index++ * stride + start);
  }
  return source;
}

LogicalResult followViews(Value &value, Indices &indices, IndexSpace &space,
                          function_ref<bool()> isWanted) {
  // This keeps the time linear where every view of a chain is asked about.
  constexpr unsigned maxViewCount = 32;
  for (unsigned count = 0; isView(value.getDefiningOp()); ++count) {
    if (count == maxViewCount ||
        space.getDivisionDepth(indices) > maxDivisionDepth)
      return failure();
    indices = getSourceIndices(value.getDefiningOp(), indices, space);
    value = value.getDefiningOp()->getOperand(0);
    if (isWanted && isWanted())
      break;
  }
  return success();
}

IterationPoint getIterationPoint(linalg::GenericOp op, const Indices &indices,
                                 IndexSpace &space) {
  IterationPoint point{Indices(op.getNumLoops())};
  AffineMap resultMap = op.getIndexingMapsArray().back();
  for (auto [position, index] : llvm::enumerate(indices))
    point.dims[resultMap.getDimPosition(position)] = index;
  if (op.isAllParallelLoops())
    return point;

  // Neighbouring reduced axes share a loop, which makes for longer vectors.
  // That is free only as long as the division that parts them cancels.
  bool shareLoops = !op.hasIndexSemantics();
  Extents extents = sched::getLoopExtents(op);
  SmallVector<utils::IteratorType> kinds = op.getIteratorTypesArray();
  std::optional<IndexVariable> parent = space.getInnermostLoop(indices);
  for (size_t first = 0, end = 1; first < kinds.size(); first = end++) {
    if (kinds[first] != utils::IteratorType::reduction)
      continue;
    while (shareLoops && end < kinds.size() && kinds[end] == kinds[first])
      ++end;
    Extents group = extents.takeFront(end).dropFront(first);
    point.lacksLastLoop = group.getProduct() == 1;
    if (point.lacksLastLoop)
      continue;
    parent = space.addLoop(group.getProduct(), parent);
    point.reductionLoops.push_back(*parent);
    llvm::copy(space.delinearize(IndexExpr::of(*parent), group),
               &point.dims[first]);
  }
  return point;
}

bool holdsFormulas(Operation *op) {
  return op
      ->walk([](Operation *inner) {
        return sched::hasFormulas(inner) ? WalkResult::interrupt()
                                         : WalkResult::advance();
      })
      .wasInterrupted();
}

SmallVector<Value> getExtractedTensors(Operation *op) {
  SetVector<Value> tensors;
  op->walk(
      [&](tensor::ExtractOp extract) { tensors.insert(extract.getTensor()); });
  return tensors.takeVector();
}

std::optional<Alias> findAlias(Value value, function_ref<bool(Value)> isBase) {
  if (!isView(value.getDefiningOp()))
    return std::nullopt;
  IndexSpace space;
  Indices indices = space.addLoops(extentsOf(value));
  IndexExpr ownOffset = linearize(indices, extentsOf(value));
  std::optional<Alias> alias;
  (void)followViews(value, indices, space, [&] {
    IndexExpr distance = linearize(indices, extentsOf(value)) - ownOffset;
    if (distance.terms.empty() && isBase(value))
      alias = {value, distance.constant};
    return alias.has_value();
  });
  return alias;
}

} // namespace mps
