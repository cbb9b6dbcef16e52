func.func @singlegate_rnn(%x0: tensor<5x2x3xf16>, %x1: tensor<2x2x2xf16>, %x2: tensor<4x3xf16>, %x3: tensor<4xf16>, %x4: tensor<2x4xf16>, %x5: tensor<5x1x4xf16>) -> (tensor<5x2x4xf16>, tensor<5x2x4xf16>) {
  %r0, %r1 = "mps.singlegate_rnn"(%x0, %x1, %x2, %x3, %x4, %x5) <{training = true, activation = #mps.rnn_activation<HARD_SIGMOID>, bidirectional = true}> : (tensor<5x2x3xf16>, tensor<2x2x2xf16>, tensor<4x3xf16>, tensor<4xf16>, tensor<2x4xf16>, tensor<5x1x4xf16>) -> (tensor<5x2x4xf16>, tensor<5x2x4xf16>)
  return %r0, %r1 : tensor<5x2x4xf16>, tensor<5x2x4xf16>
}

func.func @singlegate_rnn_gradient(%x0: tensor<3x2x3xf32>, %x1: tensor<2x2x2xf32>, %x2: tensor<3x2x4xf32>, %x3: tensor<3x2x4xf32>, %x4: tensor<2x4xf32>, %x5: tensor<4x3xf32>, %x6: tensor<4xf32>, %x7: tensor<2x4xf32>, %x8: tensor<3x1x4xf32>) -> (tensor<3x2x3xf32>, tensor<2x2x2xf32>, tensor<4x3xf32>, tensor<4xf32>, tensor<2x4xf32>) {
  %r0, %r1, %r2, %r3, %r4 = "mps.singlegate_rnn_gradient"(%x0, %x1, %x2, %x3, %x4, %x5, %x6, %x7, %x8) <{activation = #mps.rnn_activation<HARD_SIGMOID>, bidirectional = true}> : (tensor<3x2x3xf32>, tensor<2x2x2xf32>, tensor<3x2x4xf32>, tensor<3x2x4xf32>, tensor<2x4xf32>, tensor<4x3xf32>, tensor<4xf32>, tensor<2x4xf32>, tensor<3x1x4xf32>) -> (tensor<3x2x3xf32>, tensor<2x2x2xf32>, tensor<4x3xf32>, tensor<4xf32>, tensor<2x4xf32>)
  return %r0, %r1, %r2, %r3, %r4 : tensor<3x2x3xf32>, tensor<2x2x2xf32>, tensor<4x3xf32>, tensor<4xf32>, tensor<2x4xf32>
}

func.func @lstm(%x0: tensor<5x2x3xf32>, %x1: tensor<2x8x2xf32>, %x2: tensor<16x3xf32>, %x3: tensor<16xf32>, %x4: tensor<2x4xf32>, %x5: tensor<2x4xf32>, %x6: tensor<5x1x4xf32>, %x7: tensor<2x8xf32>) -> (tensor<5x2x4xf32>, tensor<5x2x4xf32>, tensor<5x2x16xf32>) {
  %r0, %r1, %r2 = "mps.lstm"(%x0, %x1, %x2, %x3, %x4, %x5, %x6, %x7) <{training = true, forget_gate_last = true, bidirectional = true}> : (tensor<5x2x3xf32>, tensor<2x8x2xf32>, tensor<16x3xf32>, tensor<16xf32>, tensor<2x4xf32>, tensor<2x4xf32>, tensor<5x1x4xf32>, tensor<2x8xf32>) -> (tensor<5x2x4xf32>, tensor<5x2x4xf32>, tensor<5x2x16xf32>)
  return %r0, %r1, %r2 : tensor<5x2x4xf32>, tensor<5x2x4xf32>, tensor<5x2x16xf32>
}

func.func @lstm_gradient(%x0: tensor<3x2x8xf32>, %x1: tensor<8x2xf32>, %x2: tensor<3x2x2xf32>, %x3: tensor<3x2x8xf32>, %x4: tensor<3x2x2xf32>) -> (tensor<3x2x8xf32>, tensor<8x2xf32>) {
  %r0, %r1 = "mps.lstm_gradient"(%x0, %x1, %x2, %x3, %x4) <{reverse = true, activation = #mps.rnn_activation<NONE>, operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> : (tensor<3x2x8xf32>, tensor<8x2xf32>, tensor<3x2x2xf32>, tensor<3x2x8xf32>, tensor<3x2x2xf32>) -> (tensor<3x2x8xf32>, tensor<8x2xf32>)
  return %r0, %r1 : tensor<3x2x8xf32>, tensor<8x2xf32>
}

func.func @gru(%x0: tensor<5x2x3xf16>, %x1: tensor<2x6x2xf16>, %x2: tensor<12x3xf16>, %x3: tensor<12xf16>, %x4: tensor<2x4xf16>, %x5: tensor<5x1x4xf16>, %x6: tensor<4xf16>) -> (tensor<5x2x4xf16>, tensor<5x2x12xf16>) {
  %r0, %r1 = "mps.gru"(%x0, %x1, %x2, %x3, %x4, %x5, %x6) <{training = true, reset_after = true, reset_gate_first = true, bidirectional = true}> : (tensor<5x2x3xf16>, tensor<2x6x2xf16>, tensor<12x3xf16>, tensor<12xf16>, tensor<2x4xf16>, tensor<5x1x4xf16>, tensor<4xf16>) -> (tensor<5x2x4xf16>, tensor<5x2x12xf16>)
  return %r0, %r1 : tensor<5x2x4xf16>, tensor<5x2x12xf16>
}

func.func @gru_gradient(%x0: tensor<3x2x3xf32>, %x1: tensor<2x6x2xf32>, %x2: tensor<3x2x4xf32>, %x3: tensor<3x2x12xf32>, %x4: tensor<3x2x4xf32>, %x5: tensor<2x4xf32>, %x6: tensor<12x3xf32>, %x7: tensor<12xf32>, %x8: tensor<2x4xf32>, %x9: tensor<3x1x4xf32>, %x10: tensor<4xf32>) -> (tensor<3x2x3xf32>, tensor<2x6x2xf32>, tensor<12x3xf32>, tensor<12xf32>, tensor<2x4xf32>, tensor<4xf32>) {
  %r0, %r1, %r2, %r3, %r4, %r5 = "mps.gru_gradient"(%x0, %x1, %x2, %x3, %x4, %x5, %x6, %x7, %x8, %x9, %x10) <{reset_after = true, reset_gate_first = true, bidirectional = true}> : (tensor<3x2x3xf32>, tensor<2x6x2xf32>, tensor<3x2x4xf32>, tensor<3x2x12xf32>, tensor<3x2x4xf32>, tensor<2x4xf32>, tensor<12x3xf32>, tensor<12xf32>, tensor<2x4xf32>, tensor<3x1x4xf32>, tensor<4xf32>) -> (tensor<3x2x3xf32>, tensor<2x6x2xf32>, tensor<12x3xf32>, tensor<12xf32>, tensor<2x4xf32>, tensor<4xf32>)
  return %r0, %r1, %r2, %r3, %r4, %r5 : tensor<3x2x3xf32>, tensor<2x6x2xf32>, tensor<12x3xf32>, tensor<12xf32>, tensor<2x4xf32>, tensor<4xf32>
}
