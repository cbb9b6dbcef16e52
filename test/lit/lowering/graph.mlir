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

// CHECK-LABEL: func.func @empty_sum
// CHECK-NEXT: %[[ZEROS:.*]] = "mps.constant"() <{value = dense<0.0{{.*}}> : tensor<3x5xf32>}>
// CHECK-NEXT: return %[[ZEROS]]
func.func @empty_sum(%a: tensor<3x0xf32>, %b: tensor<0x5xf32>) -> tensor<3x5xf32> {
  %c = "mps.matmul"(%a, %b) : (tensor<3x0xf32>, tensor<0x5xf32>) -> tensor<3x5xf32>
  return %c : tensor<3x5xf32>
}
