// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @bad_fast_fourier_transform(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[0, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{repeats an axis}}
  %0 = "mps.fast_fourier_transform"(%arg0, %c1) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<2x3xcomplex<f32>>
  return
}

// -----

func.func @bad_real_to_hermitean_fft(%arg0: tensor<0xf32>) {
  %c1 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{at least one element}}
  %0 = "mps.real_to_hermitean_fft"(%arg0, %c1) : (tensor<0xf32>, tensor<1xsi32>) -> tensor<2x3xcomplex<f32>>
  return
}

// -----

func.func @bad_hermitean_to_real_fft(%arg0: tensor<2x3xcomplex<f32>>) {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{declares the result}}
  %0 = "mps.hermitean_to_real_fft"(%arg0, %c1) : (tensor<2x3xcomplex<f32>>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}
