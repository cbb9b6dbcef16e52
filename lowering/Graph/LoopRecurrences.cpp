#include "dialect/Builder/CheckedBuilder.h"
#include "dialect/Builder/Failure.h"
#include "dialect/IR/RecurrentOps.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "dialect/Transforms/Decomposition/RecurrentLoop.h"
#include "lowering/Graph/Functions.h"
#include "lowering/Sched/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_LOOPRECURRENCESPASS
#include "lowering/Sched/Passes.h.inc"

/// Unrolled steps run a little faster, and take about 2 ms each to compile.
static constexpr int64_t maxUnrolledSteps = 32;

static std::optional<RecurrentLayer> getLayer(Operation *op) {
  return TypeSwitch<Operation *, std::optional<RecurrentLayer>>(op)
      .Case<SinglegateRNNOp, LSTMOp, GRUOp, SinglegateRNNGradientOp,
            LSTMGradientOp, GRUGradientOp>(
          [](auto layer) { return RecurrentLayer::of(layer); })
      .Default(std::nullopt);
}

bool becomesLoop(Operation *op) {
  std::optional<RecurrentLayer> layer = getLayer(op);
  if (!layer)
    return false;
  if (layer->gradient &&
      !llvm::all_of(layer->getDifferentiated(), [](Value operand) {
        return cast<TensorType>(operand.getType()).hasRank();
      }))
    return false;
  auto input = cast<TensorType>(layer->input.getType());
  auto weight = cast<TensorType>(layer->recurrentWeight.getType());
  if (!weight.hasRank() || weight.getRank() == 0 ||
      weight.getShape().back() <= 0)
    return false;
  if (input.hasRank() &&
      (input.getRank() != 3 || llvm::is_contained(input.getShape(), 0) ||
       (input.getDimSize(0) > 0 && input.getDimSize(0) <= maxUnrolledSteps)))
    return false;
  // A local variable's shape may change, which a cut could not follow.
  return llvm::none_of(op->getBlock()->getOps<VariableFromTensorOp>(),
                       [](VariableFromTensorOp variable) {
                         return getVariableIdentity(variable) == variable &&
                                !variable.getType().hasStaticShape();
                       });
}

static LogicalResult replaceWithLoop(Operation *op) {
  CheckedBuilder builder(op);

  try {
    RecurrentLayer layer = *getLayer(op);
    // Saving the cells would cost each step a store that nothing removes.
    if (layer.givesCell && !layer.isTraining && !layer.gradient &&
        op->getResult(1).use_empty())
      layer.givesCell = false;
    for (auto [term, result] :
         llvm::zip(writeAsLoop(builder, layer), op->getResults()))
      Value(result).replaceAllUsesWith(IdentityOp::create(
          builder, result.getType(), term.cast(elementTypeOf(result))));
  } catch (const BuildFailure &problem) {
    return (problem.isUnsupported ? emitUnsupported(op) : op->emitOpError())
           << "cannot be made a loop: " << problem.message;
  }

  op->erase();
  return success();
}

namespace {

struct LoopRecurrences final : impl::LoopRecurrencesPassBase<LoopRecurrences> {
  void runOnOperation() override {
    SmallVector<Operation *> layers;
    getOperation().walk([&](Operation *op) {
      if (becomesLoop(op))
        layers.push_back(op);
    });
    for (Operation *layer : layers)
      if (failed(replaceWithLoop(layer)))
        signalPassFailure();
  }
};

} // namespace

} // namespace mps
