include "dialect/IR/OpBase.td"

def MPS_ReductionMeanOp : MPS_Op<"reduction_mean", File> {
  let summary = "The mean over some axes; integers truncate toward zero";
  let description = [{
    Repeated axes count once. An empty list reduces nothing, and no list
    reduces everything.

    ```mlir
    %2 = "mps.reduction_mean"(%0, %1) <{keep_dims}> : (tensor<8x16xf32>, tensor<1xsi32>) -> tensor<8x1xf32>
    ```
  }];
  let arguments = (ins MPS_NumberTensor:$input,
                       Optional<MPS_IntegerTensor>:$axes, UnitAttr:$keep_dims);
  let results = (outs MPS_NumberTensor:$result);
  let slots = ["keep_dims?"];
  let shapeOperands = ["Axes"];
}
