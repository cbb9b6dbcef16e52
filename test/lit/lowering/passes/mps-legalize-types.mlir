// RUN: mps-opt %s --mps-legalize-types | FileCheck %s

// The product is rounded to f16 before the root is taken.
// CHECK-LABEL: func.func @half(%arg0: memref<i16>, %arg1: memref<i16>)
// CHECK: %[[SQUARE:.*]] = arith.mulf {{.*}} : f32
// CHECK-NEXT: arith.truncf %[[SQUARE]] : f32 to f16
// CHECK: %[[WIDE:.*]] = arith.extf {{.*}} : f16 to f32
// CHECK-NEXT: %[[ROOT:.*]] = math.sqrt %[[WIDE]] : f32
// CHECK-NEXT: %[[HALF:.*]] = arith.truncf %[[ROOT]] : f32 to f16
// CHECK-NEXT: %[[BITS:.*]] = arith.bitcast %[[HALF]] : f16 to i16
// CHECK-NEXT: memref.store %[[BITS]]
func.func @half(%in: memref<f16>, %out: memref<f16>) attributes {sched.kernel} {
  %x = memref.load %in[] : memref<f16>
  %square = arith.mulf %x, %x : f16
  %root = math.sqrt %square : f16
  memref.store %root, %out[] : memref<f16>
  return
}

// What only moves a bf16 moves its bits. Those of 1.0 are 0x3F80.
// CHECK-LABEL: func.func @moved(%arg0: memref<i8>, %arg1: memref<i16>)
// CHECK-NOT: f32
// CHECK: %[[ONE:.*]] = arith.constant 16256 : i16
// CHECK-NEXT: %[[Y:.*]] = arith.select %{{.*}}, %{{.*}}, %[[ONE]] : i16
// CHECK-NEXT: memref.store %[[Y]]
func.func @moved(%flag: memref<i1>, %data: memref<bf16>) attributes {sched.kernel} {
  %condition = memref.load %flag[] : memref<i1>
  %x = memref.load %data[] : memref<bf16>
  %one = arith.constant 1.0 : bf16
  %y = arith.select %condition, %x, %one : bf16
  memref.store %y, %data[] : memref<bf16>
  return
}

// A bool takes a byte, which is 0 or 1. The f32 stays as it is.
// CHECK-LABEL: func.func @bool(%arg0: memref<f32>, %arg1: memref<i8>)
// CHECK-NEXT: %[[X:.*]] = memref.load %arg0
// CHECK-NEXT: %[[IS_NAN:.*]] = arith.cmpf uno, %[[X]], %[[X]] : f32
// CHECK-NEXT: %[[BYTE:.*]] = arith.extui %[[IS_NAN]] : i1 to i8
// CHECK-NEXT: memref.store %[[BYTE]]
func.func @bool(%in: memref<f32>, %out: memref<i1>) attributes {sched.kernel} {
  %x = memref.load %in[] : memref<f32>
  %y = arith.cmpf uno, %x, %x : f32
  memref.store %y, %out[] : memref<i1>
  return
}

// CHECK-LABEL: func.func @no_kernel(%arg0: f16) -> f16
// CHECK-NEXT: arith.negf %arg0 : f16
func.func @no_kernel(%x: f16) -> f16 {
  %y = arith.negf %x : f16
  return %y : f16
}
