// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @accepts_inferred_extent(%arg0: tensor<?x6xf32>) {
  %0 = "mps.constant"() <{value = dense<[-1, 3]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %1 = "mps.reshape"(%arg0, %0) : (tensor<?x6xf32>, tensor<2xsi32>) -> tensor<?x3xf32>
  return
}

// -----

func.func @reshape_changes_count(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[4, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{cannot reshape [2, 3] to [4, 2]}}
  %1 = "mps.reshape"(%arg0, %0) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @reshape_does_not_divide(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[4, -1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{cannot reshape [2, 3] to [4, -1]}}
  %1 = "mps.reshape"(%arg0, %0) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<4x?xf32>
  return
}

// -----

func.func @reshape_with_two_unknowns(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[-1, -1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{more than one unknown extent}}
  %1 = "mps.reshape"(%arg0, %0) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @permute_repeats_an_axis(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[0, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{[0, 0] is not a permutation of 2 axes}}
  %1 = "mps.permute"(%arg0, %0) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @permute_omits_an_axis(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{[0] is not a permutation of 2 axes}}
  %1 = "mps.permute"(%arg0, %0) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2xf32>
  return
}

// -----

func.func @broadcast_from_two(%arg0: tensor<2xf32>) {
  %0 = "mps.constant"() <{value = dense<[4]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{cannot broadcast [2] with [4]}}
  %1 = "mps.broadcast_to"(%arg0, %0) : (tensor<2xf32>, tensor<1xsi32>) -> tensor<4xf32>
  return
}

// -----

func.func @broadcast_to_negative_extent(%arg0: tensor<1xf32>) {
  %0 = "mps.constant"() <{value = dense<[-2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{has a negative extent}}
  %1 = "mps.broadcast_to"(%arg0, %0) : (tensor<1xf32>, tensor<1xsi32>) -> tensor<?xf32>
  return
}

// -----

func.func @concat_does_not_broadcast(%arg0: tensor<2x3xf32>, %arg1: tensor<1x3xf32>) {
  %0 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{cannot join [2, 3] and [1, 3] along axis 1}}
  %1 = "mps.concat"(%arg0, %arg1, %0) : (tensor<2x3xf32>, tensor<1x3xf32>, tensor<si32>) -> tensor<2x6xf32>
  return
}

// -----

func.func @concat_mixes_ranks(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{cannot join [2, 3] and [3] along axis 0}}
  %1 = "mps.concat"(%arg0, %arg1, %0) : (tensor<2x3xf32>, tensor<3xf32>, tensor<si32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @concat_mixes_types(%arg0: tensor<2xf32>, %arg1: tensor<2xf16>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{needs one element type, but has 'f32' and 'f16'}}
  %1 = "mps.concat"(%arg0, %arg1, %0) : (tensor<2xf32>, tensor<2xf16>, tensor<si32>) -> tensor<4xf32>
  return
}

// -----

func.func @concat_of_nothing() {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{needs at least one input}}
  %1 = "mps.concat"(%0) : (tensor<si32>) -> tensor<0xf32>
  return
}

// -----

func.func @interleave_unequal_extents(%arg0: tensor<2xf32>, %arg1: tensor<3xf32>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{cannot join [2] and [3] along axis 0}}
  %1 = "mps.concat"(%arg0, %arg1, %0) <{interleave}> : (tensor<2xf32>, tensor<3xf32>, tensor<si32>) -> tensor<5xf32>
  return
}

// -----

func.func @split_sizes_fall_short(%arg0: tensor<5xf32>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %1 = "mps.constant"() <{value = dense<[2, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{sizes [2, 2] do not add up to 5}}
  %2:2 = "mps.split"(%arg0, %0, %1) : (tensor<5xf32>, tensor<si32>, tensor<2xsi32>) -> (tensor<2xf32>, tensor<2xf32>)
  return
}

// -----

func.func @split_negative_size(%arg0: tensor<5xf32>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %1 = "mps.constant"() <{value = dense<[6, -1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{size -1 is out of range}}
  %2:2 = "mps.split"(%arg0, %0, %1) : (tensor<5xf32>, tensor<si32>, tensor<2xsi32>) -> (tensor<?xf32>, tensor<?xf32>)
  return
}

// -----

func.func @split_lacks_a_result(%arg0: tensor<5xf32>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %1 = "mps.constant"() <{value = dense<[2, 3]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{has 1 results, but should have 2}}
  %2 = "mps.split"(%arg0, %0, %1) : (tensor<5xf32>, tensor<si32>, tensor<2xsi32>) -> tensor<2xf32>
  return
}

// -----

func.func @split_leaves_last_piece_empty(%arg0: tensor<4xf32>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{cannot cut an extent of 4 into 3 pieces}}
  %1:3 = "mps.split"(%arg0, %0) <{num_splits = 3 : ui32}> : (tensor<4xf32>, tensor<si32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>)
  return
}

// -----

func.func @split_by_sizes_and_count(%arg0: tensor<4xf32>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %1 = "mps.constant"() <{value = dense<[2, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{takes sizes or num_splits, not both}}
  %2:2 = "mps.split"(%arg0, %0, %1) <{num_splits = 2 : ui32}> : (tensor<4xf32>, tensor<si32>, tensor<2xsi32>) -> (tensor<2xf32>, tensor<2xf32>)
  return
}

// -----

func.func @bad_flatten_2d(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<3> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{cannot flatten rank 2}}
  %0 = "mps.flatten_2d"(%arg0, %c1) : (tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_expand_dims(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[0, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{repeats an axis}}
  %0 = "mps.expand_dims"(%arg0, %c1) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @bad_squeeze(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{cannot remove axis 0 of extent 2}}
  %0 = "mps.squeeze"(%arg0, %c1) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<3xf32>
  return
}

// -----

func.func @bad_transpose(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.transpose"(%arg0, %c1, %c2) : (tensor<2x3xf32>, tensor<si32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_shape(%arg0: tensor<2x3xf32>) {
  // expected-error @below {{declares the result}}
  %0 = "mps.shape"(%arg0) : (tensor<2x3xf32>) -> tensor<3xsi32>
  return
}

// -----

func.func @bad_get_coordinates() {
  %c0 = "mps.constant"() <{value = dense<[2, 3]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c1 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.get_coordinates"(%c0, %c1) : (tensor<2xsi32>, tensor<si32>) -> tensor<2x3xsi32>
  return
}

// -----

func.func @bad_stack(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>) {
  %c2 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{each input must have the shape}}
  %0 = "mps.stack"(%arg0, %arg1, %c2) : (tensor<2x3xf32>, tensor<3xf32>, tensor<si32>) -> tensor<*xf32>
  return
}

// -----

func.func @bad_reverse(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[1, -1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{repeats an axis}}
  %0 = "mps.reverse"(%arg0, %c1) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_tile(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{the multiplier must have the shape [2]}}
  %0 = "mps.tile"(%arg0, %c1) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_tile_gradient(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[1, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{does not hold 2 copies}}
  %0 = "mps.tile_gradient"(%arg0, %c1) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<2x3xf32>
  return
}
