#include "dialect/IR/StructureOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "lowering/Graph/Functions.h"
#include "lowering/Sched/Passes.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_LOOPRECURRENCESPASS
#include "lowering/Sched/Passes.h.inc"

/// Unrolled steps run a little faster, and take about 2 ms each to compile.
static constexpr int64_t maxUnrolledSteps = 32;

static bool mayBeLong(Operation &op) {
  if (!DecompositionTable::getLoops().isComposite(&op))
    return false;
  auto input = cast<TensorType>(op.getOperand(0).getType());
  return !input.hasRank() || input.isDynamicDim(0) ||
         input.getDimSize(0) > maxUnrolledSteps;
}

bool mayHaveLongRecurrence(FunctionOpInterface function) {
  // A local variable's shape may change, which a cut could not follow.
  auto mayChangeShape = [](VariableFromTensorOp variable) {
    return getVariableIdentity(variable) == variable &&
           !variable.getType().hasStaticShape();
  };
  Block &body = function.front();
  return llvm::any_of(body, mayBeLong) &&
         llvm::none_of(body.getOps<VariableFromTensorOp>(), mayChangeShape);
}

static FailureOr<SmallVector<Value>> expandIfLong(Operation *op) {
  if (!mayBeLong(*op) || hasOnlyEmptyResults(op))
    return SmallVector<Value>();
  return DecompositionTable::getLoops().expand(op);
}

namespace {

struct LoopRecurrences final : impl::LoopRecurrencesPassBase<LoopRecurrences> {
  void runOnOperation() override {
    if (failed(bindBody(getOperation(), expandIfLong)))
      signalPassFailure();
  }
};

} // namespace

} // namespace mps
