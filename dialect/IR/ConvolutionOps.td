// Convolutions. Kernels are not flipped, and there is no bias operand.

include "dialect/IR/OpBase.td"

defvar explicitStyle = DefaultValuedAttr<MPS_PaddingStyleAttr, "::mps::PaddingStyle::EXPLICIT">;

// Strides, dilations and padding have an entry for every dimension of the
// data, in the order of its layout.
defvar convAttributes = (ins
    MPS_TensorDataLayoutAttr:$data_layout,
    MPS_IntegersAttr:$dilation_rates,
    MPS_IntegersAttr:$explicit_padding,
    MPS_IntAttr:$groups,
    explicitStyle:$padding_style,
    MPS_IntegersAttr:$strides,
    MPS_TensorDataLayoutAttr:$weights_layout);
defvar convSlots = ["data_layout", "dilation_rates", "explicit_padding",
                    "groups", "padding_style", "strides", "weights_layout"];

def MPS_Conv2DOp : MPS_Op<"conv_2d", File, [SameOperandsAndResultElementType]> {
  let summary = "A grouped convolution over two spatial axes";
  let arguments = !con((ins MPS_FloatTensor:$input, MPS_FloatTensor:$weights),
                       convAttributes);
  let results = (outs MPS_FloatTensor:$result);
  let slots = convSlots;
}

def MPS_Conv2DDataGradientOp : MPS_Op<"conv_2d_data_gradient", File> {
  let summary = "The transposed convolution";
  let description = [{
    The attributes are those of the `conv_2d` that takes a tensor of the given
    shape to one shaped like the input.
  }];
  let arguments = !con((ins MPS_FloatTensor:$input, MPS_FloatTensor:$weights,
                            MPS_IntegerTensor:$shape), convAttributes);
  let results = (outs MPS_FloatTensor:$result);
  let slots = convSlots;
  let shapeOperands = ["Shape"];
}

def MPS_DepthwiseConv3DOp
    : MPS_Op<"depthwise_conv_3d", File, [SameOperandsAndResultElementType]> {
  let summary = "Convolves each channel alone, over the last four axes";
  let description = [{
    The channel axis, -4 by default, has the same place in the input and the
    weights. Strides, dilations and padding cover the other three in order.
  }];
  let arguments = (ins MPS_FloatTensor:$input, MPS_FloatTensor:$weights,
                       OptionalAttr<MPS_IntAttr>:$channel_axis,
                       MPS_IntegersAttr:$dilation_rates,
                       MPS_IntegersAttr:$explicit_padding,
                       explicitStyle:$padding_style,
                       MPS_IntegersAttr:$strides);
  let results = (outs MPS_FloatTensor:$result);
  let slots = ["channel_axis?", "dilation_rates", "explicit_padding",
               "padding_style", "strides"];
}
