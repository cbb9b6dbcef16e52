include "dialect/IR/OpBase.td"

def MPS_MatmulOp : MPS_Op<"matmul", File, [SameOperandsAndResultElementType]> {
  let summary = "The product over the last two axes; the others broadcast";
  let description = [{
    ```mlir
    %2 = "mps.matmul"(%0, %1) <{transpose_rhs = true}> : (tensor<2x3x4xf16>, tensor<5x4xf16>) -> tensor<2x3x5xf16>
    ```
  }];
  let arguments = (ins MPS_InexactTensor:$lhs, MPS_InexactTensor:$rhs,
                       DefaultValuedAttr<BoolAttr, "false">:$transpose_lhs,
                       DefaultValuedAttr<BoolAttr, "false">:$transpose_rhs);
  let results = (outs MPS_InexactTensor:$result);
  let slots = ["transpose_lhs?", "transpose_rhs?"];
}
