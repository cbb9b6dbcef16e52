// Complex numbers, and other views of an element's bits.

include "dialect/IR/OpBase.td"

def MPS_RealPartOp : MPS_Op<"real_part", Api> {
  let summary = "The real part";
  let arguments = (ins MPS_InexactTensor:$input);
  let results = (outs MPS_FloatTensor:$result);
  let shapeRule = "return inferBroadcast(*this, getPartType(elementTypeOf(getInput())));";
}

def MPS_ImaginaryPartOp : MPS_Op<"imaginary_part", Api> {
  let summary = "The imaginary part";
  let arguments = (ins MPS_InexactTensor:$input);
  let results = (outs MPS_FloatTensor:$result);
  let shapeRule = "return inferBroadcast(*this, getPartType(elementTypeOf(getInput())));";
}

def MPS_CreateComplexOp : MPS_Op<"create_complex", Api> {
  let summary = "real + i * imaginary";
  let arguments = (ins MPS_FloatTensor:$real, MPS_FloatTensor:$imaginary);
  let results = (outs TensorOf<[MPS_Complex]>:$result);
}

def MPS_ConjugateOp : MPS_Op<"conjugate", Api> {
  let summary = "Negates the imaginary part";
  let arguments = (ins MPS_InexactTensor:$input);
  let results = (outs MPS_InexactTensor:$result);
  let shapeRule = "return inferred(getInput().getType());";
}

def MPS_ComplexToPlanarOp : MPS_Op<"complex_to_planar", Api> {
  let summary = "The real parts of the last axis, then its imaginary parts";
  let arguments = (ins MPS_InexactTensor:$input);
  let results = (outs MPS_FloatTensor:$result);
}

def MPS_ReinterpretCastOp : MPS_Op<"reinterpret_cast", Api> {
  let summary = "The same bytes as another type, which scales the last axis";
  let arguments = (ins MPS_Tensor:$input, OptionalAttr<TypeAttr>:$resultElementType);
  let results = (outs MPS_Tensor:$result);
}
