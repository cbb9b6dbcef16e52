// The probes that take more than one op. A blank line ends each.

func.func @variable(%x: tensor<2xf32>) -> tensor<2xf32> {
  %own = "mps.variable"() <{value = dense<[0.5, -2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %read = "mps.read_variable"(%own) : (tensor<2xf32>) -> tensor<2xf32>
  %sum = "mps.add"(%x, %read) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %sum : tensor<2xf32>
}

func.func @state(%x: tensor<4xf16>, %state: tensor<4xf16>) -> tensor<4xf16>
    attributes {mps.stateInputIndices = array<i64: 1>} {
  %given = "mps.variable_from_tensor"(%state) : (tensor<4xf16>) -> tensor<4xf16>
  %old = "mps.read_variable"(%given) : (tensor<4xf16>) -> tensor<4xf16>
  %sum = "mps.add"(%old, %x) : (tensor<4xf16>, tensor<4xf16>) -> tensor<4xf16>
  "mps.assign_variable"(%given, %sum) : (tensor<4xf16>, tensor<4xf16>) -> ()
  %new = "mps.read_variable"(%given) : (tensor<4xf16>) -> tensor<4xf16>
  %square = "mps.square"(%new) : (tensor<4xf16>) -> tensor<4xf16>
  return %square : tensor<4xf16>
}

func.func @if(%x: tensor<4xf32>) -> tensor<4xf32> {
  %axes = "mps.constant"() <{value = dense<0> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %zero = "mps.constant"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
  %mean = "mps.reduction_mean"(%x, %axes) <{keep_dims}> : (tensor<4xf32>, tensor<1xsi32>) -> tensor<1xf32>
  %p = "mps.greater"(%mean, %zero) : (tensor<1xf32>, tensor<f32>) -> tensor<1xi1>
  %y = "mps.if"(%p) ({
    %a = "mps.sin"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    "mps.yield"(%a) : (tensor<4xf32>) -> ()
  }, {
    %b = "mps.cos"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    "mps.yield"(%b) : (tensor<4xf32>) -> ()
  }) : (tensor<1xi1>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

func.func @while(%x: tensor<1xf32>) -> tensor<1xf32> {
  %limit = "mps.constant"() <{value = dense<100.0> : tensor<f32>}> : () -> tensor<f32>
  %y = "mps.while"(%x) ({
  ^bb0(%a: tensor<1xf32>):
    %goesOn = "mps.greater"(%limit, %a) : (tensor<f32>, tensor<1xf32>) -> tensor<1xi1>
    "mps.condition"(%goesOn, %a) : (tensor<1xi1>, tensor<1xf32>) -> ()
  }, {
  ^bb0(%b: tensor<1xf32>):
    %next = "mps.square"(%b) : (tensor<1xf32>) -> tensor<1xf32>
    "mps.yield"(%next) : (tensor<1xf32>) -> ()
  }) : (tensor<1xf32>) -> tensor<1xf32>
  return %y : tensor<1xf32>
}

func.func @for(%x: tensor<4xf32>) -> tensor<4xf32> {
  %lower = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %upper = "mps.constant"() <{value = dense<3> : tensor<si32>}> : () -> tensor<si32>
  %step = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %y = "mps.for"(%lower, %upper, %step, %x) ({
  ^bb0(%index: tensor<si32>, %a: tensor<4xf32>):
    %next = "mps.cos"(%a) : (tensor<4xf32>) -> tensor<4xf32>
    "mps.yield"(%next) : (tensor<4xf32>) -> ()
  }) : (tensor<si32>, tensor<si32>, tensor<si32>, tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

func.func @control_dependency(%x: tensor<4xf32>) -> tensor<4xf32> {
  %first = "mps.sin"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %y = "mps.control_dependency"(%first) ({
    %second = "mps.cos"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    "mps.yield"(%second) : (tensor<4xf32>) -> ()
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

func.func @call(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "mps.call"(%x) <{callee = @callee}> : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
func.func private @callee(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "mps.square"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

func.func @rnn_backward(%x: tensor<3x1x2xf32>, %r: tensor<2x2xf32>, %g: tensor<3x1x2xf32>) -> (tensor<3x1x2xf32>, tensor<2x2xf32>) {
  %h, %saved = "mps.singlegate_rnn"(%x, %r) <{training = true, activation = #mps.rnn_activation<TANH>}> : (tensor<3x1x2xf32>, tensor<2x2xf32>) -> (tensor<3x1x2xf32>, tensor<3x1x2xf32>)
  %dx, %dr = "mps.singlegate_rnn_gradient"(%x, %r, %g, %saved) <{activation = #mps.rnn_activation<TANH>}> : (tensor<3x1x2xf32>, tensor<2x2xf32>, tensor<3x1x2xf32>, tensor<3x1x2xf32>) -> (tensor<3x1x2xf32>, tensor<2x2xf32>)
  return %dx, %dr : tensor<3x1x2xf32>, tensor<2x2xf32>
}

func.func @lstm_backward(%x: tensor<3x1x8xf32>, %r: tensor<8x2xf32>, %g: tensor<3x1x2xf32>) -> (tensor<3x1x8xf32>, tensor<8x2xf32>) {
  %h, %c, %saved = "mps.lstm"(%x, %r) <{training = true}> : (tensor<3x1x8xf32>, tensor<8x2xf32>) -> (tensor<3x1x2xf32>, tensor<3x1x2xf32>, tensor<3x1x8xf32>)
  %dx, %dr = "mps.lstm_gradient"(%x, %r, %g, %saved, %c) : (tensor<3x1x8xf32>, tensor<8x2xf32>, tensor<3x1x2xf32>, tensor<3x1x8xf32>, tensor<3x1x2xf32>) -> (tensor<3x1x8xf32>, tensor<8x2xf32>)
  return %dx, %dr : tensor<3x1x8xf32>, tensor<8x2xf32>
}

func.func @gru_backward(%x: tensor<3x1x6xf32>, %r: tensor<6x2xf32>, %g: tensor<3x1x2xf32>) -> (tensor<3x1x6xf32>, tensor<6x2xf32>) {
  %h, %saved = "mps.gru"(%x, %r) <{training = true}> : (tensor<3x1x6xf32>, tensor<6x2xf32>) -> (tensor<3x1x2xf32>, tensor<3x1x6xf32>)
  %dx, %dr = "mps.gru_gradient"(%x, %r, %g, %saved, %h) : (tensor<3x1x6xf32>, tensor<6x2xf32>, tensor<3x1x2xf32>, tensor<3x1x6xf32>, tensor<3x1x2xf32>) -> (tensor<3x1x6xf32>, tensor<6x2xf32>)
  return %dx, %dr : tensor<3x1x6xf32>, tensor<6x2xf32>
}

func.func @through_f8(%x: tensor<6xf32>) -> (tensor<6xf32>, tensor<6xf32>) {
  %a = "mps.cast"(%x) <{resultElementType = f8E4M3FN}> : (tensor<6xf32>) -> tensor<6xf8E4M3FN>
  %b = "mps.cast"(%x) <{resultElementType = f8E5M2}> : (tensor<6xf32>) -> tensor<6xf8E5M2>
  %c = "mps.cast"(%a) <{resultElementType = f32}> : (tensor<6xf8E4M3FN>) -> tensor<6xf32>
  %d = "mps.cast"(%b) <{resultElementType = f32}> : (tensor<6xf8E5M2>) -> tensor<6xf32>
  return %c, %d : tensor<6xf32>, tensor<6xf32>
}

func.func @palette(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %indices = "mps.constant"() <{value = dense<[[0, 1, 2, 3], [3, 3, 0, 2]]> : tensor<2x4xui2>}> : () -> tensor<2x4xui2>
  %table = "mps.constant"() <{value = dense<[0.5, -1.0, 2.0, 4.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %weight = "mps.dequantize_lut"(%indices, %table) : (tensor<2x4xui2>, tensor<4xf32>) -> tensor<2x4xf32>
  %y = "mps.multiply"(%x, %weight) : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}

func.func @sorted_places(%x: tensor<3x7xf32>) -> tensor<3x7xsi32> {
  %axis = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %values, %places = "mps.sort"(%x, %axis) : (tensor<3x7xf32>, tensor<si32>) -> (tensor<3x7xf32>, tensor<3x7xsi32>)
  return %places : tensor<3x7xsi32>
}

func.func @transform_of_pairs(%x: tensor<3x8x2xf32>) -> tensor<3x8x2xf32> {
  %axes = "mps.constant"() <{value = dense<1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %z = "mps.reinterpret_cast"(%x) <{resultElementType = complex<f32>}> : (tensor<3x8x2xf32>) -> tensor<3x8x1xcomplex<f32>>
  %bins = "mps.fast_fourier_transform"(%z, %axes) : (tensor<3x8x1xcomplex<f32>>, tensor<1xsi32>) -> tensor<3x8x1xcomplex<f32>>
  %y = "mps.reinterpret_cast"(%bins) <{resultElementType = f32}> : (tensor<3x8x1xcomplex<f32>>) -> tensor<3x8x2xf32>
  return %y : tensor<3x8x2xf32>
}

func.func @half_transform(%x: tensor<3x8x1xf32>) -> tensor<3x5x2xf32> {
  %axes = "mps.constant"() <{value = dense<1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %bins = "mps.real_to_hermitean_fft"(%x, %axes) : (tensor<3x8x1xf32>, tensor<1xsi32>) -> tensor<3x5x1xcomplex<f32>>
  %y = "mps.reinterpret_cast"(%bins) <{resultElementType = f32}> : (tensor<3x5x1xcomplex<f32>>) -> tensor<3x5x2xf32>
  return %y : tensor<3x5x2xf32>
}

func.func @loss_of_classes(%logits: tensor<4x3xf32>, %classes: tensor<4xsi64>) -> tensor<4xf32> {
  %depth = "mps.constant"() <{value = dense<3> : tensor<si32>}> : () -> tensor<si32>
  %axis = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %shape = "mps.constant"() <{value = dense<4> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %labels = "mps.one_hot"(%classes, %depth) <{dtype = f32}> : (tensor<4xsi64>, tensor<si32>) -> tensor<4x3xf32>
  %loss = "mps.softmax_cross_entropy"(%logits, %labels, %axis) <{reduction = #mps.loss_reduction<NONE>}> : (tensor<4x3xf32>, tensor<4x3xf32>, tensor<si32>) -> tensor<4x1xf32>
  %y = "mps.reshape"(%loss, %shape) : (tensor<4x1xf32>, tensor<1xsi32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
