// Reading a tensor between its cells. Cell i has its centre at position i.

include "dialect/IR/OpBase.td"

defvar bilinear = DefaultValuedAttr<MPS_ResizeModeAttr, "::mps::ResizeMode::BILINEAR">;
defvar samplingAttributes = (ins
    MPS_FlagAttr:$align_corners,
    DefaultValuedAttr<MPS_NearestRoundingModeAttr,
        "::mps::NearestRoundingMode::ROUND_PREFER_CEIL">:$nearest_rounding_mode);

class MPS_ResizeBase<string mnemonic, MPS_Evidence evidence, dag operands>
    : MPS_Op<mnemonic, evidence> {
  let arguments = !con(operands, (ins Optional<TensorOf<[F32]>>:$scale_offset,
      bilinear:$mode, MPS_FlagAttr:$center_result,
      OptionalAttr<MPS_TensorDataLayoutAttr>:$layout), samplingAttributes);
  let results = (outs MPS_NativeTensor:$result);
  let members = "::mlir::FailureOr<Shape> getResizedAxes();";
}

def MPS_ResizeOp : MPS_ResizeBase<"resize", Api,
    (ins MPS_NativeTensor:$input, MPS_IntegerTensor:$size)> {
  let summary = "Resamples a tensor to a new size";
  let description = [{
    The size has an entry for each of D, H and W in the layout, or for every axis
    if there is none. BILINEAR is linear along each of them, and takes floats.

    Result cell i reads the position i * in / out, or (i + 0.5) * in / out - 0.5
    under `center_result`, or i * (in - 1) / (out - 1) under `align_corners`,
    which wins. These are exact. `scale_offset` holds all scales and then all
    offsets, and gives (i - offset) / scale in f32 arithmetic instead.

    We guess that positions are clamped to the tensor, NaN to its start, that
    aligned corners put a single result cell at 0, and that a cell of weight 0
    is not read.
  }];
  let shapeOperands = ["Size"];
}

def MPS_ResizeGradientOp : MPS_ResizeBase<"resize_gradient", Api,
    (ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input)> {
  let summary = "The adjoint of `resize`; only the shape of the input matters";
}

def MPS_SampleGridOp : MPS_Op<"sample_grid", Name> {
  let summary = "Samples an NCHW or NHWC image at coordinates [N, H, W, 2]";
  let description = [{
    Coordinates count pixels, or run from -1 to 1 under `normalize_coordinates`:
    between the centres of the edge pixels under `align_corners`, else between
    their outer edges. `relative_coordinates` makes them offsets from the result
    cell's own position. Cells beyond the border follow `padding_mode`, with a
    constant of 0 by default.

    We guess that a pair is (x, y), that a normalised offset is scaled but not
    shifted, and that a cell of weight 0 is not read. Positions are clamped to
    2^31 either way, and NaN counts as the lowest.
  }];
  let arguments = !con((ins MPS_FloatTensor:$input, MPS_FloatTensor:$coordinates,
      Optional<MPS_FloatTensor>:$constant,
      DefaultValuedAttr<MPS_TensorDataLayoutAttr, "::mps::TensorDataLayout::NCHW">:$layout,
      MPS_FlagAttr:$normalize_coordinates, MPS_FlagAttr:$relative_coordinates,
      DefaultValuedAttr<MPS_PaddingModeAttr, "::mps::PaddingMode::CONSTANT">:$padding_mode,
      bilinear:$sampling_mode), samplingAttributes);
  let results = (outs MPS_FloatTensor:$result);
  let members = [{
    /// The width follows it.
    int64_t getHeightAxis() { return getLayout() == TensorDataLayout::NHWC ? 1 : 2; }
  }];
}
