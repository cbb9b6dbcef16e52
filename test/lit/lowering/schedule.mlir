// RUN: mps-opt %s --split-input-file --mps-graph-pipeline --mps-conversion-pipeline --mps-schedule-pipeline \
// RUN:   | FileCheck %s --implicit-check-not=alloc --implicit-check-not=sched.copy

// Weights are packed once, in @prepare. Equal layers share a kernel, and all
// that is in between lies in two slots of the arena.
// CHECK: sched.primitive @primitive_0 = #sched.matmul<{{.*}}> packed [false, true]
// CHECK: sched.primitive @primitive_1 = #sched.softmax
// CHECK: func.func @prepare()
// CHECK: sched.pack @primitive_0
// CHECK-NOT: sched.pack
// CHECK: func.func @run() attributes {sched.arena_bytes = 128 : index}
// CHECK-NOT: "weight"
// CHECK: sched.invoke @primitive_0
// CHECK: sched.launch @kernel_0
// CHECK: sched.invoke @primitive_0
// CHECK: sched.launch @kernel_0
// CHECK: sched.buffer "result"
// CHECK-NEXT: sched.invoke @primitive_1
// CHECK-NOT: @kernel_1
func.func @layers(%x: tensor<8x2xf32>) -> tensor<8x2xf32> {
  %w = "mps.constant"() <{value = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %axis = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %0 = "mps.matmul"(%x, %w) : (tensor<8x2xf32>, tensor<2x2xf32>) -> tensor<8x2xf32>
  %1 = "mps.gelu"(%0) : (tensor<8x2xf32>) -> tensor<8x2xf32>
  %2 = "mps.matmul"(%1, %w) : (tensor<8x2xf32>, tensor<2x2xf32>) -> tensor<8x2xf32>
  %3 = "mps.gelu"(%2) : (tensor<8x2xf32>) -> tensor<8x2xf32>
  %4 = "mps.softmax"(%3, %axis) : (tensor<8x2xf32>, tensor<si32>) -> tensor<8x2xf32>
  return %4 : tensor<8x2xf32>
}

// -----

// The data stays channels-last between two convolutions.
// CHECK: #sched.convolution
// CHECK: func.func @run()
// CHECK: sched.invoke @primitive_0
// CHECK: sched.launch @{{.*}} : memref<1x5x7x3xf32>, memref<1x5x7x3xf32>
// CHECK-NOT: sched.launch
// CHECK: sched.invoke @primitive_0
func.func @layout(%x: tensor<1x3x5x7xf32>, %w: tensor<3x3x1x1xf32>) -> tensor<1x3x5x7xf32> {
  %0 = "mps.conv_2d"(%x, %w) <{data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64, strides = dense<1> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>}> : (tensor<1x3x5x7xf32>, tensor<3x3x1x1xf32>) -> tensor<1x3x5x7xf32>
  %1 = "mps.swish"(%0) : (tensor<1x3x5x7xf32>) -> tensor<1x3x5x7xf32>
  %2 = "mps.conv_2d"(%1, %w) <{data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64, strides = dense<1> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>}> : (tensor<1x3x5x7xf32>, tensor<3x3x1x1xf32>) -> tensor<1x3x5x7xf32>
  return %2 : tensor<1x3x5x7xf32>
}

// -----

// State is updated where it lies.
// CHECK: func.func @run() attributes {sched.arena_bytes = 0 : index}
// CHECK: %[[STATE:.*]] = sched.buffer "argument" + 64 : memref<4x8xf32>
// CHECK-NEXT: sched.launch @kernel_0(%{{.*}}, %[[STATE]])
// CHECK-NEXT: return
func.func @cache(%cache: tensor<4x8xf32>, %row: tensor<1x8xf32>) {
  %start = "mps.constant"() <{value = dense<2> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %end = "mps.constant"() <{value = dense<3> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %stride = "mps.constant"() <{value = dense<1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %variable = "mps.variable_from_tensor"(%cache) : (tensor<4x8xf32>) -> tensor<4x8xf32>
  %old = "mps.read_variable"(%variable) : (tensor<4x8xf32>) -> tensor<4x8xf32>
  %new = "mps.strided_slice_update"(%old, %row, %start, %end, %stride) : (tensor<4x8xf32>, tensor<1x8xf32>, tensor<1xsi32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<4x8xf32>
  "mps.assign_variable"(%variable, %new) : (tensor<4x8xf32>, tensor<4x8xf32>) -> ()
  return
}

// -----

// The matmul calls the bias and the activation on each tile, and it takes f16
// weights as they are.
// CHECK: sched.primitive @primitive_0 = #sched.matmul<> {{.*}} {epilogue = @epilogue_0, sums_type = tensor<8x32xf32>} : (tensor<8x4xf32>, tensor<4x32xf16>, tensor<1x32xf16>) -> tensor<8x32xf16>
// CHECK: func.func @run()
// CHECK: sched.buffer "result"
// CHECK-NEXT: sched.invoke @primitive_0
// CHECK-NEXT: return
func.func @epilogue(%x: tensor<8x4xf16>, %w: tensor<4x32xf16>, %bias: tensor<1x32xf16>) -> tensor<8x32xf16> {
  %0 = "mps.matmul"(%x, %w) : (tensor<8x4xf16>, tensor<4x32xf16>) -> tensor<8x32xf16>
  %1 = "mps.add"(%0, %bias) : (tensor<8x32xf16>, tensor<1x32xf16>) -> tensor<8x32xf16>
  %2 = "mps.gelu"(%1) : (tensor<8x32xf16>) -> tensor<8x32xf16>
  return %2 : tensor<8x32xf16>
}

// -----

// CHECK: sched.primitive @primitive_0 = #sched.transpose<shape = [2, 1600, 3], strides = [4800, 1, 1600], offset = [0]>
// CHECK-NOT: sched.launch
func.func @transpose(%x: tensor<2x3x40x40xf32>) -> tensor<2x40x40x3xf32> {
  %order = "mps.constant"() <{value = dense<[0, 2, 3, 1]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %0 = "mps.permute"(%x, %order) : (tensor<2x3x40x40xf32>, tensor<4xsi32>) -> tensor<2x40x40x3xf32>
  return %0 : tensor<2x40x40x3xf32>
}

// -----

// A norm is one pass over memory.
// CHECK: func.func @run() attributes {sched.arena_bytes = 0 : index}
// CHECK: sched.launch
// CHECK-NEXT: return
func.func @norm(%x: tensor<64x32xf32>, %gamma: tensor<32xf32>) -> tensor<64x32xf32> {
  %axes = "mps.constant"() <{value = dense<1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %0 = "mps.layer_norm"(%x, %axes, %gamma, %gamma) : (tensor<64x32xf32>, tensor<1xsi32>, tensor<32xf32>, tensor<32xf32>) -> tensor<64x32xf32>
  return %0 : tensor<64x32xf32>
}

// -----

// The first product may reach the second band by band.
// CHECK: sched.invoke @primitive_0({{.*}}) {feeds_next}
// CHECK: sched.invoke @primitive_1({{[^)]*}}) :
func.func @bands(%x: tensor<4096x2xf32>) -> tensor<4096x2xf32> {
  %w = "mps.constant"() <{value = dense<[[1., 2., 3., 4.], [5., 6., 7., 8.]]> : tensor<2x4xf32>}> : () -> tensor<2x4xf32>
  %0 = "mps.matmul"(%x, %w) : (tensor<4096x2xf32>, tensor<2x4xf32>) -> tensor<4096x4xf32>
  %1 = "mps.matmul"(%0, %w) <{transpose_rhs = true}> : (tensor<4096x4xf32>, tensor<2x4xf32>) -> tensor<4096x2xf32>
  return %1 : tensor<4096x2xf32>
}
