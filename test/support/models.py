"""Small models that the tests of the APIs and of compiled models share."""

SQUARE_ROWS = """
func.func @main(%x: tensor<?x3xf32> {mps.arg0 = "rows"}) -> (tensor<?x3xf32> {mps.output0 = "y"}) {
  %y = "mps.square"(%x) : (tensor<?x3xf32>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}
"""

# Gives the total so far, and adds x to it.
RUNNING_TOTAL = """
!t = tensor<2xf16>
func.func @main(%total: !t {mps.arg0 = "total"}, %x: !t {mps.arg1 = "x"}) -> !t {
  %v = "mps.variable_from_tensor"(%total) : (!t) -> !t
  %old = "mps.read_variable"(%v) : (!t) -> !t
  %new = "mps.add"(%old, %x) : (!t, !t) -> !t
  "mps.assign_variable"(%v, %new) : (!t, !t) -> ()
  return %old : !t
}
"""

# The same, in a variable of its own that starts at 10.
COUNTER = """
!t = tensor<si32>
func.func @main(%x: !t) -> !t {
  %v = "mps.variable"() <{value = dense<10> : !t}> : () -> !t
  %old = "mps.read_variable"(%v) : (!t) -> !t
  %new = "mps.add"(%old, %x) : (!t, !t) -> !t
  "mps.assign_variable"(%v, %new) : (!t, !t) -> ()
  return %old : !t
}
"""


def identity(*types):
    """Returns its arguments arg0, ... as out0, ...."""
    tensors = ", ".join(f"tensor<{t}>" for t in types)
    arguments = ", ".join(f"%a{i}: tensor<{t}>" for i, t in enumerate(types))
    values = ", ".join(f"%a{i}" for i in range(len(types)))
    return f"func.func @main({arguments}) -> ({tensors}) {{ return {values} : {tensors} }}"
