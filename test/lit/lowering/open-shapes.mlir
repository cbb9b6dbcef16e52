// RUN: mps-opt %s '--mps-bind-shapes=shapes=?5x3,?7x3' | FileCheck %s

// Extents are formulas over the arguments' symbols, and not the examples.
// CHECK: "mps.concat"{{.*}} -> tensor<?x3xf32, #mps.extents<n0 + n1, 3>>
// CHECK: "mps.reshape"{{.*}} -> tensor<?xf32, #mps.extents<3 * n0 + 3 * n1>>
func.func @joins(%a: tensor<?x3xf32>, %b: tensor<?x3xf32>) -> tensor<?xf32> {
  %axis = "mps.constant"() <{value = dense<0> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %all = "mps.constant"() <{value = dense<-1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c = "mps.concat"(%a, %b, %axis) : (tensor<?x3xf32>, tensor<?x3xf32>, tensor<1xsi32>) -> tensor<?x3xf32>
  %y = "mps.reshape"(%c, %all) : (tensor<?x3xf32>, tensor<1xsi32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
