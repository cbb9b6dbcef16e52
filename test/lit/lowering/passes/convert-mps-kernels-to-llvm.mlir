// RUN: mps-opt %s --convert-mps-kernels-to-llvm | FileCheck %s --implicit-check-not=@run

// The schedule is data for the runtime, and is not compiled.
func.func @run() {
  return
}

// A kernel finds its buffers in a table, and runs only the tasks in the range
// that it is given. A weight may lie at any address.
// CHECK-LABEL: llvm.func @kernel(
// CHECK-SAME: %[[TABLE:.*]]: !llvm.ptr, %[[BEGIN:.*]]: i64, %[[END:.*]]: i64)
// CHECK-NEXT: llvm.getelementptr %[[TABLE]][0]
// CHECK: llvm.getelementptr %[[TABLE]][1]
// CHECK: llvm.br ^[[TEST:.*]](%[[BEGIN]] : i64)
// CHECK: ^[[TEST]](%[[TASK:.*]]: i64):
// CHECK-NEXT: llvm.icmp "slt" %[[TASK]], %[[END]]
// CHECK: %[[X:.*]] = llvm.load %{{.*}} {alignment = 1 : i64} : !llvm.ptr -> f32
// CHECK: llvm.store %[[X]]
func.func private @kernel(%in: memref<8xf32>, %out: memref<8xf32>) attributes {sched.kernel, sched.tasks = 8 : index} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    %x = memref.load %in[%i] : memref<8xf32>
    memref.store %x, %out[%i] : memref<8xf32>
  }
  return
}

// A product and a sum round apart: nothing allows LLVM to contract them.
// CHECK-LABEL: llvm.func @rounds_twice(
// CHECK: %[[SQUARE:.*]] = llvm.fmul %[[X:.*]], %[[X]] : f32
// CHECK-NEXT: llvm.fadd %[[SQUARE]], %[[X]] : f32
func.func private @rounds_twice(%data: memref<f32>) attributes {sched.kernel} {
  %x = memref.load %data[] : memref<f32>
  %square = arith.mulf %x, %x : f32
  %y = arith.addf %square, %x : f32
  memref.store %y, %data[] : memref<f32>
  return
}
