// y = x * [[1, 2], [3, 4], [5, 6]]. Adds `step` to the state `total`, and counts its calls from 10.
!x = tensor<?x3xf32>
!y = tensor<?x2xf32>
!h = tensor<2xf16>
!n = tensor<si32>
func.func @main(%x: !x {mps.arg0 = "x"}, %step: !h {mps.arg1 = "step"}, %total: !h {mps.arg2 = "total"})
    -> (!y {mps.output0 = "y"}, !n {mps.output1 = "calls"}) {
  %w = "mps.constant"() <{value = #mps.buffer_tensor<w> : tensor<3x2xf32>}> : () -> tensor<3x2xf32>
  %y = "mps.matmul"(%x, %w) : (!x, tensor<3x2xf32>) -> !y

  %state = "mps.variable_from_tensor"(%total) : (!h) -> !h
  %old = "mps.read_variable"(%state) : (!h) -> !h
  %new = "mps.add"(%old, %step) : (!h, !h) -> !h
  "mps.assign_variable"(%state, %new) : (!h, !h) -> ()

  %counter = "mps.variable"() <{value = dense<10> : !n}> : () -> !n
  %one = "mps.constant"() <{value = dense<1> : !n}> : () -> !n
  %before = "mps.read_variable"(%counter) : (!n) -> !n
  %calls = "mps.add"(%before, %one) : (!n, !n) -> !n
  "mps.assign_variable"(%counter, %calls) : (!n, !n) -> ()
  return %y, %calls : !y, !n
}
{-# dialect_resources: { mps: { w: "0x040000000000803F0000004000004040000080400000A0400000C040" } } #-}
