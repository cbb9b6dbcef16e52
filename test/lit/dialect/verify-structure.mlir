// RUN: mps-opt %s --split-input-file --verify-diagnostics

"mps.func"() <{function_type = (tensor<2xf32>) -> tensor<?xf32>, sym_name = "accepts_a_more_precise_value"}> ({
^bb0(%arg0: tensor<2xf32>):
  "mps.return"(%arg0) : (tensor<2xf32>) -> ()
}) : () -> ()

// -----

// expected-error @below {{region should have no arguments}}
"mps.module"() ({
^bb0(%arg0: tensor<2xf32>):
}) : () -> ()

// -----

// expected-error @below {{must match the type of the corresponding argument in function signature}}
"mps.func"() <{function_type = (tensor<3xf32>) -> tensor<2xf32>, sym_name = "argument_differs_from_signature"}> ({
^bb0(%arg0: tensor<2xf32>):
  "mps.return"(%arg0) : (tensor<2xf32>) -> ()
}) : () -> ()

// -----

"mps.func"() <{function_type = (tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>), sym_name = "returns_too_few"}> ({
^bb0(%arg0: tensor<2xf32>):
  // expected-error @below {{returns 1 values, but the function declares 2}}
  "mps.return"(%arg0) : (tensor<2xf32>) -> ()
}) : () -> ()

// -----

"mps.func"() <{function_type = (tensor<2xf32>) -> tensor<2xf16>, sym_name = "returns_another_type"}> ({
^bb0(%arg0: tensor<2xf32>):
  // expected-error @below {{returns 'tensor<2xf32>', but the function declares 'tensor<2xf16>'}}
  "mps.return"(%arg0) : (tensor<2xf32>) -> ()
}) : () -> ()

// -----

"mps.module"() ({
  // expected-error @below {{must end a function}}
  "mps.return"() : () -> ()
}) : () -> ()

// -----

func.func @constant_of_another_type() {
  // expected-error @below {{declares the result 'tensor<3xf32>', but its operands give 'tensor<2xf32>'}}
  %0 = "mps.constant"() <{value = dense<1.0> : tensor<2xf32>}> : () -> tensor<3xf32>
  return
}

// -----

func.func @constant_is_no_tensor() {
  // expected-error @below {{needs a dense, dense_resource or buffer_tensor value}}
  %0 = "mps.constant"() <{value = 1.0 : f32}> : () -> tensor<f32>
  return
}

// -----

func.func @identity_changes_type(%arg0: tensor<2xf32>) {
  // expected-error @below {{declares the result 'tensor<2xf16>', but its operands give 'tensor<2xf32>'}}
  %0 = "mps.identity"(%arg0) : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @too_many_elements(%arg0: tensor<4294967296x4294967296xf32>) {
  // expected-error @below {{exceeds the limit of 2^48 elements}}
  %0 = "mps.identity"(%arg0) : (tensor<4294967296x4294967296xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @unknown_attribute(%arg0: tensor<2xf32>) {
  // expected-error @below {{has the unknown attribute "scale"}}
  %0 = "mps.identity"(%arg0) {scale = 2} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @variable_changes_shape(%arg0: tensor<2xf32>) {
  // expected-error @below {{declares the result 'tensor<3xf32>', but its operands give 'tensor<2xf32>'}}
  %0 = "mps.variable_from_tensor"(%arg0) : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @read_of_a_plain_tensor(%arg0: tensor<2xf32>) {
  // expected-error @below {{needs the result of variable_from_tensor}}
  %0 = "mps.read_variable"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @assignment_to_a_plain_tensor(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  // expected-error @below {{needs the result of variable_from_tensor}}
  "mps.assign_variable"(%arg0, %arg1) : (tensor<2xf32>, tensor<2xf32>) -> ()
  return
}

// -----

func.func @assignment_of_another_shape(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  %0 = "mps.variable_from_tensor"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error @below {{assigns 'tensor<3xf32>' to a variable of 'tensor<2xf32>'}}
  "mps.assign_variable"(%0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @assignment_of_another_type(%arg0: tensor<2xf32>, %arg1: tensor<2xf16>) {
  %0 = "mps.variable_from_tensor"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error @below {{needs one element type}}
  "mps.assign_variable"(%0, %arg1) : (tensor<2xf32>, tensor<2xf16>) -> ()
  return
}

// -----

func.func @bad_variable() {
  // expected-error @below {{declares the result}}
  %0 = "mps.variable"() <{value = dense<0.0> : tensor<2xf32>}> : () -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_placeholder() {
  // expected-error @below {{result #0 must be tensor of}}
  %0 = "mps.placeholder"() : () -> tensor<2xf80>
  return
}
