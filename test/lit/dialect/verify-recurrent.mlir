// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @bad_singlegate_rnn(%arg0: tensor<5x1x7xf32>, %arg1: tensor<2x2xf32>) {
  // expected-error @below {{the input must have the shape [5, 1, 2]}}
  %0 = "mps.singlegate_rnn"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>}> : (tensor<5x1x7xf32>, tensor<2x2xf32>) -> tensor<5x1x2xf32>
  return
}

// -----

func.func @bad_singlegate_rnn_gradient(%arg0: tensor<5x1x2xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<2x3xf32>, %arg3: tensor<2x3xf32>) {
  // expected-error @below {{the gradient must have the shape [5, 1, 2]}}
  %0:2 = "mps.singlegate_rnn_gradient"(%arg0, %arg1, %arg2, %arg3) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 0, 0, 0, 0, 0>}> : (tensor<5x1x2xf32>, tensor<2x2xf32>, tensor<2x3xf32>, tensor<2x3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}

// -----

func.func @bad_lstm(%arg0: tensor<5x1x7xf32>, %arg1: tensor<8x2xf32>) {
  // expected-error @below {{the input must have the shape [5, 1, 8]}}
  %0 = "mps.lstm"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0>}> : (tensor<5x1x7xf32>, tensor<8x2xf32>) -> tensor<5x1x2xf32>
  return
}

// -----

func.func @bad_lstm_gradient(%arg0: tensor<5x1x8xf32>, %arg1: tensor<8x2xf32>, %arg2: tensor<2x3xf32>, %arg3: tensor<2x3xf32>, %arg4: tensor<2x3xf32>) {
  // expected-error @below {{the gradient must have the shape [5, 1, 2]}}
  %0:2 = "mps.lstm_gradient"(%arg0, %arg1, %arg2, %arg3, %arg4) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> : (tensor<5x1x8xf32>, tensor<8x2xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}

// -----

func.func @bad_gru(%arg0: tensor<5x1x7xf32>, %arg1: tensor<6x2xf32>) {
  // expected-error @below {{the input must have the shape [5, 1, 6]}}
  %0 = "mps.gru"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0>}> : (tensor<5x1x7xf32>, tensor<6x2xf32>) -> tensor<5x1x2xf32>
  return
}

// -----

func.func @bad_gru_gradient(%arg0: tensor<5x1x6xf32>, %arg1: tensor<6x2xf32>, %arg2: tensor<2x3xf32>, %arg3: tensor<2x3xf32>, %arg4: tensor<2x3xf32>) {
  // expected-error @below {{the gradient must have the shape [5, 1, 2]}}
  %0:2 = "mps.gru_gradient"(%arg0, %arg1, %arg2, %arg3, %arg4) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0>}> : (tensor<5x1x6xf32>, tensor<6x2xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}
