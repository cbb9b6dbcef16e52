func.func @absolute(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.absolute"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @absolute_square(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.absolute_square"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @negative(%x0: tensor<1xf32>) -> tensor<1xf32> {
  %r0 = "mps.negative"(%x0) : (tensor<1xf32>) -> tensor<1xf32>
  return %r0 : tensor<1xf32>
}

func.func @sign(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.sign"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @signbit(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.signbit"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @square(%x0: tensor<9xf32>) -> tensor<9xf32> {
  %r0 = "mps.square"(%x0) : (tensor<9xf32>) -> tensor<9xf32>
  return %r0 : tensor<9xf32>
}

func.func @square_root(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.square_root"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @reciprocal_square_root(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.reciprocal_square_root"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @reciprocal(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.reciprocal"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @exponent(%x0: tensor<1xf32>) -> tensor<1xf32> {
  %r0 = "mps.exponent"(%x0) : (tensor<1xf32>) -> tensor<1xf32>
  return %r0 : tensor<1xf32>
}

func.func @exponent_base_2(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.exponent_base_2"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @exponent_base_10(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.exponent_base_10"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @logarithm(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.logarithm"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @logarithm_base_2(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.logarithm_base_2"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @logarithm_base_10(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.logarithm_base_10"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @ceil(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.ceil"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @floor(%x0: tensor<1xf32>) -> tensor<1xf32> {
  %r0 = "mps.floor"(%x0) : (tensor<1xf32>) -> tensor<1xf32>
  return %r0 : tensor<1xf32>
}

func.func @round(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.round"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @rint(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.rint"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @truncate(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.truncate"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @sin(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.sin"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @cos(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.cos"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @tan(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.tan"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @sinh(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.sinh"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @cosh(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.cosh"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @tanh(%x0: tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>> {
  %r0 = "mps.tanh"(%x0) : (tensor<35xcomplex<f32>>) -> tensor<35xcomplex<f32>>
  return %r0 : tensor<35xcomplex<f32>>
}

func.func @asin(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.asin"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @acos(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.acos"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @atan(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.atan"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @asinh(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.asinh"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @acosh(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.acosh"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @atanh(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.atanh"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @erf(%x0: tensor<301xf32>) -> tensor<301xf32> {
  %r0 = "mps.erf"(%x0) : (tensor<301xf32>) -> tensor<301xf32>
  return %r0 : tensor<301xf32>
}

func.func @not(%x0: tensor<1xf32>) -> tensor<1xf32> {
  %r0 = "mps.not"(%x0) : (tensor<1xf32>) -> tensor<1xf32>
  return %r0 : tensor<1xf32>
}

func.func @bitwise_not(%x0: tensor<301xsi8>) -> tensor<301xsi8> {
  %r0 = "mps.bitwise_not"(%x0) : (tensor<301xsi8>) -> tensor<301xsi8>
  return %r0 : tensor<301xsi8>
}

func.func @bitwise_popcount(%x0: tensor<301xsi8>) -> tensor<301xsi8> {
  %r0 = "mps.bitwise_popcount"(%x0) : (tensor<301xsi8>) -> tensor<301xsi8>
  return %r0 : tensor<301xsi8>
}

func.func @add(%x0: tensor<5x19xf32>, %x1: tensor<1xf32>) -> tensor<5x19xf32> {
  %r0 = "mps.add"(%x0, %x1) : (tensor<5x19xf32>, tensor<1xf32>) -> tensor<5x19xf32>
  return %r0 : tensor<5x19xf32>
}

func.func @subtract(%x0: tensor<5x19xf32>, %x1: tensor<1xf32>) -> tensor<5x19xf32> {
  %r0 = "mps.subtract"(%x0, %x1) : (tensor<5x19xf32>, tensor<1xf32>) -> tensor<5x19xf32>
  return %r0 : tensor<5x19xf32>
}

func.func @multiply(%x0: tensor<5x19xf32>, %x1: tensor<1xf32>) -> tensor<5x19xf32> {
  %r0 = "mps.multiply"(%x0, %x1) : (tensor<5x19xf32>, tensor<1xf32>) -> tensor<5x19xf32>
  return %r0 : tensor<5x19xf32>
}

func.func @divide(%x0: tensor<5x19xf32>, %x1: tensor<1xf32>) -> tensor<5x19xf32> {
  %r0 = "mps.divide"(%x0, %x1) : (tensor<5x19xf32>, tensor<1xf32>) -> tensor<5x19xf32>
  return %r0 : tensor<5x19xf32>
}

func.func @divide_no_nan(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.divide_no_nan"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @modulo(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.modulo"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @floor_modulo(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.floor_modulo"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @power(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.power"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @atan2(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.atan2"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @maximum(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.maximum"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @minimum(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.minimum"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @maximum_with_nan_propagation(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.maximum_with_nan_propagation"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @minimum_with_nan_propagation(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.minimum_with_nan_propagation"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @and(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.and"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @or(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.or"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @xor(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.xor"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @nand(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.nand"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @nor(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.nor"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @xnor(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xf32> {
  %r0 = "mps.xnor"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xf32>
  return %r0 : tensor<45x45xf32>
}

func.func @bitwise_and(%x0: tensor<45x1xi1>, %x1: tensor<45xi1>) -> tensor<45x45xi1> {
  %r0 = "mps.bitwise_and"(%x0, %x1) : (tensor<45x1xi1>, tensor<45xi1>) -> tensor<45x45xi1>
  return %r0 : tensor<45x45xi1>
}

func.func @bitwise_or(%x0: tensor<45x1xi1>, %x1: tensor<45xi1>) -> tensor<45x45xi1> {
  %r0 = "mps.bitwise_or"(%x0, %x1) : (tensor<45x1xi1>, tensor<45xi1>) -> tensor<45x45xi1>
  return %r0 : tensor<45x45xi1>
}

func.func @bitwise_xor(%x0: tensor<45x1xi1>, %x1: tensor<45xi1>) -> tensor<45x45xi1> {
  %r0 = "mps.bitwise_xor"(%x0, %x1) : (tensor<45x1xi1>, tensor<45xi1>) -> tensor<45x45xi1>
  return %r0 : tensor<45x45xi1>
}

func.func @bitwise_left_shift(%x0: tensor<45x1xsi8>, %x1: tensor<45xsi8>) -> tensor<45x45xsi8> {
  %r0 = "mps.bitwise_left_shift"(%x0, %x1) : (tensor<45x1xsi8>, tensor<45xsi8>) -> tensor<45x45xsi8>
  return %r0 : tensor<45x45xsi8>
}

func.func @bitwise_right_shift(%x0: tensor<45x1xsi8>, %x1: tensor<45xsi8>) -> tensor<45x45xsi8> {
  %r0 = "mps.bitwise_right_shift"(%x0, %x1) : (tensor<45x1xsi8>, tensor<45xsi8>) -> tensor<45x45xsi8>
  return %r0 : tensor<45x45xsi8>
}

func.func @equal(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xi1> {
  %r0 = "mps.equal"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xi1>
  return %r0 : tensor<45x45xi1>
}

func.func @not_equal(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xi1> {
  %r0 = "mps.not_equal"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xi1>
  return %r0 : tensor<45x45xi1>
}

func.func @less(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xi1> {
  %r0 = "mps.less"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xi1>
  return %r0 : tensor<45x45xi1>
}

func.func @less_equal(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xi1> {
  %r0 = "mps.less_equal"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xi1>
  return %r0 : tensor<45x45xi1>
}

func.func @greater(%x0: tensor<40xf32>, %x1: tensor<f32>) -> tensor<40xi1> {
  %r0 = "mps.greater"(%x0, %x1) : (tensor<40xf32>, tensor<f32>) -> tensor<40xi1>
  return %r0 : tensor<40xi1>
}

func.func @greater_equal(%x0: tensor<45x1xf32>, %x1: tensor<45xf32>) -> tensor<45x45xi1> {
  %r0 = "mps.greater_equal"(%x0, %x1) : (tensor<45x1xf32>, tensor<45xf32>) -> tensor<45x45xi1>
  return %r0 : tensor<45x45xi1>
}

func.func @is_finite(%x0: tensor<301xf32>) -> tensor<301xi1> {
  %r0 = "mps.is_finite"(%x0) : (tensor<301xf32>) -> tensor<301xi1>
  return %r0 : tensor<301xi1>
}

func.func @is_infinite(%x0: tensor<301xf32>) -> tensor<301xi1> {
  %r0 = "mps.is_infinite"(%x0) : (tensor<301xf32>) -> tensor<301xi1>
  return %r0 : tensor<301xi1>
}

func.func @is_nan(%x0: tensor<1xf32>) -> tensor<1xi1> {
  %r0 = "mps.is_nan"(%x0) : (tensor<1xf32>) -> tensor<1xi1>
  return %r0 : tensor<1xi1>
}

func.func @select(%x0: tensor<3x1xi1>, %x1: tensor<40xf16>, %x2: tensor<1xf16>) -> tensor<3x40xf16> {
  %r0 = "mps.select"(%x0, %x1, %x2) : (tensor<3x1xi1>, tensor<40xf16>, tensor<1xf16>) -> tensor<3x40xf16>
  return %r0 : tensor<3x40xf16>
}

func.func @clamp(%x0: tensor<40xf32>, %x1: tensor<2x1xf32>, %x2: tensor<f32>) -> tensor<2x40xf32> {
  %r0 = "mps.clamp"(%x0, %x1, %x2) : (tensor<40xf32>, tensor<2x1xf32>, tensor<f32>) -> tensor<2x40xf32>
  return %r0 : tensor<2x40xf32>
}

func.func @cast(%x0: tensor<1xf32>) -> tensor<1xf16> {
  %r0 = "mps.cast"(%x0) <{resultElementType = f16}> : (tensor<1xf32>) -> tensor<1xf16>
  return %r0 : tensor<1xf16>
}
