func.func @main(%state: tensor<2xf32> {mps.arg0 = "state"}) -> (tensor<2xf32>, tensor<2xf32>)
    attributes {mps.stateInputIndices = array<i64: 0>} {
  %inline = "mps.constant"() <{value = dense<[1.0, -2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %keyed = "mps.constant"() <{value = #mps.buffer_tensor<gain> : tensor<2xf32>}> : () -> tensor<2xf32>
  %own = "mps.variable"() <{value = dense<0.5> : tensor<2xf32>}> : () -> tensor<2xf32>
  %given = "mps.variable_from_tensor"(%state) : (tensor<2xf32>) -> tensor<2xf32>
  %read = "mps.read_variable"(%own) : (tensor<2xf32>) -> tensor<2xf32>
  "mps.assign_variable"(%given, %inline) : (tensor<2xf32>, tensor<2xf32>) -> ()
  %copy = "mps.identity"(%keyed) : (tensor<2xf32>) -> tensor<2xf32>
  return %read, %copy : tensor<2xf32>, tensor<2xf32>
}
{-# dialect_resources: { mps: { gain: "0x04000000DB0F49400000803F" } } #-}
