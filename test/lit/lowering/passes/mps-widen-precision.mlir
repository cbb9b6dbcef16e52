// RUN: mps-opt %s --mps-widen-precision | FileCheck %s

// Inputs and weights stay narrow, and are widened where they are read. No
// result is rounded after that, not even by a cast.
// CHECK-LABEL: func.func @results(%arg0: tensor<4xf16>) -> tensor<4xf32>
// CHECK-NEXT: %[[W:.*]] = "mps.constant"() {{.*}} -> tensor<4xf16>
// CHECK-NEXT: %[[WIDE_X:.*]] = "mps.cast"(%arg0) <{resultElementType = f32}>
// CHECK-NEXT: %[[WIDE_W:.*]] = "mps.cast"(%[[W]]) <{resultElementType = f32}>
// CHECK-NEXT: %[[SUM:.*]] = "mps.add"(%[[WIDE_X]], %[[WIDE_W]]) {{.*}} -> tensor<4xf32>
// CHECK-NEXT: %[[Y:.*]] = "mps.cast"(%[[SUM]]) <{resultElementType = f32}>
// CHECK-NEXT: return %[[Y]]
func.func @results(%x: tensor<4xf16>) -> tensor<4xbf16> {
  %w = "mps.constant"() <{value = dense<0.5> : tensor<4xf16>}> : () -> tensor<4xf16>
  %sum = "mps.add"(%x, %w) : (tensor<4xf16>, tensor<4xf16>) -> tensor<4xf16>
  %y = "mps.cast"(%sum) <{resultElementType = bf16}> : (tensor<4xf16>) -> tensor<4xbf16>
  return %y : tensor<4xbf16>
}

// State is the one kind of argument that is widened, since it holds results.
// CHECK-LABEL: func.func @state(%arg0: tensor<4xf32>) -> (tensor<4xf32> {mps.state_of = 0 : index})
// CHECK-NEXT: "mps.square"(%arg0)
func.func @state(%old: tensor<4xf16>) -> (tensor<4xf16> {mps.state_of = 0 : index}) {
  %new = "mps.square"(%old) : (tensor<4xf16>) -> tensor<4xf16>
  return %new : tensor<4xf16>
}

// The bits that are reinterpreted are still those of an f16, and integers keep
// their width.
// CHECK-LABEL: func.func @bits(%arg0: tensor<4xf16>) -> tensor<4xsi16>
// CHECK: %[[SQUARE:.*]] = "mps.square"{{.*}} -> tensor<4xf32>
// CHECK-NEXT: %[[HALF:.*]] = "mps.cast"(%[[SQUARE]]) <{resultElementType = f16}>
// CHECK-NEXT: %[[BITS:.*]] = "mps.reinterpret_cast"(%[[HALF]])
// CHECK-NEXT: "mps.negative"(%[[BITS]]) {{.*}} -> tensor<4xsi16>
func.func @bits(%x: tensor<4xf16>) -> tensor<4xsi16> {
  %0 = "mps.square"(%x) : (tensor<4xf16>) -> tensor<4xf16>
  %1 = "mps.reinterpret_cast"(%0) <{resultElementType = si16}> : (tensor<4xf16>) -> tensor<4xsi16>
  %2 = "mps.negative"(%1) : (tensor<4xsi16>) -> tensor<4xsi16>
  return %2 : tensor<4xsi16>
}

// No wide copy of a whole table is made, and a weight keeps its one cast.
// CHECK-LABEL: func.func @weights
// CHECK-NEXT: %[[W:.*]] = "mps.constant"
// CHECK: %[[ROWS:.*]] = "mps.gather"(%[[W]], {{.*}} -> tensor<2xf16>
// CHECK-NEXT: %[[WIDE:.*]] = "mps.cast"(%[[W]])
// CHECK-NEXT: %[[WIDE_ROWS:.*]] = "mps.cast"(%[[ROWS]])
// CHECK-NEXT: return %[[WIDE_ROWS]], %[[WIDE]]
func.func @weights(%i: tensor<2xsi32>) -> (tensor<2xf16>, tensor<4xf32>) {
  %w = "mps.constant"() <{value = dense<0.5> : tensor<4xf16>}> : () -> tensor<4xf16>
  %axis = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %rows = "mps.gather"(%w, %i, %axis) : (tensor<4xf16>, tensor<2xsi32>, tensor<si32>) -> tensor<2xf16>
  %wide = "mps.cast"(%w) <{resultElementType = f32}> : (tensor<4xf16>) -> tensor<4xf32>
  return %rows, %wide : tensor<2xf16>, tensor<4xf32>
}
