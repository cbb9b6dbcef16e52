// RUN: mps-opt %s --split-input-file --mps-graph-pipeline --mps-conversion-pipeline \
// RUN:   --mps-schedule-pipeline --mps-kernel-pipeline | FileCheck %s

// Seven vectors of a long chain go in threes, and the last trip repeats the seventh.
// CHECK-LABEL: func.func private @kernel_0
// CHECK-DAG: %[[STEP:.*]] = arith.constant 48 : index
// CHECK: scf.for {{.*}} step %[[STEP]]
// CHECK-COUNT-2: arith.minsi
// CHECK-COUNT-3: vector.load
// CHECK-COUNT-3: vector.store
// CHECK-NOT: vector.store
func.func @main(%x: tensor<112xf32>) -> tensor<112xf32> {
  %y = "mps.gelu"(%x) : (tensor<112xf32>) -> tensor<112xf32>
  return %y : tensor<112xf32>
}

// -----

// A short chain is left alone.
// CHECK-LABEL: func.func private @kernel_0
// CHECK: vector.store
// CHECK-NOT: vector.store
func.func @main(%x: tensor<112xf32>) -> tensor<112xf32> {
  %y = "mps.relu"(%x) : (tensor<112xf32>) -> tensor<112xf32>
  return %y : tensor<112xf32>
}
