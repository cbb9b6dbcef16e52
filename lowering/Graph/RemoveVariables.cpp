#include "dialect/IR/Signature.h"
#include "dialect/IR/StructureOps.h"
#include "lowering/Sched/Passes.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_REMOVEVARIABLESPASS
#include "lowering/Sched/Passes.h.inc"

namespace {

struct RemoveVariables final : impl::RemoveVariablesPassBase<RemoveVariables> {
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    SmallVector<unsigned> stateArguments = getStateArguments(function);

    DenseMap<Value, Value> contents;
    SmallVector<Operation *> dead;
    for (Operation &op : function.front()) {
      if (auto assign = dyn_cast<AssignVariableOp>(op)) {
        Value value = assign.getValue();
        if (value.getDefiningOp<VariableFromTensorOp>())
          value = contents[getVariableIdentity(value)];
        contents[getVariableIdentity(assign.getVariable())] = value;
        dead.push_back(&op);
        continue;
      }
      // Any other use of a variable reads it.
      for (OpOperand &operand : op.getOpOperands())
        if (operand.get().getDefiningOp<VariableFromTensorOp>())
          operand.set(contents[getVariableIdentity(operand.get())]);
      if (auto variable = dyn_cast<VariableFromTensorOp>(op)) {
        contents.try_emplace(getVariableIdentity(variable),
                             variable.getInput());
        dead.push_back(&op);
      } else if (auto read = dyn_cast<ReadVariableOp>(op)) {
        read.replaceAllUsesWith(read.getVariable());
        dead.push_back(&op);
      }
    }
    for (Operation *op : llvm::reverse(dead))
      op->erase();

    Builder builder(function);
    Operation *terminator = function.front().getTerminator();
    unsigned firstState = terminator->getNumOperands();
    for (unsigned index : stateArguments) {
      Value argument = function.getArgument(index);
      terminator->insertOperands(terminator->getNumOperands(),
                                 contents.lookup_or(argument, argument));
    }
    function.setType(builder.getFunctionType(function.getArgumentTypes(),
                                             terminator->getOperandTypes()));
    for (auto [i, index] : llvm::enumerate(stateArguments))
      function.setResultAttr(firstState + i, stateOfAttrName,
                             builder.getIndexAttr(index));
    function->setDiscardableAttrs(builder.getDictionaryAttr({}));
  }
};

} // namespace

} // namespace mps
