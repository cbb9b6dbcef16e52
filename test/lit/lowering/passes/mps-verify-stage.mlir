// RUN: mps-opt %s --split-input-file --verify-diagnostics --mps-verify-stage=allowed=func,mps.add | FileCheck %s

// A whole dialect may be allowed, or one op of it. Nothing is rewritten.
// CHECK-LABEL: func.func @allowed
// CHECK-NEXT: %[[SUM:.*]] = "mps.add"(%arg0, %arg0)
// CHECK-NEXT: return %[[SUM]]
func.func @allowed(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "mps.add"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// Every offender is named, not only the first.
func.func @others(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{'mps.square' op may not leave this stage}}
  %y = "mps.square"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  // expected-error @below {{'arith.negf' op may not leave this stage}}
  %z = arith.negf %y : tensor<4xf32>
  return %z : tensor<4xf32>
}

// -----

func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  // expected-error @below {{'mps.add' op still has a dynamic shape}}
  %y = "mps.add"(%x, %x) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
