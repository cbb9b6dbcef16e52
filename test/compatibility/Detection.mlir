func.func @non_maximum_suppression(%x0: tensor<2x41x4xf32>, %x1: tensor<2x41x1xf32>, %x2: tensor<2x41xui8>) -> tensor<2x41xsi32> {
  %r0 = "mps.non_maximum_suppression"(%x0, %x1, %x2) <{iou_threshold = 0.25 : f32, score_threshold = -0.5 : f32, per_class = true, coordinate_mode = #mps.box_coordinate_mode<CENTERS_WIDTH_FIRST>}> : (tensor<2x41x4xf32>, tensor<2x41x1xf32>, tensor<2x41xui8>) -> tensor<2x41xsi32>
  return %r0 : tensor<2x41xsi32>
}
