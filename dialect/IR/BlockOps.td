// Ops that move spatial blocks into another axis and back. With k the row-major
// position within a block, index d of that axis becomes k * extent + d, or
// d * volume + k under pixel_shuffle.

include "dialect/IR/OpBase.td"

class MPS_DepthBlockOp<string mnemonic, string meaning> : MPS_Op<mnemonic, Name> {
  let summary = meaning;
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$width_axis,
                       MPS_IntegerTensor:$height_axis,
                       MPS_IntegerTensor:$depth_axis, MPS_IntAttr:$block_size,
                       MPS_FlagAttr:$pixel_shuffle);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["WidthAxis", "HeightAxis", "DepthAxis"];
}

class MPS_BatchBlockOp<string mnemonic, string meaning> : MPS_Op<mnemonic, Name> {
  let summary = meaning;
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$spatial_axes,
                       MPS_IntegerTensor:$batch_axis,
                       MPS_IntegerTensor:$block_dimensions,
                       MPS_FlagAttr:$pixel_shuffle);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["SpatialAxes", "BatchAxis", "BlockDimensions"];
}

def MPS_SpaceToDepth2DOp : MPS_DepthBlockOp<"space_to_depth_2d", "Moves square blocks into the depth">;
def MPS_DepthToSpace2DOp : MPS_DepthBlockOp<"depth_to_space_2d", "The inverse of space_to_depth_2d">;
def MPS_SpaceToBatchOp : MPS_BatchBlockOp<"space_to_batch", "Moves blocks of any shape into the batch">;
def MPS_BatchToSpaceOp : MPS_BatchBlockOp<"batch_to_space", "The inverse of space_to_batch">;
