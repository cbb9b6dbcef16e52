!x = tensor<4xf32>
func.func @main(%p: tensor<i1>, %x: !x) -> !x {
  %y = "mps.if"(%p) ({
    %z = "mps.relu"(%x) : (!x) -> !x
    "mps.yield"(%z) : (!x) -> ()
  }, {
    "mps.yield"(%x) : (!x) -> ()
  }) : (tensor<i1>) -> !x
  return %y : !x
}
