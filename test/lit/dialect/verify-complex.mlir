// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @bad_real_part(%arg0: tensor<2x3xsi32>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.real_part"(%arg0) : (tensor<2x3xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_imaginary_part(%arg0: tensor<2x3xsi32>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.imaginary_part"(%arg0) : (tensor<2x3xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_conjugate(%arg0: tensor<2x3xsi32>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.conjugate"(%arg0) : (tensor<2x3xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_create_complex(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf16>) {
  // expected-error @below {{needs one element type}}
  %0 = "mps.create_complex"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<2x3xf16>) -> tensor<2x3xcomplex<f32>>
  return
}

// -----

func.func @bad_complex_to_planar(%arg0: tensor<complex<f32>>) {
  // expected-error @below {{needs rank 1 or more}}
  %0 = "mps.complex_to_planar"(%arg0) : (tensor<complex<f32>>) -> tensor<2xf32>
  return
}

// -----

func.func @bad_reinterpret_cast(%arg0: tensor<2x3xf32>) {
  // expected-error @below {{cannot cut 96 bits into elements of 64}}
  %0 = "mps.reinterpret_cast"(%arg0) : (tensor<2x3xf32>) -> tensor<*xsi64>
  return
}
