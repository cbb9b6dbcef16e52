// RUN: mps-opt %s --mps-build-loops | FileCheck %s

#same = affine_map<(i, j) -> (i, j)>

// The result becomes the last buffer. Both axes are walked alike, so they merge
// into one loop, which is too short to share among threads.
// CHECK-LABEL: func.func private @small(%arg0: memref<32xf32>, %arg1: memref<32xf32>) attributes {sched.kernel}
// CHECK-NOT: scf.parallel
// CHECK: scf.for %[[I:.*]] = %c0{{.*}} to %c32
// CHECK-NOT: scf.for
// CHECK: %[[X:.*]] = memref.load %arg0[%[[I]]]
// CHECK-NEXT: %[[Y:.*]] = arith.negf %[[X]]
// CHECK: memref.store %[[Y]], %arg1[%[[I]]]
// CHECK-NEXT: } {sched.vectorize}
func.func private @small(%x: tensor<4x8xf32>) -> tensor<4x8xf32> attributes {sched.kernel} {
  %empty = tensor.empty() : tensor<4x8xf32>
  %y = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4x8xf32>) outs(%empty : tensor<4x8xf32>) {
  ^bb0(%a: f32, %out: f32):
    %b = arith.negf %a : f32
    linalg.yield %b : f32
  } -> tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}

// The runtime learns from an attribute how many tasks there are.
// CHECK-LABEL: func.func private @large
// CHECK-SAME: sched.tasks = [[TASKS:[0-9]+]] : index
// CHECK: scf.parallel {{.*}} to (%c[[TASKS]]{{(_[0-9]+)?}})
// CHECK: } {sched.vectorize}
func.func private @large(%x: tensor<1024x1024xf32>) -> tensor<1024x1024xf32> attributes {sched.kernel} {
  %empty = tensor.empty() : tensor<1024x1024xf32>
  %y = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<1024x1024xf32>) outs(%empty : tensor<1024x1024xf32>) {
  ^bb0(%a: f32, %out: f32):
    %b = arith.negf %a : f32
    linalg.yield %b : f32
  } -> tensor<1024x1024xf32>
  return %y : tensor<1024x1024xf32>
}

// Writes that may collide keep their order, however many there are.
// CHECK-LABEL: func.func private @colliding
// CHECK-NOT: scf.parallel
// CHECK: %[[OFFSET:.*]] = memref.load %arg1
// CHECK: memref.load %arg2[%[[OFFSET]]]
// CHECK: memref.store %{{.*}}, %arg2[%[[OFFSET]]]
// CHECK-NOT: sched.vectorize
func.func private @colliding(%x: tensor<1000000xf32>, %offsets: tensor<1000000xindex>) -> tensor<8xf32> attributes {sched.kernel} {
  %empty = tensor.empty() : tensor<8xf32>
  %y = sched.scatter %x into %empty[0 + %offsets] : tensor<1000000xf32>, tensor<1000000xindex> into tensor<8xf32> {
  ^bb0(%old: f32, %update: f32):
    %sum = arith.addf %old, %update : f32
    sched.yield %sum : f32
  }
  return %y : tensor<8xf32>
}

// CHECK-LABEL: func.func @no_kernel(%arg0: tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: return %arg0
func.func @no_kernel(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}
