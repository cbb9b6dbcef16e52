// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @box_size(%arg0: tensor<1x5x3xf32>, %arg1: tensor<1x5x1xf32>) {
  // expected-error @below {{[?, ?, 4]}}
  %0 = "mps.non_maximum_suppression"(%arg0, %arg1) <{
    iou_threshold = 0.5 : f32, score_threshold = 0.0 : f32
  }> : (tensor<1x5x3xf32>, tensor<1x5x1xf32>) -> tensor<*xsi32>
  return
}

// -----

func.func @classes_with_several_scores(%arg0: tensor<1x5x4xf32>, %arg1: tensor<1x5x2xf32>, %arg2: tensor<1x5xsi32>) {
  // expected-error @below {{[1, 5, 1]}}
  %0 = "mps.non_maximum_suppression"(%arg0, %arg1, %arg2) <{
    iou_threshold = 0.5 : f32, score_threshold = 0.0 : f32
  }> : (tensor<1x5x4xf32>, tensor<1x5x2xf32>, tensor<1x5xsi32>) -> tensor<*xsi32>
  return
}

// -----

func.func @no_scores(%arg0: tensor<1x5x4xf32>, %arg1: tensor<1x5x0xf32>) {
  // expected-error @below {{needs a score for each box}}
  %0 = "mps.non_maximum_suppression"(%arg0, %arg1) <{
    iou_threshold = 0.5 : f32, score_threshold = 0.0 : f32
  }> : (tensor<1x5x4xf32>, tensor<1x5x0xf32>) -> tensor<*xsi32>
  return
}
