#include "dialect/IR/ShapeRules.h"
#include "dialect/Support/Errors.h"
#include "lowering/Sched/Passes.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_VERIFYSTAGEPASS
#include "lowering/Sched/Passes.h.inc"

static bool isDynamic(Type type) {
  return isa<TensorType>(type) && !isBound(type);
}

namespace {

struct VerifyStage final : impl::VerifyStagePassBase<VerifyStage> {
  using Base::Base;

  void runOnOperation() override {
    getOperation().getBodyRegion().walk([&](Operation *op) {
      OperationName name = op->getName();
      if (!llvm::is_contained(allowed, name.getDialectNamespace()) &&
          !llvm::is_contained(allowed, name.getStringRef())) {
        emitUnsupported(op) << "may not leave this stage of the compiler";
        signalPassFailure();
      } else if (llvm::any_of(op->getResultTypes(), isDynamic)) {
        emitUnsupported(op) << "still has a dynamic shape";
        signalPassFailure();
      }
    });
  }
};

} // namespace

} // namespace mps
