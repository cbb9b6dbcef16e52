// Models spell grouped-query attention by repeating each head of the keys and
// values. A matmul that broadcasts over the group reads the cache where it
// lies.

#include "dialect/Builder/GraphBuilder.h"
#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/IndexingOps.h"
#include "dialect/IR/LinearAlgebraOps.h"
#include "dialect/IR/MovementOps.h"
#include "lowering/Sched/Passes.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_SHAREHEADSPASS
#include "lowering/Sched/Passes.h.inc"

namespace {

/// A tensor in which each slice of `source` along `axis` stands `count` times
/// in a row.
struct Repetition {
  Value source;
  int64_t axis;
  Extent count;
};

} // namespace

static Extents insertAfter(const Extents &shape, int64_t axis,
                           const Extent &outer, const Extent &inner) {
  Extents split = shape;
  split[axis] = outer;
  split.insert(split.begin() + axis + 1, inner);
  return split;
}

static std::optional<Repetition> findRepetition(GatherAlongAxisOp op) {
  Value indices = op.getIndices();
  if (auto broadcast = indices.getDefiningOp<BroadcastToOp>())
    indices = broadcast.getInput();
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  Extents shape = extentsOf(op);
  Extent repeated = std::exchange(shape[axis], extentsOf(op.getInput())[axis]);
  if (!isConstantInts(indices) || !getKnownInts(indices).isConstant() ||
      rankOf(indices) != rankOf(op) || extentsOf(indices)[axis] != repeated ||
      sizeOf(indices) != repeated || shape != extentsOf(op.getInput()) ||
      !shape[axis].isConstant())
    return std::nullopt;
  int64_t heads = shape[axis].getConstantPart(),
          extent = repeated.getConstantPart();
  if (heads == 0 || extent % heads != 0)
    return std::nullopt;
  int64_t count = extent / heads;
  for (auto [position, index] : llvm::enumerate(getConstantInts(indices)))
    if (index != static_cast<int64_t>(position) / count)
      return std::nullopt;
  return Repetition{op.getInput(), axis, count};
}

static std::optional<Repetition> findRepetition(ReshapeOp op) {
  auto broadcast = op.getInput().getDefiningOp<BroadcastToOp>();
  if (!broadcast || rankOf(broadcast) != rankOf(op) + 1)
    return std::nullopt;
  for (int64_t axis : llvm::seq(rankOf(op))) {
    Extent heads = extentsOf(broadcast)[axis];
    Extent count = extentsOf(broadcast)[axis + 1];
    if (isProvablyAtMost(2, count) &&
        insertAfter(extentsOf(op), axis, heads, count) ==
            extentsOf(broadcast) &&
        insertAfter(extentsOf(op), axis, heads, 1) ==
            extentsOf(broadcast.getInput())) {
      Extents shape = extentsOf(op);
      shape[axis] = heads;
      return Repetition{
          GraphBuilder(op).get(broadcast.getInput()).reshape(shape), axis,
          count};
    }
  }
  return std::nullopt;
}

/// PyTorch exports attention with the keys multiplied by a number.
static bool isScaling(Operation *op) {
  return isa_and_present<MultiplyOp>(op) && sizeOf(op->getOperand(1)) == 1 &&
         extentsOf(op->getOperand(0)) == extentsOf(op->getResult(0));
}

/// Looks through at most `depth` casts, permutes and scalings.
static std::optional<Repetition> findRepetition(Value value, int depth) {
  if (auto gather = value.getDefiningOp<GatherAlongAxisOp>())
    return findRepetition(gather);
  if (auto reshape = value.getDefiningOp<ReshapeOp>())
    return findRepetition(reshape);
  Operation *op = value.getDefiningOp();
  if (depth == 0 || !(isa_and_present<CastOp, PermuteOp>(op) || isScaling(op)))
    return std::nullopt;
  std::optional<Repetition> found =
      findRepetition(op->getOperand(0), depth - 1);
  if (!found)
    return std::nullopt;
  GraphBuilder builder(op);
  if (auto permute = dyn_cast<PermuteOp>(op)) {
    Shape order = *getAxes(op, permute.getPermutation(), rankOf(value));
    found->axis = llvm::find(order, found->axis) - order.begin();
    found->source = builder.get(found->source).permute(order);
  } else if (isScaling(op)) {
    found->source = builder.get(found->source) * builder.get(op->getOperand(1));
  }
  found->source = builder.get(found->source).cast(elementTypeOf(value));
  return found;
}

static void shareHeads(MatmulOp op) {
  Value lhs = op.getLhs(), rhs = op.getRhs();
  if (rankOf(lhs) != rankOf(rhs) || rankOf(rhs) == maxRank ||
      sizeOf(lhs) == 0 || sizeOf(rhs) == 0)
    return;
  std::optional<Repetition> found = findRepetition(rhs, /*depth=*/4);
  if (!found || found->axis >= rankOf(rhs) - 2 ||
      extentsOf(lhs)[found->axis] != extentsOf(rhs)[found->axis])
    return;
  GraphBuilder builder(op);
  auto split = [&](Value tensor, const Extent &count) {
    return builder.get(tensor).reshape(
        insertAfter(extentsOf(tensor), found->axis,
                    extentsOf(found->source)[found->axis], count));
  };
  Term left = split(lhs, found->count), right = split(found->source, 1);
  Term product =
      matmul(left, right, op.getTransposeLhs(), op.getTransposeRhs());
  op.replaceAllUsesWith(product.reshape(extentsOf(op)).getValue());
  op.erase();
}

namespace {

struct ShareHeads final : impl::ShareHeadsPassBase<ShareHeads> {
  void runOnOperation() override { getOperation().walk(shareHeads); }
};

} // namespace

} // namespace mps
