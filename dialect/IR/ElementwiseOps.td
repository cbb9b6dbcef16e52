// Ops that work on each element alone. Operands broadcast as in NumPy, and
// their element types must already match.

include "dialect/IR/OpBase.td"

class MPS_UnaryOp<string mnemonic, MPS_Evidence evidence, Type type,
                  string meaning>
    : MPS_Op<mnemonic, evidence, [SameOperandsAndResultElementType]> {
  let summary = meaning;
  let arguments = (ins type:$input);
  let results = (outs type:$result);
  let shapeRule = "return inferred(getInput().getType());";
}

class MPS_BinaryOp<string mnemonic, MPS_Evidence evidence, Type type,
                   string meaning>
    : MPS_Op<mnemonic, evidence, [SameOperandsAndResultElementType]> {
  let summary = meaning;
  let arguments = (ins type:$lhs, type:$rhs);
  let results = (outs type:$result);
  let shapeRule = "return inferBroadcast(*this, elementTypeOf(getLhs()));";
}

class MPS_CompareOp<string mnemonic, MPS_Evidence evidence, string meaning>
    : MPS_Op<mnemonic, evidence, [SameOperandsElementType]> {
  let summary = meaning;
  let arguments = (ins MPS_Tensor:$lhs, MPS_Tensor:$rhs);
  let results = (outs MPS_BoolTensor:$result);
  let shapeRule = "return inferBroadcast(*this, ::mlir::IntegerType::get(getContext(), 1));";
}

def MPS_NegativeOp : MPS_UnaryOp<"negative", File, MPS_NumberTensor, "-x">;
def MPS_SquareOp : MPS_UnaryOp<"square", File, MPS_NumberTensor, "x * x">;
def MPS_SquareRootOp : MPS_UnaryOp<"square_root", File, MPS_FloatTensor, "The square root">;
def MPS_ReciprocalSquareRootOp : MPS_UnaryOp<"reciprocal_square_root", File, MPS_FloatTensor, "1 / sqrt(x)">;
def MPS_ReciprocalOp : MPS_UnaryOp<"reciprocal", File, MPS_FloatTensor, "1 / x">;
def MPS_ExponentOp : MPS_UnaryOp<"exponent", File, MPS_FloatTensor, "e to the power x">;
def MPS_SinOp : MPS_UnaryOp<"sin", File, MPS_FloatTensor, "The sine of x radians">;
def MPS_CosOp : MPS_UnaryOp<"cos", File, MPS_FloatTensor, "The cosine of x radians">;
def MPS_ErfOp : MPS_UnaryOp<"erf", File, MPS_FloatTensor, "Gauss's error function">;
def MPS_NotOp : MPS_UnaryOp<"not", File, MPS_Tensor, "1 where x is zero, else 0">;

def MPS_AddOp : MPS_BinaryOp<"add", File, MPS_NumberTensor, "lhs + rhs">;
def MPS_MultiplyOp : MPS_BinaryOp<"multiply", File, MPS_NumberTensor, "lhs * rhs">;
def MPS_DivideOp : MPS_BinaryOp<"divide", File, MPS_NumberTensor, "lhs / rhs; integers truncate toward zero">;

def MPS_GreaterOp : MPS_CompareOp<"greater", File, "lhs > rhs">;

def MPS_CastOp : MPS_Op<"cast", File> {
  let summary = "Converts each value to another element type";
  let description = [{
    ```mlir
    %1 = "mps.cast"(%0) <{resultElementType = f32}> : (tensor<4xf16>) -> tensor<4xf32>
    ```
  }];
  let arguments = (ins MPS_Tensor:$input, TypeAttr:$resultElementType);
  let results = (outs MPS_Tensor:$result);
  let slots = ["resultElementType"];
}
