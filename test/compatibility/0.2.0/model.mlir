// y = gain * x * [[1, 2], [3, 4], [5, 6]], for any number of rows. The gain is 2 unless it is given.
!x = tensor<?x3xf32>
!y = tensor<?x2xf32>
!g = tensor<f32>
module attributes {mps.format_revision = 2} {
  func.func @main(%x: !x {mps.arg0 = "x"}, %gain: !g {mps.arg1 = "gain", mps.default = dense<2.0> : !g})
      -> (!y {mps.output0 = "y"}) {
    %w = "mps.constant"() <{value = #mps.buffer_tensor<w> : tensor<3x2xf32>}> : () -> tensor<3x2xf32>
    %product = "mps.matmul"(%x, %w) : (!x, tensor<3x2xf32>) -> !y
    %y = "mps.multiply"(%product, %gain) : (!y, !g) -> !y
    return %y : !y
  }
}
{-# dialect_resources: { mps: { w: "0x040000000000803F0000004000004040000080400000A0400000C040" } } #-}
