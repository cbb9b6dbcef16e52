// RUN: mps-opt %s --split-input-file --mps-graph-pipeline | FileCheck %s
// RUN: mps-opt %s --split-input-file --mps-graph-pipeline=wide | FileCheck %s --check-prefix=WIDE

// A shape that is computed from constants is folded.
// CHECK-LABEL: func.func @folds_shape(%{{.*}}: tensor<12xf32>) -> tensor<6x2xf32>
// CHECK-NOT: mps.concat
// CHECK: dense<[6, -1]>
func.func @folds_shape(%x: tensor<12xf32>) -> tensor<*xf32> {
  %axis = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %three = "mps.constant"() <{value = dense<3> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %rest = "mps.constant"() <{value = dense<-1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %six = "mps.add"(%three, %three) : (tensor<1xsi32>, tensor<1xsi32>) -> tensor<1xsi32>
  %shape = "mps.concat"(%six, %rest, %axis) : (tensor<1xsi32>, tensor<1xsi32>, tensor<si32>) -> tensor<?xsi32>
  %y = "mps.reshape"(%x, %shape) : (tensor<12xf32>, tensor<?xsi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

// CHECK-LABEL: func.func @state(
// CHECK-SAME: -> (tensor<4xf16>, tensor<4xf16> {mps.state_of = 0 : index})
// CHECK-NEXT: %[[NEW:.*]] = "mps.square"(%arg0)
// CHECK-NEXT: return %arg0, %[[NEW]]
// WIDE-LABEL: func.func @state(%arg0: tensor<4xf32>)
// WIDE-NOT: f16
// WIDE: return
"mps.module"() ({
  "mps.func"() <{sym_name = "state", function_type = (tensor<4xf16>) -> tensor<4xf16>}> ({
  ^bb0(%x: tensor<4xf16>):
    %variable = "mps.variable_from_tensor"(%x) : (tensor<4xf16>) -> tensor<4xf16>
    %old = "mps.read_variable"(%variable) : (tensor<4xf16>) -> tensor<4xf16>
    %new = "mps.square"(%old) : (tensor<4xf16>) -> tensor<4xf16>
    "mps.assign_variable"(%variable, %new) : (tensor<4xf16>, tensor<4xf16>) -> ()
    "mps.return"(%old) : (tensor<4xf16>) -> ()
  }) : () -> ()
}) : () -> ()

// -----

// A composite computes in f32 and rounds once.
// CHECK-LABEL: func.func @composite
// CHECK: "mps.cast"(%arg0) <{resultElementType = f32}>
// CHECK: "mps.subtract"
// CHECK-NOT: f16
// CHECK: "mps.cast"({{.*}}) <{resultElementType = f16}>
func.func @composite(%x: tensor<8xf16>) -> tensor<f16> {
  %y = "mps.reduction_variance"(%x) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (tensor<8xf16>) -> tensor<f16>
  return %y : tensor<f16>
}
