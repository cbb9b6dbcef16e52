// A result takes the memory order of its largest operand, and a view restores
// the order that its users expect. So the layout of one convolution carries
// through to the next, and the permutes between them cancel.

#include "lowering/Conversion/TensorBuilder.h"
#include "lowering/Sched/Passes.h"
#include "lowering/Schedule/Access.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_CHOOSELAYOUTSPASS
#include "lowering/Sched/Passes.h.inc"

namespace {

/// The order, outermost first, in which an operand's memory holds the axes of
/// a result.
struct Preference {
  Shape order;
  /// Arguments and weights have no say against a computed operand.
  bool isComputed = false;
};

} // namespace

/// `loops` run over the result, and `indices` say where they read `operand`.
static std::optional<Preference> getPreference(Value operand, Indices indices,
                                               const Indices &loops,
                                               IndexSpace &space) {
  if (failed(followViews(operand, indices, space)))
    return std::nullopt;
  Operation *producer = operand.getDefiningOp();
  if (auto generic = dyn_cast_if_present<linalg::GenericOp>(producer);
      generic && generic.getNumDpsInputs() == 0 &&
      getExtractedTensors(generic).empty())
    return std::nullopt;
  IndexExpr offset = linearize(indices, extentsOf(operand));

  SmallVector<std::pair<double, int64_t>> axesByStride;
  for (auto [axis, loop] : llvm::enumerate(loops)) {
    if (loop.terms.empty())
      continue;
    std::optional<Extent> stride =
        space.getStride(offset, loop.terms.begin()->first);
    if (stride.value_or(0) == 0)
      return std::nullopt;
    axesByStride.emplace_back(-std::abs(stride->estimate()), axis);
  }
  llvm::sort(axesByStride);

  Preference preference{{}, producer && producer->getNumOperands() > 0};
  auto *next = axesByStride.begin();
  for (auto [axis, loop] : llvm::enumerate(loops))
    preference.order.push_back(loop.terms.empty() ? static_cast<int64_t>(axis)
                                                  : (next++)->second);
  return preference;
}

static void keepBetter(std::optional<Preference> &best,
                       std::optional<Preference> other) {
  if (other && (!best || other->isComputed > best->isComputed))
    best = std::move(other);
}

/// A window or a padding reads its operand with tensor.extract.
static std::optional<Preference> getPreference(tensor::ExtractOp read,
                                               const Indices &dims,
                                               const Indices &loops,
                                               IndexSpace &space) {
  Indices indices;
  for (Value index : read.getIndices()) {
    auto apply = index.getDefiningOp<affine::AffineApplyOp>();
    if (!apply)
      return std::nullopt;
    Indices operands;
    for (Value operand : apply.getOperands()) {
      auto position = operand.getDefiningOp<linalg::IndexOp>();
      operands.push_back(position ? dims[position.getDim()]
                                  : IndexExpr(*getKnownIndex(operand)));
    }
    indices.push_back(space.apply(apply.getMap(), operands).front());
  }
  return getPreference(read.getTensor(), indices, loops, space);
}

static void restoreOrder(TensorBuilder &builder, Operation *op, Value permuted,
                         ArrayRef<int64_t> order) {
  op->getResult(0).replaceAllUsesWith(
      builder.permute(permuted, invertPermutationVector(order)));
  op->erase();
}

static void chooseLayout(linalg::GenericOp op) {
  Value result = op.getResult(0);
  IndexSpace space;
  Indices loops = space.addLoops(extentsOf(result));
  Indices dims = getIterationPoint(op, loops, space).dims;
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  std::optional<Preference> best;
  for (auto [input, map] : llvm::zip(op.getInputs(), maps))
    keepBetter(best,
               getPreference(input, space.apply(map, dims), loops, space));
  op.walk([&](tensor::ExtractOp read) {
    keepBetter(best, getPreference(read, dims, loops, space));
  });
  if (!best || llvm::is_sorted(best->order))
    return;

  TensorBuilder builder(op.getLoc(), op);
  Value output = op.getOutputs().front();
  if (output.getDefiningOp<tensor::EmptyOp>())
    output = builder.empty(extentsOf(result).pick(best->order),
                           elementTypeOf(result));
  else
    output = builder.permute(output, best->order);
  maps.back() = AffineMap::getPermutationMap(best->order, op.getContext())
                    .compose(maps.back());
  auto permuted =
      linalg::GenericOp::create(builder, output.getType(), op.getInputs(),
                                output, maps, op.getIteratorTypesArray());
  permuted.getRegion().takeBody(op.getRegion());
  restoreOrder(builder, op, permuted.getResult(0), best->order);
}

static void chooseLayout(tensor::ConcatOp op) {
  // Such as a KV cache, which another order would have copied twice.
  if (llvm::any_of(op->getUsers(), llvm::IsaPred<func::ReturnOp>))
    return;
  std::optional<Preference> best;
  for (Value input : op.getInputs()) {
    IndexSpace space;
    Indices loops = space.addLoops(extentsOf(input));
    keepBetter(best, getPreference(input, loops, loops, space));
  }
  if (!best || llvm::is_sorted(best->order))
    return;

  TensorBuilder builder(op.getLoc(), op);
  SmallVector<Value> inputs =
      llvm::map_to_vector(op.getInputs(), [&](Value input) {
        return builder.permute(input, best->order);
      });
  int64_t axis = invertPermutationVector(best->order)[op.getDim()];
  restoreOrder(builder, op, builder.concat(inputs, axis), best->order);
}

namespace {

struct ChooseLayouts final : impl::ChooseLayoutsPassBase<ChooseLayouts> {
  void runOnOperation() override {
    for (Operation &op : llvm::make_early_inc_range(getOperation().front())) {
      if (auto concat = dyn_cast<tensor::ConcatOp>(op))
        chooseLayout(concat);
      else if (!isView(&op) && isFusible(&op) && op.getNumResults() == 1)
        chooseLayout(cast<linalg::GenericOp>(op));
    }
  }
};

} // namespace

} // namespace mps
