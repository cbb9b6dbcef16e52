// What steers between segments, beside cf.br, func.call and func.return. These
// ops read whole tensors at run time. Predicates and bounds have one element.

#ifndef MPS_LOWERING_SCHED_FLOWOPS_TD
#define MPS_LOWERING_SCHED_FLOWOPS_TD

include "lowering/Sched/Dialect.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def Schedule_BranchOp : Schedule_Op<"branch", [Terminator]> {
  let summary = "Goes to the first block unless the predicate is zero";
  let arguments = (ins AnyTensor:$predicate);
  let successors = (successor AnySuccessor:$ifTrue, AnySuccessor:$ifFalse);
  let assemblyFormat = [{
    $predicate `,` $ifTrue `,` $ifFalse attr-dict `:` type($predicate)
  }];
}

def Schedule_BranchBelowOp : Schedule_Op<"branch_below", [Terminator]> {
  let summary = "Goes to the first block if the index is below the bound";
  let description = "Fails unless the step is positive.";
  let arguments = (ins AnyTensor:$index, AnyTensor:$bound, AnyTensor:$step);
  let successors = (successor AnySuccessor:$ifTrue, AnySuccessor:$ifFalse);
  let assemblyFormat = [{
    $index `,` $bound `step` $step `,` $ifTrue `,` $ifFalse attr-dict `:`
    type(operands)
  }];
}

def Schedule_AdvanceOp
    : Schedule_Op<"advance", [AllTypesMatch<["index", "next"]>]> {
  let summary = "Adds the step to the index, but stops at the bound";
  let arguments = (ins AnyTensor:$index, AnyTensor:$bound, AnyTensor:$step);
  let results = (outs AnyTensor:$next);
  let assemblyFormat = [{
    $index `,` $bound `step` $step attr-dict `:` type($index) `,` type($bound)
    `,` type($step)
  }];
}

def Schedule_AppendOp : Schedule_Op<"append"> {
  let summary = "Joins two vectors, mostly without copying the first";
  let arguments = (ins AnyTensor:$vector, AnyTensor:$piece);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}

def Schedule_FitOp : Schedule_Op<"fit"> {
  let summary = "The same tensor under another type, which its shape must fit";
  let arguments = (ins AnyTensor:$input);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `to` type($result)";
}

def Schedule_PersistOp
    : Schedule_Op<"persist", [AllTypesMatch<["first", "variable"]>]> {
  let summary = "A tensor that lasts between runs, and starts as the operand";
  let arguments = (ins AnyTensor:$first);
  let results = (outs AnyTensor:$variable);
  let assemblyFormat = "$first attr-dict `:` type($first)";
}

#endif // MPS_LOWERING_SCHED_FLOWOPS_TD
