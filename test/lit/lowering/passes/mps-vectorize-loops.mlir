// RUN: mps-opt %s --mps-vectorize-loops | FileCheck %s --implicit-check-not=sched.vectorize

// The last vector of 40 elements starts at 24, and overlaps the one before it.
// CHECK-LABEL: func.func @overlap
// CHECK: scf.for %[[I:.*]] = %c0{{.*}} to %c40{{.*}} step %c16
// CHECK: %[[FIRST:.*]] = arith.minui %[[I]], %c24
// CHECK: %[[X:.*]] = vector.load %arg0[%[[FIRST]]] {{.*}} vector<16xf32>
// CHECK: %[[Y:.*]] = arith.negf %[[X]]
// CHECK: vector.store %[[Y]], %arg1[%[[FIRST]]]
// CHECK-NOT: scf.for
func.func @overlap(%in: memref<40xf32>, %out: memref<40xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  scf.for %i = %c0 to %c40 step %c1 {
    %x = memref.load %in[%i] : memref<40xf32>
    %y = arith.negf %x : f32
    memref.store %y, %out[%i] : memref<40xf32>
  } {sched.vectorize}
  return
}

// A sum may count nothing twice. Its 16 lanes take 32 elements and are folded
// in halves, and a scalar loop goes on from there.
// CHECK-LABEL: func.func @sum
// CHECK: scf.for {{.*}} to %c32{{.*}} step %c16{{.*}} -> (vector<16xf32>)
// CHECK: arith.addf {{.*}} : vector<8xf32>
// CHECK: arith.addf {{.*}} : vector<4xf32>
// CHECK: arith.addf {{.*}} : vector<2xf32>
// CHECK: arith.addf {{.*}} : vector<1xf32>
// CHECK: %[[TOTAL:.*]] = arith.addf %arg1, %{{.*}} : f32
// CHECK: scf.for %{{.*}} = %c32{{.*}} to %c40 step %c1 iter_args(%{{.*}} = %[[TOTAL]])
func.func @sum(%in: memref<40xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %total = scf.for %i = %c0 to %c40 step %c1 iter_args(%sum = %start) -> f32 {
    %x = memref.load %in[%i] : memref<40xf32>
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  } {sched.vectorize}
  return %total : f32
}

// One loop is not marked, and the other depends on the order of its steps.
// CHECK-LABEL: func.func @scalar
// CHECK-NOT: vector
// CHECK: return
func.func @scalar(%data: memref<40xf32>, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  scf.for %i = %c0 to %c40 step %c1 {
    memref.store %start, %data[%i] : memref<40xf32>
  }
  %last = scf.for %i = %c0 to %c40 step %c1 iter_args(%running = %start) -> f32 {
    %x = memref.load %data[%i] : memref<40xf32>
    %next = arith.subf %x, %running : f32
    scf.yield %next : f32
  } {sched.vectorize}
  return %last : f32
}

// Its vectors would only be gathered and stored.
// CHECK-LABEL: func.func @open_and_strided
// CHECK-NOT: vector
// CHECK: return
func.func @open_and_strided(%in: memref<?xf32>, %out: memref<?xf32>, %count: index, %stride: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %count step %c1 {
    %place = arith.muli %i, %stride : index
    %x = memref.load %in[%place] : memref<?xf32>
    memref.store %x, %out[%i] : memref<?xf32>
  } {sched.vectorize}
  return
}
