// No control flow has been seen in Apple's IR; all of this follows the API. A
// predicate has one element, which is true unless zero. Regions may use the
// values around them, and shapes may change from trip to trip.

include "dialect/IR/OpBase.td"

class MPS_ControlOp<string mnemonic, list<Trait> traits = []>
    : MPS_EffectfulOp<mnemonic, Api, traits> {
  let results = (outs Variadic<MPS_Tensor>:$values);
  let shapeRule = "return ::llvm::to_vector(getResultTypes());";
  let hasVerifier = 1;
}

def MPS_IfOp : MPS_ControlOp<"if", [NoRegionArguments]> {
  let summary = "Runs one of two regions; with no results the second may be empty";
  let arguments = (ins MPS_NativeTensor:$predicate);
  let regions = (region SizedRegion<1>:$thenRegion, MaxSizedRegion<1>:$elseRegion);
}

def MPS_WhileOp : MPS_ControlOp<"while"> {
  let summary = "Alternates two regions until the first one's condition is false";
  let arguments = (ins Variadic<MPS_Tensor>:$initial);
  let regions = (region SizedRegion<1>:$before, SizedRegion<1>:$after);
}

def MPS_ForOp : MPS_ControlOp<"for"> {
  let summary = "Runs a region on each index from lower, by step, to below upper";
  let arguments = (ins MPS_IntegerTensor:$lower, MPS_IntegerTensor:$upper,
                       MPS_IntegerTensor:$step, Variadic<MPS_Tensor>:$initial);
  let regions = (region SizedRegion<1>:$region);
}

def MPS_ControlDependencyOp : MPS_ControlOp<"control_dependency", [NoRegionArguments]> {
  let summary = "Runs a region once its operands have been computed";
  let arguments = (ins Variadic<MPS_Tensor>:$awaited);
  let regions = (region SizedRegion<1>:$region);
}

def MPS_CallOp : MPS_ControlOp<"call"> {
  let summary = "Runs another function of the module, on copies of the inputs";
  let arguments = (ins Variadic<MPS_Tensor>:$inputs, FlatSymbolRefAttr:$callee);
  let members = "::mlir::FunctionOpInterface findCallee();";
}

def MPS_ConditionOp : MPS_Op<"condition", Api, [Terminator, HasParent<"WhileOp">]> {
  let summary = "Sends its values to the loop's body if true, else to its results";
  let arguments = (ins MPS_NativeTensor:$predicate, Variadic<MPS_Tensor>:$values);
  let shapeRule = "return ::llvm::SmallVector<::mlir::Type>();";
}

def MPS_YieldOp : MPS_Op<"yield", Api, [Terminator,
    ParentOneOf<["IfOp", "WhileOp", "ForOp", "ControlDependencyOp"]>]> {
  let summary = "Ends a region and gives its results";
  let arguments = (ins Variadic<MPS_Tensor>:$values);
  let shapeRule = "return ::llvm::SmallVector<::mlir::Type>();";
}
