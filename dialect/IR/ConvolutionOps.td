// Convolutions and their gradients. Kernels are not flipped, and there is no
// bias operand. A gradient has the attributes of its forward op.

include "dialect/IR/Window.td"

// In the ops that name their layouts, strides, dilations and padding have an
// entry for every dimension of the data, in the order of its layout.
defvar conv2DAttributes = (ins
    MPS_TensorDataLayoutAttr:$data_layout,
    MPS_IntegersAttr:$dilation_rates,
    MPS_IntegersAttr:$explicit_padding,
    MPS_IntAttr:$groups,
    explicitStyle:$padding_style,
    MPS_IntegersAttr:$strides,
    MPS_TensorDataLayoutAttr:$weights_layout);
defvar conv2DSlots = ["data_layout", "dilation_rates", "explicit_padding",
                      "groups", "padding_style", "strides", "weights_layout"];

defvar layoutAttributes = !con(windowAttributes, (ins
    MPS_TensorDataLayoutAttr:$data_layout,
    MPS_TensorDataLayoutAttr:$weights_layout));
defvar groupedAttributes =
    !con(layoutAttributes, (ins OptionalAttr<MPS_IntAttr>:$groups));
defvar depthwise3DAttributes =
    !con(windowAttributes, (ins OptionalAttr<MPS_IntAttr>:$channel_axis));

// `roles` says which tensors of the forward convolution the first two operands
// are; see ConvolutionGeometry.h.
class MPS_ConvolutionOp<string mnemonic, MPS_Evidence evidence, string kind,
                        list<string> roles, list<Trait> traits = []>
    : MPS_Op<mnemonic, evidence, traits> {
  let results = (outs MPS_FloatTensor:$result);
  let members = [{
    ::mlir::FailureOr<ConvolutionGeometry> getGeometry() {
      return getConvolutionGeometry(*this, ConvolutionKind::}] # kind # [{,
          ConvolutionRole::}] # !interleave(roles, ", ConvolutionRole::") # [{);
    }
  }];
  let shapeRule = "return inferConvolution(*this, getGeometry());";
}

class MPS_ForwardOp<string mnemonic, MPS_Evidence evidence, string kind,
                    dag attributes>
    : MPS_ConvolutionOp<mnemonic, evidence, kind, ["Input", "Weights"],
                        [SameOperandsAndResultElementType]> {
  let arguments = !con((ins MPS_FloatTensor:$input, MPS_FloatTensor:$weights),
                       attributes);
}

class MPS_DataGradientOp<string mnemonic, MPS_Evidence evidence, string kind,
                         dag attributes, string role = "Output">
    : MPS_ConvolutionOp<mnemonic, evidence, kind, [role, "Weights"]> {
  let arguments = !con((ins MPS_FloatTensor:$input, MPS_FloatTensor:$weights,
                            MPS_IntegerTensor:$shape), attributes);
  let shapeOperands = ["Shape"];
}

class MPS_WeightsGradientOp<string mnemonic, MPS_Evidence evidence, string kind,
                            dag attributes,
                            list<string> roles = ["Output", "Input"]>
    : MPS_ConvolutionOp<mnemonic, evidence, kind, roles> {
  let arguments = !con((ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input,
                            MPS_IntegerTensor:$shape), attributes);
  let shapeOperands = ["Shape"];
}

def MPS_Conv2DOp : MPS_ForwardOp<"conv_2d", File, "Dense2D", conv2DAttributes> {
  let summary = "A grouped convolution over two spatial axes";
  let slots = conv2DSlots;
}

def MPS_Conv2DDataGradientOp
    : MPS_DataGradientOp<"conv_2d_data_gradient", File, "Dense2D", conv2DAttributes> {
  let summary = "The transposed convolution";
  let description = [{
    The attributes are those of the `conv_2d` that takes a tensor of the given
    shape to one shaped like the input.
  }];
  let slots = conv2DSlots;
}

def MPS_Conv2DWeightsGradientOp
    : MPS_WeightsGradientOp<"conv_2d_weights_gradient", Api, "Dense2D", groupedAttributes> {
  let summary = "The gradient of `conv_2d` for weights of the given shape";
}

