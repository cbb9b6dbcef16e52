// Windows of any reduction, and windows laid out as columns.

include "dialect/IR/Window.td"

def MPS_StencilOp : MPS_Op<"stencil", Api> {
  let summary = "Reduces the products of the weights with each window of the input";
  let description = [{
    The window covers the last axes, one for each axis of the weights: four in
    Apple's API, and up to four here. Beyond the border it reads as
    `boundary_mode` says, however far. The periodic modes have the period L - 1
    of Apple's example. Under EXPLICIT_OFFSET the first window starts at
    `offsets`, and the padding decides only the result's shape.

    We guess that MIN and MAX skip NaN as the reductions do, and that the
    ARGUMENT modes give the row-major si32 position in the window of the first
    best product, or -1 if all are NaN.
  }];
  let arguments = !con((ins MPS_FloatTensor:$input, MPS_FloatTensor:$weights,
      DefaultValuedAttr<MPS_ReductionModeAttr, "::mps::ReductionMode::SUM">:$reduction_mode,
      DefaultValuedAttr<MPS_PaddingModeAttr, "::mps::PaddingMode::ZERO">:$boundary_mode,
      DefaultValuedAttr<MPS_FloatAttr, "0.0f">:$padding_constant,
      OptionalAttr<MPS_IntegersAttr>:$offsets), windowAttributes);
  let results = (outs MPS_NumberTensor:$result);
  let members = [{
    ::mlir::FailureOr<Window> getWindow();
    bool givesPositions() {
      return getReductionMode() == ReductionMode::ARGUMENT_MIN ||
             getReductionMode() == ReductionMode::ARGUMENT_MAX;
    }
    /// What lies beyond the border in the modes that do not read the input.
    double getFill() {
      return getBoundaryMode() == PaddingMode::CONSTANT
                 ? getPaddingConstant() : 0;
    }
  }];
}

class MPS_ColumnsOp<string mnemonic, MPS_Evidence evidence, dag operands>
    : MPS_Op<mnemonic, evidence> {
  let arguments = !con(operands, windowAttributes, (ins
      MPS_IntegersAttr:$kernel_sizes,
      DefaultValuedAttr<MPS_TensorDataLayoutAttr, "::mps::TensorDataLayout::NCHW">:$data_layout));
  let results = (outs MPS_NumberTensor:$result);
  let members = [{
    /// Over the height and the width of the image.
    ::mlir::FailureOr<Window> getWindow(const Extents &image);
    bool isChannelsLast() { return getDataLayout() == TensorDataLayout::NHWC; }
  }];
}

def MPS_ImToColOp : MPS_ColumnsOp<"im_to_col", Api, (ins MPS_NumberTensor:$input)> {
  let summary = "Unfolds each window of an image into a column";
  let description = [{
    The lists cover the height and the width, and padding reads 0. The result's
    layout is our guess, after PyTorch's `unfold`: [N, C * kH * kW, windows] for
    NCHW, and [N, windows, kH * kW * C] for NHWC.
  }];
}

def MPS_ColToImOp : MPS_ColumnsOp<"col_to_im", Api,
    (ins MPS_NumberTensor:$input, MPS_IntegerTensor:$shape)> {
  let summary = "Folds the columns of `im_to_col` into an image of the given shape";
  let description = [{
    The shape has all four extents. We guess that overlapping cells add up.
  }];
  let shapeOperands = ["Shape"];
}
