func.func @quantize(%x0: tensor<3x8xf32>, %x1: tensor<3xf32>, %x2: tensor<3xsi8>) -> tensor<3x8xsi8> {
  %r0 = "mps.quantize"(%x0, %x1, %x2) <{axis = 0 : ui32}> : (tensor<3x8xf32>, tensor<3xf32>, tensor<3xsi8>) -> tensor<3x8xsi8>
  return %r0 : tensor<3x8xsi8>
}

func.func @dequantize(%x0: tensor<4x6xsi8>, %x1: tensor<f16>, %x2: tensor<si8>, %x3: tensor<f16>) -> tensor<4x6xf16> {
  %r0 = "mps.dequantize"(%x0, %x1, %x2, %x3) : (tensor<4x6xsi8>, tensor<f16>, tensor<si8>, tensor<f16>) -> tensor<4x6xf16>
  return %r0 : tensor<4x6xf16>
}

func.func @dequantize_lut(%x0: tensor<4x6xui2>, %x1: tensor<2x1x4x3xf16>) -> tensor<12x6xf16> {
  %r0 = "mps.dequantize_lut"(%x0, %x1) <{axis = 0 : ui32}> : (tensor<4x6xui2>, tensor<2x1x4x3xf16>) -> tensor<12x6xf16>
  return %r0 : tensor<12x6xf16>
}