def MPS_ConvTranspose2DOp
    : MPS_DataGradientOp<"conv_transpose_2d", Api, "Dense2D", groupedAttributes> {
  let summary = "The same computation as `conv_2d_data_gradient`";
  let description = [{
    The O axis of the weights runs over the channels of the input.
  }];
}

def MPS_ConvTranspose2DDataGradientOp
    : MPS_DataGradientOp<"conv_transpose_2d_data_gradient", Api, "Dense2D",
                         groupedAttributes, "Input"> {
  let summary = "The gradient of `conv_transpose_2d` for its input, which is a `conv_2d`";
}

def MPS_ConvTranspose2DWeightsGradientOp
    : MPS_WeightsGradientOp<"conv_transpose_2d_weights_gradient", Api, "Dense2D",
                            groupedAttributes, ["Input", "Output"]> {
  let summary = "The gradient of `conv_transpose_2d` for weights of the given shape";
}

def MPS_Conv3DOp : MPS_ForwardOp<"conv_3d", Api, "Dense3D", groupedAttributes> {
  let summary = "A grouped convolution over three spatial axes";
  let description = [{
    The data is NCDHW or NDHWC, and the weights OIDHW or DHWIO. We guess that
    the lists have an entry for each of the five axes, after `conv_2d`.
  }];
}

def MPS_Conv3DDataGradientOp
    : MPS_DataGradientOp<"conv_3d_data_gradient", Api, "Dense3D", groupedAttributes> {
  let summary = "The gradient of `conv_3d` for an input of the given shape";
}

def MPS_Conv3DWeightsGradientOp
    : MPS_WeightsGradientOp<"conv_3d_weights_gradient", Api, "Dense3D", groupedAttributes> {
  let summary = "The gradient of `conv_3d` for weights of the given shape";
}

def MPS_DepthwiseConv2DOp
    : MPS_ForwardOp<"depthwise_conv_2d", Api, "Depthwise2D", layoutAttributes> {
  let summary = "Convolves each channel alone, over two spatial axes";
  let description = [{
    The I axis of the weights runs over the channels, and the O axis over the M
    filters of each. We guess that filter m of channel c gives the output
    channel c * M + m.
  }];
}

def MPS_DepthwiseConv2DDataGradientOp
    : MPS_DataGradientOp<"depthwise_conv_2d_data_gradient", Api, "Depthwise2D",
                         layoutAttributes> {
  let summary = "The gradient of `depthwise_conv_2d` for an input of the given shape";
}

def MPS_DepthwiseConv2DWeightsGradientOp
    : MPS_WeightsGradientOp<"depthwise_conv_2d_weights_gradient", Api, "Depthwise2D",
                            layoutAttributes> {
  let summary = "The gradient of `depthwise_conv_2d` for weights of the given shape";
}

def MPS_DepthwiseConv3DOp
    : MPS_ForwardOp<"depthwise_conv_3d", File, "Depthwise3D",
                    (ins OptionalAttr<MPS_IntAttr>:$channel_axis,
                         MPS_IntegersAttr:$dilation_rates,
                         MPS_IntegersAttr:$explicit_padding,
                         explicitStyle:$padding_style,
                         MPS_IntegersAttr:$strides)> {
  let summary = "Convolves each channel alone, over the last four axes";
  let description = [{
    The channel axis, -4 by default, has the same place in the input and the
    weights. Strides, dilations and padding cover the other three in order.
  }];
  let slots = ["channel_axis?", "dilation_rates", "explicit_padding",
               "padding_style", "strides"];
}

def MPS_DepthwiseConv3DDataGradientOp
    : MPS_DataGradientOp<"depthwise_conv_3d_data_gradient", Name, "Depthwise3D",
                         depthwise3DAttributes> {
  let summary = "The gradient of `depthwise_conv_3d` for an input of the given shape";
}

def MPS_DepthwiseConv3DWeightsGradientOp
    : MPS_WeightsGradientOp<"depthwise_conv_3d_weights_gradient", Api, "Depthwise3D",
                            depthwise3DAttributes> {
  let summary = "The gradient of `depthwise_conv_3d` for weights of the given shape";
}
