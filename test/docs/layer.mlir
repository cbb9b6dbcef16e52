!x = tensor<4x32xf32>
!w = tensor<32x32xf32>
func.func @main(%x: !x) -> !x {
  %w = "mps.constant"() <{value = dense<0.5> : !w}> : () -> !w
  %y = "mps.matmul"(%x, %w) : (!x, !w) -> !x
  %z = "mps.relu"(%y) : (!x) -> !x
  return %z : !x
}
