func.func @fast_fourier_transform(%x0: tensor<1xf32>) -> tensor<1xcomplex<f32>> {
  %c1 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.fast_fourier_transform"(%x0, %c1) <{inverse = false, scaling_mode = #mps.fft_scaling_mode<NONE>}> : (tensor<1xf32>, tensor<1xsi32>) -> tensor<1xcomplex<f32>>
  return %r0 : tensor<1xcomplex<f32>>
}

func.func @real_to_hermitean_fft(%x0: tensor<2xf32>) -> tensor<2xcomplex<f32>> {
  %c1 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.real_to_hermitean_fft"(%x0, %c1) : (tensor<2xf32>, tensor<1xsi32>) -> tensor<2xcomplex<f32>>
  return %r0 : tensor<2xcomplex<f32>>
}

func.func @hermitean_to_real_fft(%x0: tensor<2xcomplex<f32>>) -> tensor<2xf32> {
  %c1 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.hermitean_to_real_fft"(%x0, %c1) <{round_to_odd = false, inverse = true, scaling_mode = #mps.fft_scaling_mode<SIZE>}> : (tensor<2xcomplex<f32>>, tensor<1xsi32>) -> tensor<2xf32>
  return %r0 : tensor<2xf32>
}
