// A kernel that alone reads a contraction's sums, each at the place where it
// writes, is called by that contraction on each tile. The sums then never reach
// memory, and the kernel's roundings stay as they are.

#include "dialect/IR/ShapeRules.h"
#include "lowering/Sched/Passes.h"
#include "lowering/Schedule/Epilogues.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_FUSEEPILOGUESPASS
#include "lowering/Sched/Passes.h.inc"

static void fuse(sched::KernelCallOp call, EpilogueTable &epilogues,
                 const DenseSet<Value> &usesArguments) {
  // The last input is most likely the latest, which moves the least.
  for (int64_t i : llvm::reverse(llvm::seq(std::ssize(call.getInputs())))) {
    Value sums = call.getInputs()[i];
    auto contraction =
        dyn_cast_if_present<sched::PrimitiveCallOp>(findSoleSource(sums));
    if (!contraction || !contraction.isContraction() ||
        contraction.getEpilogue())
      continue;
    // One on constants alone belongs to @prepare, wherever its reader runs.
    Value product = contraction.getResult();
    Extent columns = extentsOf(product).back();
    if (!mayFillVector(columns) || !usesArguments.contains(product))
      continue;
    // Only a matmul can deliver fewer columns than fill a vector.
    if (!columns.isConstant() &&
        !isa<sched::MatmulAttr>(contraction.getPrimitive()))
      continue;
    FlatSymbolRefAttr epilogue = epilogues.get(call, i, columns);
    if (!epilogue)
      continue;

    SmallVector<Value> inputs(call.getInputs());
    inputs.erase(inputs.begin() + i);
    contraction->moveBefore(call);
    contraction.getInputsMutable().append(inputs);
    contraction.setEpilogueAttr(epilogue);
    contraction.setSumsType(product.getType());
    contraction->setLoc(FusedLoc::get(call.getContext(),
                                      {contraction.getLoc(), call.getLoc()}));
    product.setType(call.getType());
    call.replaceAllUsesWith(product);
    call.erase();
    eraseViews(sums, contraction);
    return;
  }
}

namespace {

struct FuseEpilogues final : impl::FuseEpiloguesPassBase<FuseEpilogues> {
  void runOnOperation() override {
    EpilogueTable epilogues(getOperation(), "epilogue_");
    fuseCalls(getOperation(), [&](func::FuncOp function) {
      DenseSet<Value> usesArguments = findArgumentDependents(function);
      for (auto call : llvm::to_vector(function.getOps<sched::KernelCallOp>()))
        fuse(call, epilogues, usesArguments);
    });
  }
};

} // namespace

} // namespace mps
