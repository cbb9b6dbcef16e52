// RUN: not mps-opt %s --mps-bind-shapes 2>&1 | FileCheck %s --implicit-check-not=error:

// The op is valid, but what it expands into is not. That is said once.
// CHECK: error: 'mps.get_coordinates' op cannot give positions up to 5000000000
func.func @main(%x: tensor<1x5000000000xf32>) -> tensor<*xf32> {
  %all = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  %y = "mps.band_part"(%x, %all, %all) : (tensor<1x5000000000xf32>, tensor<si32>, tensor<si32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
