// DEFINE: %{vectorize} = mps-opt %s --split-input-file --mps-conversion-pipeline --mps-schedule-pipeline \
// DEFINE:   --mps-build-loops --mps-vectorize-loops --cse
// RUN: %{vectorize} --mps-interleave-iterations | FileCheck %s
// RUN: %{vectorize} --mps-interleave-iterations=count=1 | FileCheck %s --check-prefix=ONE

// Seven vectors of a long chain go in threes, and the last trip repeats the seventh.
// CHECK-LABEL: func.func private @kernel_0
// CHECK-DAG: %[[STEP:.*]] = arith.constant 48 : index
// CHECK: scf.for {{.*}} step %[[STEP]]
// CHECK-COUNT-2: arith.minsi
// CHECK-COUNT-3: vector.load
// CHECK-COUNT-3: vector.store
// CHECK-NOT: vector.store
// ONE-LABEL: func.func private @kernel_0
// ONE: vector.store
// ONE-NOT: vector.store
// ONE: return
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
