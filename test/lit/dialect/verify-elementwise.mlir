// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @accepts_dynamic_broadcast(%arg0: tensor<?x1xf32>, %arg1: tensor<5xf32>) {
  %0 = "mps.add"(%arg0, %arg1) : (tensor<?x1xf32>, tensor<5xf32>) -> tensor<?x5xf32>
  return
}

// -----

func.func @accepts_unranked(%arg0: tensor<*xsi8>, %arg1: tensor<5xsi8>) {
  %0 = "mps.multiply"(%arg0, %arg1) : (tensor<*xsi8>, tensor<5xsi8>) -> tensor<*xsi8>
  return
}

// -----

func.func @square_root_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16 or f32 values}}
  %0 = "mps.square_root"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @reciprocal_square_root_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16 or f32 values}}
  %0 = "mps.reciprocal_square_root"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @reciprocal_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16 or f32 values}}
  %0 = "mps.reciprocal"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @exponent_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16 or f32 values}}
  %0 = "mps.exponent"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @sin_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16 or f32 values}}
  %0 = "mps.sin"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @cos_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16 or f32 values}}
  %0 = "mps.cos"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @erf_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16 or f32 values}}
  %0 = "mps.erf"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @negative_of_booleans(%arg0: tensor<2xi1>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.negative"(%arg0) : (tensor<2xi1>) -> tensor<2xi1>
  return
}

// -----

func.func @negative_of_signless_integers(%arg0: tensor<2xi32>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.negative"(%arg0) : (tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @square_changes_shape(%arg0: tensor<2x3xf32>) {
  // expected-error @below {{declares the result 'tensor<3x2xf32>', but its operands give 'tensor<2x3xf32>'}}
  %0 = "mps.square"(%arg0) : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @not_changes_type(%arg0: tensor<2xf32>) {
  // expected-error @below {{requires the same element type for all operands}}
  %0 = "mps.not"(%arg0) : (tensor<2xf32>) -> tensor<2xi1>
  return
}

// -----

func.func @add_does_not_promote(%arg0: tensor<2xf16>, %arg1: tensor<2xf32>) {
  // expected-error @below {{requires the same element type for all operands}}
  %0 = "mps.add"(%arg0, %arg1) : (tensor<2xf16>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @add_cannot_broadcast(%arg0: tensor<2x3xf32>, %arg1: tensor<2xf32>) {
  // expected-error @below {{cannot broadcast [2, 3] with [2]}}
  %0 = "mps.add"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @add_has_one_operand(%arg0: tensor<2xf32>) {
  // expected-error @below {{expected 2 operands, but found 1}}
  %0 = "mps.add"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @multiply_drops_broadcast(%arg0: tensor<2x1xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{declares the result 'tensor<2x1xf32>', but its operands give 'tensor<2x3xf32>'}}
  %0 = "mps.multiply"(%arg0, %arg1) : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x1xf32>
  return
}

// -----

func.func @divide_mixes_signedness(%arg0: tensor<2xsi32>, %arg1: tensor<2xui32>) {
  // expected-error @below {{requires the same element type for all operands}}
  %0 = "mps.divide"(%arg0, %arg1) : (tensor<2xsi32>, tensor<2xui32>) -> tensor<2xsi32>
  return
}

// -----

func.func @greater_gives_floats(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  // expected-error @below {{result #0 must be tensor of 1-bit signless integer values}}
  %0 = "mps.greater"(%arg0, %arg1) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @greater_mixes_types(%arg0: tensor<2xf32>, %arg1: tensor<2xsi32>) {
  // expected-error @below {{requires the same element type for all operands}}
  %0 = "mps.greater"(%arg0, %arg1) : (tensor<2xf32>, tensor<2xsi32>) -> tensor<2xi1>
  return
}

// -----

func.func @cast_disagrees_with_result(%arg0: tensor<2xf32>) {
  // expected-error @below {{declares the result 'tensor<2xf32>', but its operands give 'tensor<2xf16>'}}
  %0 = "mps.cast"(%arg0) <{resultElementType = f16}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @cast_to_tensor(%arg0: tensor<2xf32>) {
  // expected-error @below {{cannot cast to 'tensor<f32>'}}
  %0 = "mps.cast"(%arg0) <{resultElementType = tensor<f32>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @cast_without_type(%arg0: tensor<2xf32>) {
  // expected-error @below {{requires attribute 'resultElementType'}}
  %0 = "mps.cast"(%arg0) : (tensor<2xf32>) -> tensor<2xf16>
  return
}
