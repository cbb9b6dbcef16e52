// RUN: mps-opt %s --mps-bind-shapes=shapes=2x3,3x7 | FileCheck %s
// RUN: not mps-opt %s --mps-bind-shapes=shapes=2x3,4x7 2>&1 | FileCheck %s --check-prefix=CLASH
// RUN: not mps-opt %s --mps-bind-shapes 2>&1 | FileCheck %s --check-prefix=UNBOUND

// CHECK-LABEL: func.func @infers(%arg0: tensor<2x3xf32>, %arg1: tensor<3x7xf32>) -> tensor<2x7xf32>
// CLASH: the inner extents 3 and 4 differ
// UNBOUND: needs a shape for argument 0
func.func @infers(%a: tensor<?x?xf32>, %b: tensor<*xf32>) -> tensor<?x?xf32> {
  %c = "mps.matmul"(%a, %b) : (tensor<?x?xf32>, tensor<*xf32>) -> tensor<?x?xf32>
  return %c : tensor<?x?xf32>
}

// The product of the extents is folded, and so the reshape gets its shape.
// CHECK-LABEL: func.func @folds(%arg0: tensor<2x3xf32>) -> tensor<6xf32>
// CHECK-NOT: mps.shape
// CHECK-NOT: mps.reduction_product
// CHECK: %[[COUNT:.*]] = "mps.constant"() <{value = dense<6> : tensor<1xsi32>}>
// CHECK-NEXT: "mps.reshape"(%arg0, %[[COUNT]])
func.func @folds(%x: tensor<?x?xf32>) -> tensor<?xf32> {
  %axis = "mps.constant"() <{value = dense<0> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %shape = "mps.shape"(%x) : (tensor<?x?xf32>) -> tensor<2xsi32>
  %count = "mps.reduction_product"(%shape, %axis) <{keep_dims}> : (tensor<2xsi32>, tensor<1xsi32>) -> tensor<1xsi32>
  %y = "mps.reshape"(%x, %count) : (tensor<?x?xf32>, tensor<1xsi32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// A composite becomes core ops.
// CHECK-LABEL: func.func @expands
// CHECK: %[[ORDER:.*]] = "mps.constant"() <{value = dense<[1, 0]>
// CHECK-NEXT: %[[Y:.*]] = "mps.permute"(%arg0, %[[ORDER]]) {{.*}} -> tensor<3x2xf32>
// CHECK-NEXT: return %[[Y]]
func.func @expands(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %first = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %second = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %y = "mps.transpose"(%x, %first, %second) : (tensor<?x?xf32>, tensor<si32>, tensor<si32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// Floats are not folded, nor more integers than a shape could need.
// CHECK-LABEL: func.func @keeps
// CHECK: "mps.square"{{.*}} -> tensor<2xf32>
// CHECK: "mps.square"{{.*}} -> tensor<2000xsi32>
func.func @keeps() -> (tensor<2xf32>, tensor<2000xsi32>) {
  %floats = "mps.constant"() <{value = dense<3.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %many = "mps.constant"() <{value = dense<3> : tensor<2000xsi32>}> : () -> tensor<2000xsi32>
  %0 = "mps.square"(%floats) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "mps.square"(%many) : (tensor<2000xsi32>) -> tensor<2000xsi32>
  return %0, %1 : tensor<2xf32>, tensor<2000xsi32>
}
