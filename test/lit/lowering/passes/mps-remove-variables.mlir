// RUN: mps-opt %s --mps-remove-variables | FileCheck %s --implicit-check-not=_variable --implicit-check-not=variable_

// Each read gives what was assigned last. The final state is one more result,
// which names its argument.
// CHECK-LABEL: func.func @state(
// CHECK-SAME: -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32> {mps.state_of = 1 : index})
// CHECK-NEXT: %[[SUM:.*]] = "mps.add"(%arg1, %arg0)
// CHECK-NEXT: %[[SQUARE:.*]] = "mps.square"(%[[SUM]])
// CHECK-NEXT: return %arg1, %[[SUM]], %[[SQUARE]] :
func.func @state(%x: tensor<4xf32>, %state: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %v = "mps.variable_from_tensor"(%state) : (tensor<4xf32>) -> tensor<4xf32>
  %first = "mps.read_variable"(%v) : (tensor<4xf32>) -> tensor<4xf32>
  %sum = "mps.add"(%first, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  "mps.assign_variable"(%v, %sum) : (tensor<4xf32>, tensor<4xf32>) -> ()
  %second = "mps.read_variable"(%v) : (tensor<4xf32>) -> tensor<4xf32>
  %square = "mps.square"(%second) : (tensor<4xf32>) -> tensor<4xf32>
  "mps.assign_variable"(%v, %square) : (tensor<4xf32>, tensor<4xf32>) -> ()
  return %first, %second : tensor<4xf32>, tensor<4xf32>
}

// A function without state gains no result.
// CHECK-LABEL: func.func @pure(%arg0: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT: %[[Y:.*]] = "mps.square"(%arg0)
// CHECK-NEXT: return %[[Y]] :
func.func @pure(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "mps.square"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
