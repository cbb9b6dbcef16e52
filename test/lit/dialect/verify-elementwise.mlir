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
  // expected-error @below {{operand #0 must be tensor of f16, bf16, f32 or f64}}
  %0 = "mps.square_root"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @reciprocal_square_root_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16, f32 or f64}}
  %0 = "mps.reciprocal_square_root"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @reciprocal_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16, f32 or f64}}
  %0 = "mps.reciprocal"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @exponent_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16, f32 or f64}}
  %0 = "mps.exponent"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @sin_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16, f32 or f64}}
  %0 = "mps.sin"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @cos_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16, f32 or f64}}
  %0 = "mps.cos"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @erf_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16, f32 or f64}}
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
  // expected-error @below {{cannot give elements of 'tensor<f32>'}}
  %0 = "mps.cast"(%arg0) <{resultElementType = tensor<f32>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @cast_without_type(%arg0: tensor<2xf32>) {
  // expected-error @below {{requires attribute 'resultElementType'}}
  %0 = "mps.cast"(%arg0) : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @bad_absolute(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.absolute"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_absolute_square(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.absolute_square"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_sign(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.sign"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_signbit(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.signbit"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_exponent_base_2(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.exponent_base_2"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_exponent_base_10(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.exponent_base_10"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_logarithm(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.logarithm"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_logarithm_base_2(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.logarithm_base_2"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_logarithm_base_10(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.logarithm_base_10"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_ceil(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.ceil"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_floor(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.floor"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_round(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.round"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_rint(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.rint"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_truncate(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.truncate"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_tan(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.tan"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_sinh(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.sinh"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_cosh(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.cosh"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_tanh(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.tanh"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_asin(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.asin"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_acos(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.acos"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_atan(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.atan"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_asinh(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.asinh"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_acosh(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.acosh"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_atanh(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.atanh"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_bitwise_not(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.bitwise_not"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_bitwise_popcount(%arg0: tensor<2xsi4>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.bitwise_popcount"(%arg0) : (tensor<2xsi4>) -> tensor<2xsi4>
  return
}

// -----

func.func @bad_subtract(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.subtract"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_divide_no_nan(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.divide_no_nan"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_modulo(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.modulo"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_floor_modulo(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.floor_modulo"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_power(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.power"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_atan2(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.atan2"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_maximum(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.maximum"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_minimum(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.minimum"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_maximum_with_nan_propagation(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.maximum_with_nan_propagation"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_minimum_with_nan_propagation(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.minimum_with_nan_propagation"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_and(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.and"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_or(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.or"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_xor(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.xor"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_nand(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.nand"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_nor(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.nor"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_xnor(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.xnor"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_bitwise_and(%arg0: tensor<2xsi32>, %arg1: tensor<3xsi32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.bitwise_and"(%arg0, %arg1) : (tensor<2xsi32>, tensor<3xsi32>) -> tensor<3xsi32>
  return
}

// -----

func.func @bad_bitwise_or(%arg0: tensor<2xsi32>, %arg1: tensor<3xsi32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.bitwise_or"(%arg0, %arg1) : (tensor<2xsi32>, tensor<3xsi32>) -> tensor<3xsi32>
  return
}

// -----

func.func @bad_bitwise_xor(%arg0: tensor<2xsi32>, %arg1: tensor<3xsi32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.bitwise_xor"(%arg0, %arg1) : (tensor<2xsi32>, tensor<3xsi32>) -> tensor<3xsi32>
  return
}

// -----

func.func @bad_bitwise_left_shift(%arg0: tensor<2xsi32>, %arg1: tensor<3xsi32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.bitwise_left_shift"(%arg0, %arg1) : (tensor<2xsi32>, tensor<3xsi32>) -> tensor<3xsi32>
  return
}

// -----

func.func @bad_bitwise_right_shift(%arg0: tensor<2xsi32>, %arg1: tensor<3xsi32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.bitwise_right_shift"(%arg0, %arg1) : (tensor<2xsi32>, tensor<3xsi32>) -> tensor<3xsi32>
  return
}

// -----

func.func @bad_equal(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.equal"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xi1>
  return
}

// -----

func.func @bad_not_equal(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.not_equal"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xi1>
  return
}

// -----

func.func @bad_less(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.less"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xi1>
  return
}

// -----

func.func @bad_less_equal(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.less_equal"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xi1>
  return
}

// -----

func.func @bad_greater_equal(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast [2] with [3]}}
  %0 = "mps.greater_equal"(%arg0, %arg1) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xi1>
  return
}

// -----

func.func @bad_is_finite(%arg0: tensor<2x3xf32>) {
  // expected-error @below {{result #0 must be tensor of 1-bit}}
  %0 = "mps.is_finite"(%arg0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_is_infinite(%arg0: tensor<2x3xf32>) {
  // expected-error @below {{result #0 must be tensor of 1-bit}}
  %0 = "mps.is_infinite"(%arg0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_is_nan(%arg0: tensor<2x3xf32>) {
  // expected-error @below {{result #0 must be tensor of 1-bit}}
  %0 = "mps.is_nan"(%arg0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_select(%arg0: tensor<2x3xi1>, %arg1: tensor<2x3xf32>, %arg2: tensor<2x3xsi32>) {
  // expected-error @below {{needs one element type}}
  %0 = "mps.select"(%arg0, %arg1, %arg2) : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<2x3xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_clamp(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<2xf32>) {
  // expected-error @below {{cannot broadcast}}
  %0 = "mps.clamp"(%arg0, %arg1, %arg2) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}
