// A scale, zero point or minimum is one number, a vector along `axis` (by
// default the last), or has the input's rank and one entry for each block.

include "dialect/IR/OpBase.td"

def MPS_QuantizedTensor : TensorOf<[MPS_Integer, MPS_Storage]>;

class MPS_AffineQuantizationOp<string mnemonic, MPS_Evidence evidence, Type from,
                               Type to, string meaning>
    : MPS_Op<mnemonic, evidence, [AttrSizedOperandSegments]> {
  let summary = meaning;
  let arguments = (ins from:$input, MPS_DeviceFloatTensor:$scale,
      Optional<TensorOf<[MPS_Integer, MPS_Storage, MPS_Float]>>:$zero_point,
      Optional<MPS_DeviceFloatTensor>:$minimum,
      OptionalAttr<TypeAttr>:$dtype, DefaultValuedAttr<MPS_IntAttr, "-1">:$axis);
  let results = (outs to:$result);
  let shapeRule = "return inferQuantization(*this, getAxis(), getDtype());";
}

def MPS_QuantizeOp : MPS_AffineQuantizationOp<"quantize", Api, MPS_DeviceFloatTensor,
    MPS_QuantizedTensor, "rint((x - minimum) / scale) + zero point, saturated"> {
  let description = "The rounding and the role of the minimum are guesses.";
}

def MPS_DequantizeOp : MPS_AffineQuantizationOp<"dequantize", Text,
    MPS_QuantizedTensor, MPS_DeviceFloatTensor, "scale * (x - zero point) + minimum"> {
  let description = "The role of the minimum is a guess.";
}

def MPS_DequantizeLUTOp : MPS_Op<"dequantize_lut", Name> {
  let summary = "Looks each index up in the palette of its block";
  let description = [{
    The table is [entries], [blocks..., entries] or [blocks..., entries, vector].
    A vector is laid out along `axis`. An index past the entries reads 0.
  }];
  let arguments = (ins TensorOf<[I1, UI<2>, UI<4>, UI8]>:$indices, MPS_Tensor:$table,
                       OptionalAttr<MPS_IntAttr>:$axis);
  let results = (outs MPS_Tensor:$result);
  let members = [{
    /// The table's shape in its fullest form.
    Extents getFullTableShape();
  }];
}
