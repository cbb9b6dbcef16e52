// RUN: mps-opt %s --mps-choose-layouts | FileCheck %s

#same = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (j)>

// The operand lies transposed, so the result is stored that way too, and a view
// gives its readers the order that they expect.
// CHECK-LABEL: func.func @follows_operand
// CHECK: %[[STORED:.*]] = linalg.generic {{.*}} ins(%arg0 : tensor<3x5xf32>) outs(%{{.*}} : tensor<3x5xf32>)
// CHECK: arith.negf
// CHECK: %[[VIEW:.*]] = linalg.generic {{.*}} ins(%[[STORED]] : tensor<3x5xf32>) outs(%{{.*}} : tensor<5x3xf32>)
// CHECK-NEXT: ^bb0(%[[ELEMENT:.*]]: f32, %{{.*}}: f32):
// CHECK-NEXT: linalg.yield %[[ELEMENT]]
// CHECK: return %[[VIEW]]
func.func @follows_operand(%x: tensor<3x5xf32>) -> tensor<5x3xf32> {
  %empty = tensor.empty() : tensor<5x3xf32>
  %y = linalg.generic {indexing_maps = [#swap, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<3x5xf32>) outs(%empty : tensor<5x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %b = arith.negf %a : f32
    linalg.yield %b : f32
  } -> tensor<5x3xf32>
  return %y : tensor<5x3xf32>
}

// The operand of full size is in order already, and a broadcast one has no say.
// CHECK-LABEL: func.func @in_order
// CHECK: %[[Y:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<5x3xf32>)
// CHECK-NOT: linalg.generic
// CHECK: return %[[Y]]
func.func @in_order(%bias: tensor<3xf32>, %x: tensor<5x3xf32>) -> tensor<5x3xf32> {
  %empty = tensor.empty() : tensor<5x3xf32>
  %y = linalg.generic {indexing_maps = [#row, #same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%bias, %x : tensor<3xf32>, tensor<5x3xf32>) outs(%empty : tensor<5x3xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %c = arith.addf %a, %b : f32
    linalg.yield %c : f32
  } -> tensor<5x3xf32>
  return %y : tensor<5x3xf32>
}

// Transposed pieces are joined as they lie, and so along the other axis.
// CHECK-LABEL: func.func @concat
// CHECK: %[[STORED:.*]] = tensor.concat dim(1) {{.*}} -> tensor<3x10xf32>
// CHECK: ins(%[[STORED]] : tensor<3x10xf32>) outs(%{{.*}} : tensor<10x3xf32>)
func.func @concat(%x: tensor<3x5xf32>) -> tensor<10x3xf32> {
  %empty = tensor.empty() : tensor<5x3xf32>
  %t = linalg.generic {indexing_maps = [#swap, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<3x5xf32>) outs(%empty : tensor<5x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<5x3xf32>
  %y = tensor.concat dim(0) %t, %t : (tensor<5x3xf32>, tensor<5x3xf32>) -> tensor<10x3xf32>
  // A function's own result would stay as it is.
  %z = tensor.cast %y : tensor<10x3xf32> to tensor<10x3xf32>
  return %z : tensor<10x3xf32>
}
