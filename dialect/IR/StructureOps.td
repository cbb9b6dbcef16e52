// Modules, functions, constants and state.

include "dialect/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"

defvar noResults = "return ::llvm::SmallVector<::mlir::Type>();";
defvar firstOperandType = "return inferred(getOperation()->getOperand(0).getType());";

def MPS_GraphModuleOp : MPS_EffectfulOp<"module", File,
    [IsolatedFromAbove, NoRegionArguments, NoTerminator, SingleBlock,
     SymbolTable]> {
  let summary = "The top op of a portable graph";
  let arguments = (ins OptionalAttr<SymbolNameAttr>:$sym_name,
                       OptionalAttr<StrAttr>:$sym_visibility);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let slots = ["sym_name?", "sym_visibility?"];
  let shapeRule = noResults;
}

def MPS_GraphFuncOp : MPS_EffectfulOp<"func", File,
    [FunctionOpInterface, IsolatedFromAbove]> {
  let summary = "A function, whose block arguments are the graph's inputs";
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<StrAttr>:$sym_visibility,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region SizedRegion<1>:$body);
  let slots = ["arg_attrs?", "function_type", "res_attrs?", "sym_name",
               "sym_visibility?"];
  let shapeRule = noResults;
  let members = [{
    ::mlir::Region *getCallableRegion() { return &getBody(); }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() {
      return getFunctionType().getInputs();
    }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() {
      return getFunctionType().getResults();
    }
  }];
}

def MPS_GraphReturnOp : MPS_Op<"return", File, [ReturnLike, Terminator]> {
  let summary = "Ends a function and gives its results";
  let arguments = (ins Variadic<MPS_Tensor>:$values);
  let shapeRule = noResults;
  let hasVerifier = 1;
}

def MPS_ConstantOp : MPS_Op<"constant", File> {
  let summary = "A literal tensor, or one held in the weights file";
  let description = [{
    ```mlir
    %0 = "mps.constant"() <{value = dense<[1, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
    ```
  }];
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs MPS_Tensor:$result);
  let slots = ["value"];
}

def MPS_IdentityOp : MPS_Op<"identity", File> {
  let summary = "The operand, bit for bit";
  let arguments = (ins MPS_Tensor:$input);
  let results = (outs MPS_Tensor:$result);
  let shapeRule = firstOperandType;
}

def MPS_PlaceholderOp : MPS_EffectfulOp<"placeholder", Name> {
  let summary = "A graph input, which loading turns into a function argument";
  let arguments = (ins OptionalAttr<StrAttr>:$name);
  let results = (outs MPS_Tensor:$result);
  let shapeRule = "return inferred(getType());";
}

def MPS_VariableOp : MPS_EffectfulOp<"variable", Api> {
  let summary = "A variable that keeps its content from one run to the next";
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs MPS_Tensor:$variable);
}

def MPS_VariableFromTensorOp : MPS_EffectfulOp<"variable_from_tensor", File> {
  let summary = "A variable that starts with the value of a tensor";
  let description = [{
    A variable made of a function argument is state: what is assigned to it
    last is left in the caller's buffer.
  }];
  let arguments = (ins MPS_Tensor:$input);
  let results = (outs MPS_Tensor:$variable);
  let shapeRule = firstOperandType;
}

def MPS_ReadVariableOp : MPS_EffectfulOp<"read_variable", File> {
  let summary = "The value of a variable at this point of the block";
  let arguments = (ins MPS_Tensor:$variable);
  let results = (outs MPS_Tensor:$result);
}

def MPS_AssignVariableOp : MPS_EffectfulOp<"assign_variable", File> {
  let summary = "Overwrites a variable";
  let arguments = (ins MPS_Tensor:$variable, MPS_Tensor:$value);
}
