// Ops on bounding boxes.

include "dialect/IR/OpBase.td"

def MPS_NonMaximumSuppressionOp : MPS_Op<"non_maximum_suppression", Api> {
  let summary = "Picks the best boxes that do not overlap";
  let description = [{
    Takes boxes [N, B, 4], scores [N, B, K] and, if K is 1, optional classes
    [N, B]. A box is two opposite corners, or a centre and a size.

    The rest is our guess. A box has its largest score, and that score's position
    as its class unless one is given. Boxes that score under `score_threshold`,
    or only NaN, are dropped. The others are visited from the best down, the
    earlier first among equals. One is kept unless its intersection over union
    with a kept box, of its own class under `per_class`, exceeds `iou_threshold`.
    The result is si32 [N, B]: the kept boxes' positions in that order, then -1.
  }];
  let arguments = (ins TensorOf<[F32]>:$boxes, TensorOf<[F32]>:$scores,
      Optional<MPS_IntegerTensor>:$class_indices, MPS_FloatAttr:$iou_threshold,
      MPS_FloatAttr:$score_threshold, MPS_FlagAttr:$per_class,
      DefaultValuedAttr<MPS_BoxCoordinateModeAttr,
          "::mps::BoxCoordinateMode::CORNERS_HEIGHT_FIRST">:$coordinate_mode);
  let results = (outs MPS_IntegerTensor:$result);
  let members = [{
    /// Which axis comes first makes no difference to an overlap.
    bool hasCenters() {
      return getCoordinateMode() >= BoxCoordinateMode::CENTERS_HEIGHT_FIRST;
    }
  }];
}
