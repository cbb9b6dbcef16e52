// RUN: mps-opt %s --split-input-file --mps-canonicalize-nans | FileCheck %s

module attributes {mps.deterministic} {
  // CHECK-LABEL: func.func @computed
  // CHECK: %[[ROOT:.*]] = math.sqrt
  // CHECK-DAG: %[[IS_NAN:.*]] = arith.cmpf {{uno|une}}, %[[ROOT]], %[[ROOT]]
  // CHECK-DAG: %[[NAN:.*]] = arith.constant 0x7FC00000 : f32
  // CHECK: %[[Y:.*]] = arith.select %[[IS_NAN]], %[[NAN]], %[[ROOT]]
  // CHECK-NEXT: memref.store %[[Y]]
  func.func @computed(%in: memref<f32>, %out: memref<f32>) {
    %x = memref.load %in[] : memref<f32>
    %root = math.sqrt %x : f32
    memref.store %root, %out[] : memref<f32>
    return
  }

  // The bits also show in a bitcast, and in the sign that copysign takes.
  // CHECK-LABEL: func.func @seen
  // CHECK: %[[ROOT:.*]] = math.sqrt
  // CHECK: %[[BITS:.*]] = arith.select %{{.*}}, %{{.*}}, %[[ROOT]]
  // CHECK-NEXT: arith.bitcast %[[BITS]]
  // CHECK: %[[SIGN:.*]] = arith.select %{{.*}}, %{{.*}}, %[[ROOT]]
  // CHECK-NEXT: math.copysign %[[ROOT]], %[[SIGN]]
  func.func @seen(%x: f32) -> (i32, f32) {
    %root = math.sqrt %x : f32
    %bits = arith.bitcast %root : f32 to i32
    %signed = math.copysign %root, %root : f32
    return %bits, %signed : i32, f32
  }

  // A NaN that is only moved keeps its payload.
  // CHECK-LABEL: func.func @moved
  // CHECK: %[[Y:.*]] = arith.select %arg0
  // CHECK-NEXT: memref.store %[[Y]]
  func.func @moved(%condition: i1, %in: memref<f32>, %out: memref<f32>) {
    %x = memref.load %in[] : memref<f32>
    %zero = arith.constant 0.0 : f32
    %y = arith.select %condition, %x, %zero : f32
    memref.store %y, %out[] : memref<f32>
    return
  }
}

// -----

// Other modules do not pay for it.
// CHECK-LABEL: func.func @any_nan
// CHECK: %[[ROOT:.*]] = math.sqrt
// CHECK-NEXT: memref.store %[[ROOT]]
func.func @any_nan(%x: f32, %out: memref<f32>) {
  %root = math.sqrt %x : f32
  memref.store %root, %out[] : memref<f32>
  return
}
