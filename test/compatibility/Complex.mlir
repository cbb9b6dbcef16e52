func.func @real_part(%x0: tensor<19xf32>) -> tensor<19xf32> {
  %r0 = "mps.real_part"(%x0) : (tensor<19xf32>) -> tensor<19xf32>
  return %r0 : tensor<19xf32>
}

func.func @imaginary_part(%x0: tensor<19xf32>) -> tensor<19xf32> {
  %r0 = "mps.imaginary_part"(%x0) : (tensor<19xf32>) -> tensor<19xf32>
  return %r0 : tensor<19xf32>
}

func.func @create_complex(%x0: tensor<3x19xf32>, %x1: tensor<19xf32>) -> tensor<3x19xcomplex<f32>> {
  %r0 = "mps.create_complex"(%x0, %x1) : (tensor<3x19xf32>, tensor<19xf32>) -> tensor<3x19xcomplex<f32>>
  return %r0 : tensor<3x19xcomplex<f32>>
}

func.func @conjugate(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.conjugate"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @complex_to_planar(%x0: tensor<19xf32>) -> tensor<19xf32> {
  %r0 = "mps.complex_to_planar"(%x0) : (tensor<19xf32>) -> tensor<19xf32>
  return %r0 : tensor<19xf32>
}

func.func @reinterpret_cast(%x0: tensor<3x16xf32>) -> tensor<3x64xsi8> {
  %r0 = "mps.reinterpret_cast"(%x0) <{resultElementType = si8}> : (tensor<3x16xf32>) -> tensor<3x64xsi8>
  return %r0 : tensor<3x64xsi8>
}
