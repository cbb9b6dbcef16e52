// Each op whose meaning changed after format revision 1. Release 0.1.0 converted
// this to the other files of this folder, and ran it to give results.npz.
func.func @main(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<6xf32>, tensor<7xsi32>, tensor<2x1x?xf32>, tensor<2x1x?xf32>, tensor<2x1x?xf32>) {
  %low = "mps.constant"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %high = "mps.constant"() <{value = dense<3.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %roots = "mps.square_root"(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %clamped = "mps.clamp"(%roots, %low, %high) : (tensor<?xf32>, tensor<f32>, tensor<1xf32>) -> tensor<?xf32>

  %means = "mps.pooling_average"(%x) <{window_sizes = dense<2> : tensor<1xui64>, strides = dense<2> : tensor<1xui64>, ceil_mode = true, include_zero_padding = true}> : (tensor<?xf32>) -> tensor<?xf32>
  %shares = "mps.pooling_average_gradient"(%means, %x) <{window_sizes = dense<2> : tensor<1xui64>, strides = dense<2> : tensor<1xui64>, ceil_mode = true, include_zero_padding = true}> : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>

  %state = "mps.constant"() <{value = dense<[1, 2, 3, 4, 5, 6, 7]> : tensor<7xsi32>}> : () -> tensor<7xsi32>
  %count = "mps.constant"() <{value = dense<6> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %drawn, %next = "mps.random_uniform"(%state, %count) : (tensor<7xsi32>, tensor<1xsi32>) -> (tensor<6xf32>, tensor<7xsi32>)

  %x1 = "mps.constant"() <{value = dense<-0.5> : tensor<2x1x1xf32>}> : () -> tensor<2x1x1xf32>
  %r1 = "mps.constant"() <{value = dense<0.25> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %h1, %rnn = "mps.singlegate_rnn"(%x1, %r1) <{training = true}> : (tensor<2x1x1xf32>, tensor<1x1xf32>) -> (tensor<2x1x1xf32>, tensor<2x1x?xf32>)
  %x3 = "mps.constant"() <{value = dense<-0.5> : tensor<2x1x3xf32>}> : () -> tensor<2x1x3xf32>
  %r3 = "mps.constant"() <{value = dense<0.25> : tensor<3x1xf32>}> : () -> tensor<3x1xf32>
  %h3, %gru = "mps.gru"(%x3, %r3) <{training = true, reset_after = true}> : (tensor<2x1x3xf32>, tensor<3x1xf32>) -> (tensor<2x1x1xf32>, tensor<2x1x?xf32>)
  %x4 = "mps.constant"() <{value = dense<-0.5> : tensor<2x1x4xf32>}> : () -> tensor<2x1x4xf32>
  %r4 = "mps.constant"() <{value = dense<0.25> : tensor<4x1xf32>}> : () -> tensor<4x1xf32>
  %h4, %c4, %lstm = "mps.lstm"(%x4, %r4) <{training = true}> : (tensor<2x1x4xf32>, tensor<4x1xf32>) -> (tensor<2x1x1xf32>, tensor<2x1x1xf32>, tensor<2x1x?xf32>)
  return %clamped, %means, %shares, %drawn, %next, %rnn, %gru, %lstm : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<6xf32>, tensor<7xsi32>, tensor<2x1x?xf32>, tensor<2x1x?xf32>, tensor<2x1x?xf32>
}
