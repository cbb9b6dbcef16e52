// RUN: mps-opt %s --split-input-file --mps-graph-pipeline --mps-conversion-pipeline --mps-schedule-pipeline --mps-kernel-pipeline \
// RUN:   | FileCheck %s --implicit-check-not=alloc --implicit-check-not=sched.copy

// A chain is one parallel vector loop. It stores once, but rounds at each op.
// CHECK: func.func @run() attributes {sched.arena_bytes = 0
// CHECK: sched.launch @kernel_0
// CHECK-NOT: sched.launch
// CHECK: func.func private @kernel_0
// CHECK: scf.parallel
// CHECK: scf.for
// CHECK: vector.load {{.*}} vector<16xi16>
// CHECK-NOT: store
// CHECK: arith.addf {{.*}} vector<16xf32>
// CHECK-NEXT: arith.truncf {{.*}} to vector<16xf16>
// CHECK-NOT: store
// CHECK: arith.mulf {{.*}} vector<16xf32>
// CHECK-NEXT: arith.truncf {{.*}} to vector<16xf16>
// CHECK-NOT: store
// CHECK: math.sqrt {{.*}} vector<16xf32>
// CHECK-NEXT: arith.truncf {{.*}} to vector<16xf16>
// CHECK: vector.store
// CHECK-NOT: store
func.func @chain(%x: tensor<512x1001xf16>, %bias: tensor<1001xf16>) -> tensor<512x1001xf16> {
  %0 = "mps.add"(%x, %bias) : (tensor<512x1001xf16>, tensor<1001xf16>) -> tensor<512x1001xf16>
  %1 = "mps.multiply"(%0, %x) : (tensor<512x1001xf16>, tensor<512x1001xf16>) -> tensor<512x1001xf16>
  %2 = "mps.square_root"(%1) : (tensor<512x1001xf16>) -> tensor<512x1001xf16>
  return %2 : tensor<512x1001xf16>
}

// -----

// A norm is one kernel that sums each row once.
// CHECK: func.func @run()
// CHECK: sched.launch @kernel_0
// CHECK-NOT: sched.launch
// CHECK: scf.parallel
// CHECK: scf.for {{.*}} iter_args({{.*}}) -> (vector<16xf32>)
// CHECK: math.rsqrt {{.*}} : f32
// CHECK: scf.for
// CHECK: vector.store
func.func @norm(%x: tensor<1024x256xf32>) -> tensor<1024x256xf32> {
  %axes = "mps.constant"() <{value = dense<1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %0 = "mps.square"(%x) : (tensor<1024x256xf32>) -> tensor<1024x256xf32>
  %1 = "mps.reduction_mean"(%0, %axes) <{keep_dims}> : (tensor<1024x256xf32>, tensor<1xsi32>) -> tensor<1024x1xf32>
  %2 = "mps.reciprocal_square_root"(%1) : (tensor<1024x1xf32>) -> tensor<1024x1xf32>
  %3 = "mps.multiply"(%x, %2) : (tensor<1024x256xf32>, tensor<1024x1xf32>) -> tensor<1024x256xf32>
  return %3 : tensor<1024x256xf32>
}

// -----

// A small kernel stays on one thread, and a reshape of a permute needs no
// division.
// CHECK: func.func private @kernel_0
// CHECK-NOT: scf.parallel
// CHECK-NOT: arith.divui
// CHECK: vector.load
func.func @merge_heads(%x: tensor<4x8x32xf32>) -> tensor<8x128xf32> {
  %order = "mps.constant"() <{value = dense<[1, 0, 2]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %shape = "mps.constant"() <{value = dense<[8, 128]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %0 = "mps.permute"(%x, %order) : (tensor<4x8x32xf32>, tensor<3xsi32>) -> tensor<8x4x32xf32>
  %1 = "mps.reshape"(%0, %shape) : (tensor<8x4x32xf32>, tensor<2xsi32>) -> tensor<8x128xf32>
  %2 = "mps.negative"(%1) : (tensor<8x128xf32>) -> tensor<8x128xf32>
  return %2 : tensor<8x128xf32>
}

// -----

// A transposition is tiled.
// CHECK: func.func private @kernel_0
// CHECK: scf.parallel
// CHECK: arith.muli %{{.*}}, %c32
// CHECK: scf.for %{{.*}} to %c32 step %c16
// CHECK: vector.gather
func.func @transpose(%x: tensor<1024x1024xf32>) -> tensor<1024x1024xf32> {
  %order = "mps.constant"() <{value = dense<[1, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %0 = "mps.permute"(%x, %order) : (tensor<1024x1024xf32>, tensor<2xsi32>) -> tensor<1024x1024xf32>
  %1 = "mps.negative"(%0) : (tensor<1024x1024xf32>) -> tensor<1024x1024xf32>
  return %1 : tensor<1024x1024xf32>
}
