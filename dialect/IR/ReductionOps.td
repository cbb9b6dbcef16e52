// Reductions and scans. Repeated axes count once. An empty list of axes reduces
// nothing, and no list reduces everything. With keep_dims the reduced axes stay,
// with extent 1.

include "dialect/IR/OpBase.td"

class MPS_ReductionOp<string mnemonic, MPS_Evidence evidence, Type type,
                      string meaning, dag flags = (ins)>
    : MPS_Op<mnemonic, evidence> {
  let summary = meaning;
  let arguments = !con((ins type:$input, Optional<MPS_IntegerTensor>:$axes,
                            UnitAttr:$keep_dims), flags);
  let results = (outs type:$result);
  let shapeOperands = ["Axes"];
  let shapeRule = "return inferReduction(*this, getAxes(), getKeepDims(), elementTypeOf(getInput()));";
}

def MPS_ReductionSumOp : MPS_ReductionOp<"reduction_sum", Text, MPS_ArithmeticTensor, "The sum">;
def MPS_ReductionProductOp : MPS_ReductionOp<"reduction_product", Api, MPS_ArithmeticTensor, "The product">;
def MPS_ReductionMaxOp : MPS_ReductionOp<"reduction_max", Text, MPS_NativeTensor,
    "The largest; NaNs are skipped unless they propagate", (ins UnitAttr:$propagate_nans)>;
def MPS_ReductionMinOp : MPS_ReductionOp<"reduction_min", Text, MPS_NativeTensor,
    "The smallest; NaNs are skipped unless they propagate", (ins UnitAttr:$propagate_nans)>;
def MPS_ReductionAndOp : MPS_ReductionOp<"reduction_and", Api, MPS_NativeTensor, "1 if all are nonzero, else 0">;
def MPS_ReductionOrOp : MPS_ReductionOp<"reduction_or", Api, MPS_NativeTensor, "1 if any is nonzero, else 0">;
def MPS_ReductionMeanOp : MPS_ReductionOp<"reduction_mean", File, MPS_ArithmeticTensor,
    "The mean; integers truncate toward zero"> {
  let slots = ["keep_dims?"];
}

def MPS_ReductionVarianceOp
    : MPS_Op<"reduction_variance", Api, [AttrSizedOperandSegments]> {
  let summary = "The mean squared distance from the mean, which may be given";
  let arguments = (ins MPS_FloatTensor:$input, Optional<MPS_IntegerTensor>:$axes,
                       Optional<MPS_FloatTensor>:$mean, UnitAttr:$keep_dims);
  let results = (outs MPS_FloatTensor:$result);
  let shapeOperands = ["Axes"];
}

class MPS_ArgReductionOp<string mnemonic, string best> : MPS_Op<mnemonic, Api> {
  let summary = "The position of the first " # best # " value, or -1 if all are NaN";
  let arguments = (ins MPS_NativeTensor:$input, MPS_IntegerTensor:$axis,
                       UnitAttr:$keep_dims);
  let results = (outs TensorOf<[SI32]>:$result);
  let shapeOperands = ["Axis"];
  let shapeRule = "return inferArgReduction(*this, getAxis(), getKeepDims());";
}

def MPS_ReductionArgmaxOp : MPS_ArgReductionOp<"reduction_argmax", "largest">;
def MPS_ReductionArgminOp : MPS_ArgReductionOp<"reduction_argmin", "smallest">;

// `exclusive` leaves out the current element, and `reverse` runs from the end.
class MPS_ScanOp<string mnemonic, MPS_Evidence evidence, Type type, string meaning>
    : MPS_Op<mnemonic, evidence> {
  let summary = meaning;
  let arguments = (ins type:$input, MPS_IntegerTensor:$axis,
                       MPS_FlagAttr:$exclusive, MPS_FlagAttr:$reverse);
  let results = (outs type:$result);
  let shapeOperands = ["Axis"];
  let shapeRule = [{
    if (failed(mps::getAxis(*this, getAxis(), rankOf(getInput()))))
      return ::mlir::failure();
    return inferred(getInput().getType());
  }];
}

def MPS_CumulativeSumOp : MPS_ScanOp<"cumulative_sum", Name, MPS_ArithmeticTensor, "The running sum">;
def MPS_CumulativeProductOp : MPS_ScanOp<"cumulative_product", Api, MPS_ArithmeticTensor, "The running product">;
def MPS_CumulativeMaximumOp : MPS_ScanOp<"cumulative_maximum", Api, MPS_NumberTensor,
    "The running maximum, skipping NaN; if exclusive, from the lowest finite value">;
def MPS_CumulativeMinimumOp : MPS_ScanOp<"cumulative_minimum", Api, MPS_NumberTensor,
    "The running minimum, skipping NaN; if exclusive, from the largest finite value">;
