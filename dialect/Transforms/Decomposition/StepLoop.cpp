#include "dialect/Transforms/Decomposition/StepLoop.h"

#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps {

/// What is saved goes to variables, which each step updates in place.
StepValues writeStepLoop(
    GraphBuilder &builder, const IntList &steps, const IntList &batch,
    bool isBackward, ArrayRef<Term> initial,
    function_ref<StepValues(const Terms &carried, StepPicker)> takeStep) {
  Term end = builder.ints(steps).reshape({});
  auto operands = llvm::to_vector_of<Value>(initial);
  auto forOp = ForOp::create(builder, TypeRange(ValueRange(operands)),
                             end.constant(0), end, end.constant(1), operands);
  Block *body = builder.createBlock(&forOp.getRegion());
  Term index = builder.get(
      body->addArgument(forOp.getLower().getType(), builder.getLoc()));
  Terms carried;
  for (Value value : operands)
    carried.push_back(
        builder.get(body->addArgument(value.getType(), builder.getLoc())));

  Term time = (isBackward ? end - 1 - index : index).reshape({1});
  StepValues step = takeStep(carried, [&](Term all) {
    return all ? all.gather(time, 0).squeeze(0) : Term();
  });
  Terms variables;
  for (Term saved : step.saved) {
    builder.setInsertionPoint(forOp);
    Term variable = saved.constant(0)
                        .broadcast({steps, batch, saved.extents()[1]})
                        .apply("variable_from_tensor");
    builder.setInsertionPointToEnd(body);
    AssignVariableOp::create(
        builder, variable,
        variable.apply("strided_slice_update",
                       {saved.unsqueeze(0), time, time + 1, builder.ints(1)}));
    variables.push_back(variable);
  }
  YieldOp::create(builder, llvm::to_vector_of<Value>(step.carried));
  builder.setInsertionPointAfter(forOp);

  StepValues results;
  for (Value result : forOp.getResults())
    results.carried.push_back(builder.get(result));
  for (Term variable : variables)
    results.saved.push_back(variable.apply("read_variable"));
  return results;
}

} // namespace mps
