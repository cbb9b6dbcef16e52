#include "dialect/IR/Signature.h"
#include "lowering/Graph/Functions.h"
#include "lowering/Sched/Passes.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_ISOLATEENTRYPASS
#include "lowering/Sched/Passes.h.inc"

func::FuncOp takeAsFunc(FunctionOpInterface source) {
  auto function =
      func::FuncOp::create(source.getLoc(), source.getName(),
                           cast<FunctionType>(source.getFunctionType()));
  function->setDiscardableAttrs(source->getDiscardableAttrDictionary());
  function.getBody().takeBody(source.getFunctionBody());

  Operation *terminator = function.front().getTerminator();
  OpBuilder builder(terminator);
  func::ReturnOp::create(builder, terminator->getLoc(),
                         terminator->getOperands());
  function.setType(builder.getFunctionType(function.getArgumentTypes(),
                                           terminator->getOperandTypes()));
  terminator->erase();
  return function;
}

namespace {

struct IsolateEntry final : impl::IsolateEntryPassBase<IsolateEntry> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<FunctionOpInterface> functions;
    SmallVector<std::string> names;
    module.walk([&](FunctionOpInterface candidate) {
      if (candidate.isExternal())
        return;
      functions.push_back(candidate);
      names.push_back(candidate.getName().str());
    });
    llvm::Expected<size_t> entry = chooseEntry(names, function);
    if (!entry) {
      module.emitError(llvm::toString(entry.takeError()));
      signalPassFailure();
      return;
    }
    func::FuncOp isolated = takeAsFunc(functions[*entry]);
    module.getBody()->clear();
    module.push_back(isolated);
  }
};

} // namespace

} // namespace mps
