// Pooling, and its gradients.

include "dialect/IR/Window.td"

class MPS_PoolingOp<string mnemonic, MPS_Evidence evidence, dag specific>
    : MPS_Op<mnemonic, evidence> {
  let arguments = !con(specific, windowAttributes,
      (ins MPS_IntegersAttr:$window_sizes, MPS_FlagAttr:$ceil_mode));
  let results = (outs MPS_FloatTensor:$result);
  let members = [{
    ::mlir::FailureOr<Window> getWindow(const Extents &input) {
      return getPoolingWindow(*this, input, getCeilMode());
    }
  }];
}

defvar indicesMode = (ins DefaultValuedAttr<MPS_PoolingIndicesModeAttr,
    "::mps::PoolingIndicesMode::NONE">:$indices_mode);

def MPS_PoolingMaxOp : MPS_PoolingOp<"pooling_max", Api,
    !con((ins MPS_FloatTensor:$input, OptionalAttr<TypeAttrOf<MPS_Integer>>:$indices_type),
         indicesMode)> {
  let summary = "The largest value in each window, and optionally its position";
  let description = [{
    In all pooling ops the window covers the last axes, one for each entry of
    `window_sizes`: four in Apple's API, and up to four here. `ceil_mode` rounds
    the count of windows up, and keeps a last one that starts outside the input.

    An `indices_mode` adds a second result, si32 by default: the position in the
    input (GLOBAL) or in the window (LOCAL), flattened over that many last axes.

    We guess that padding never wins, that NaN is skipped as in `reduction_max`,
    and that the first of equal values wins. A window with no number gives -inf,
    at position -1.
  }];
  let results = (outs MPS_FloatTensor:$result, Optional<MPS_IntegerTensor>:$indices);
}

def MPS_PoolingMaxGradientOp : MPS_PoolingOp<"pooling_max_gradient", Name,
    !con((ins MPS_FloatTensor:$gradient, MPS_NumberTensor:$source,
              Optional<MPS_IntegerTensor>:$shape), indicesMode)> {
  let summary = "Sends each gradient to the maximum of its window";
  let description = [{
    The source is the forward input or, if that input's shape follows, the
    forward indices. Their mode must cover every axis along which the window has
    several cells. An index out of range drops its gradient.
  }];
  let shapeOperands = ["Shape"];
}

def MPS_PoolingAverageOp : MPS_PoolingOp<"pooling_average", Api,
    (ins MPS_FloatTensor:$input, MPS_FlagAttr:$include_zero_padding)> {
  let summary = "The mean of each window";
  let description = [{
    Under `include_zero_padding` the divisor is the whole window, even where
    `ceil_mode` takes it past the padding, as on Apple's hardware. Otherwise only
    the input's cells count, and we guess that a window with none gives 0.
  }];
  let shapeRule = "return inferPooled(*this, getInput(), getCeilMode());";
}

def MPS_PoolingAverageGradientOp : MPS_PoolingOp<"pooling_average_gradient", Api,
    (ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input,
         MPS_FlagAttr:$include_zero_padding)> {
  let summary = "Spreads each gradient over its window, with the forward divisor";
  let shapeRule = "return inferPoolingGradient(*this, getCeilMode());";
}

def MPS_PoolingL2NormOp
    : MPS_PoolingOp<"pooling_l2_norm", Api, (ins MPS_FloatTensor:$input)> {
  let summary = "The square root of each window's sum of squares";
  let description = [{ We guess that the sum is not divided by the window's size. }];
  let shapeRule = "return inferPooled(*this, getInput(), getCeilMode());";
}

def MPS_PoolingL2NormGradientOp : MPS_PoolingOp<"pooling_l2_norm_gradient", Api,
    (ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input)> {
  let summary = "The gradient of `pooling_l2_norm`";
  let description = [{ We guess that a window of zeros passes no gradient. }];
  let shapeRule = "return inferPoolingGradient(*this, getCeilMode());";
}
