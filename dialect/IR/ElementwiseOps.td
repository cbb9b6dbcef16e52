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

class MPS_TestOp<string mnemonic, string meaning> : MPS_Op<mnemonic, Api> {
  let summary = meaning;
  let arguments = (ins MPS_NativeTensor:$input);
  let results = (outs MPS_BoolTensor:$result);
  let shapeRule = "return inferBroadcast(*this, ::mlir::IntegerType::get(getContext(), 1));";
}

class MPS_CompareOp<string mnemonic, MPS_Evidence evidence, Type type,
                    string meaning>
    : MPS_Op<mnemonic, evidence, [SameOperandsElementType]> {
  let summary = meaning;
  let arguments = (ins type:$lhs, type:$rhs);
  let results = (outs MPS_BoolTensor:$result);
  let shapeRule = "return inferBroadcast(*this, ::mlir::IntegerType::get(getContext(), 1));";
}

def MPS_AbsoluteOp : MPS_UnaryOp<"absolute", Api, MPS_ArithmeticTensor, "The magnitude; a complex one has a zero imaginary part">;
def MPS_AbsoluteSquareOp : MPS_UnaryOp<"absolute_square", Api, MPS_ArithmeticTensor, "The squared magnitude">;
def MPS_NegativeOp : MPS_UnaryOp<"negative", File, MPS_ArithmeticTensor, "-x">;
def MPS_SignOp : MPS_UnaryOp<"sign", Api, MPS_ArithmeticTensor, "-1, 0 or 1, and 0 for NaN; complex parts are taken separately">;
def MPS_SignbitOp : MPS_UnaryOp<"signbit", Api, MPS_NumberTensor, "1 where the sign bit is set, else 0">;
def MPS_SquareOp : MPS_UnaryOp<"square", File, MPS_ArithmeticTensor, "x * x">;
def MPS_SquareRootOp : MPS_UnaryOp<"square_root", File, MPS_InexactTensor, "The square root">;
def MPS_ReciprocalSquareRootOp : MPS_UnaryOp<"reciprocal_square_root", File, MPS_InexactTensor, "1 / sqrt(x)">;
def MPS_ReciprocalOp : MPS_UnaryOp<"reciprocal", File, MPS_InexactTensor, "1 / x">;
def MPS_ExponentOp : MPS_UnaryOp<"exponent", File, MPS_InexactTensor, "e to the power x">;
def MPS_ExponentBase2Op : MPS_UnaryOp<"exponent_base_2", Api, MPS_InexactTensor, "2 to the power x">;
def MPS_ExponentBase10Op : MPS_UnaryOp<"exponent_base_10", Api, MPS_InexactTensor, "10 to the power x">;
def MPS_LogarithmOp : MPS_UnaryOp<"logarithm", Api, MPS_InexactTensor, "The natural logarithm">;
def MPS_LogarithmBase2Op : MPS_UnaryOp<"logarithm_base_2", Api, MPS_InexactTensor, "The logarithm to base 2">;
def MPS_LogarithmBase10Op : MPS_UnaryOp<"logarithm_base_10", Api, MPS_InexactTensor, "The logarithm to base 10">;
def MPS_CeilOp : MPS_UnaryOp<"ceil", Api, MPS_NumberTensor, "Rounds up">;
def MPS_FloorOp : MPS_UnaryOp<"floor", Api, MPS_NumberTensor, "Rounds down">;
def MPS_RoundOp : MPS_UnaryOp<"round", Api, MPS_NumberTensor, "Rounds to nearest, ties away from zero; a zero is +0">;
def MPS_RintOp : MPS_UnaryOp<"rint", Api, MPS_NumberTensor, "Rounds to nearest, ties to even">;
def MPS_TruncateOp : MPS_UnaryOp<"truncate", Api, MPS_NumberTensor, "Rounds toward zero">;
def MPS_SinOp : MPS_UnaryOp<"sin", File, MPS_InexactTensor, "The sine of x radians">;
def MPS_CosOp : MPS_UnaryOp<"cos", File, MPS_InexactTensor, "The cosine of x radians">;
def MPS_TanOp : MPS_UnaryOp<"tan", Api, MPS_InexactTensor, "The tangent of x radians">;
def MPS_SinhOp : MPS_UnaryOp<"sinh", Api, MPS_InexactTensor, "The hyperbolic sine">;
def MPS_CoshOp : MPS_UnaryOp<"cosh", Api, MPS_InexactTensor, "The hyperbolic cosine">;
def MPS_TanhOp : MPS_UnaryOp<"tanh", Api, MPS_InexactTensor, "The hyperbolic tangent">;
def MPS_AsinOp : MPS_UnaryOp<"asin", Api, MPS_FloatTensor, "The inverse of sin">;
def MPS_AcosOp : MPS_UnaryOp<"acos", Api, MPS_FloatTensor, "The inverse of cos">;
def MPS_AtanOp : MPS_UnaryOp<"atan", Api, MPS_FloatTensor, "The inverse of tan">;
def MPS_AsinhOp : MPS_UnaryOp<"asinh", Api, MPS_FloatTensor, "The inverse of sinh">;
def MPS_AcoshOp : MPS_UnaryOp<"acosh", Api, MPS_FloatTensor, "The inverse of cosh">;
def MPS_AtanhOp : MPS_UnaryOp<"atanh", Api, MPS_FloatTensor, "The inverse of tanh">;
def MPS_ErfOp : MPS_UnaryOp<"erf", File, MPS_FloatTensor, "Gauss's error function">;
def MPS_NotOp : MPS_UnaryOp<"not", File, MPS_NativeTensor, "1 where x is zero, else 0">;
def MPS_BitwiseNotOp : MPS_UnaryOp<"bitwise_not", Api, MPS_IntegerTensor, "Flips every bit">;
def MPS_BitwisePopcountOp : MPS_UnaryOp<"bitwise_popcount", Api, MPS_IntegerTensor, "The number of one bits">;

def MPS_AddOp : MPS_BinaryOp<"add", File, MPS_ArithmeticTensor, "lhs + rhs">;
def MPS_SubtractOp : MPS_BinaryOp<"subtract", Text, MPS_ArithmeticTensor, "lhs - rhs">;
def MPS_MultiplyOp : MPS_BinaryOp<"multiply", File, MPS_ArithmeticTensor, "lhs * rhs">;
def MPS_DivideOp : MPS_BinaryOp<"divide", File, MPS_ArithmeticTensor, "lhs / rhs; integers truncate toward zero">;
def MPS_DivideNoNanOp : MPS_BinaryOp<"divide_no_nan", Api, MPS_ArithmeticTensor, "lhs / rhs, or 0 where rhs is 0">;
def MPS_ModuloOp : MPS_BinaryOp<"modulo", Api, MPS_NumberTensor, "The remainder with the sign of lhs">;
def MPS_FloorModuloOp : MPS_BinaryOp<"floor_modulo", Api, MPS_NumberTensor, "The remainder with the sign of rhs, or 0 where rhs is 0">;
def MPS_PowerOp : MPS_BinaryOp<"power", Api, MPS_ArithmeticTensor, "lhs to the power rhs">;
def MPS_Atan2Op : MPS_BinaryOp<"atan2", Api, MPS_FloatTensor, "The angle of the point with y = lhs and x = rhs">;
def MPS_MaximumOp : MPS_BinaryOp<"maximum", Text, MPS_NativeTensor, "The larger; a single NaN is ignored">;
def MPS_MinimumOp : MPS_BinaryOp<"minimum", Api, MPS_NativeTensor, "The smaller; a single NaN is ignored">;
def MPS_MaximumWithNanPropagationOp : MPS_BinaryOp<"maximum_with_nan_propagation", Api, MPS_FloatTensor, "The larger, or NaN if either is">;
def MPS_MinimumWithNanPropagationOp : MPS_BinaryOp<"minimum_with_nan_propagation", Api, MPS_FloatTensor, "The smaller, or NaN if either is">;
def MPS_AndOp : MPS_BinaryOp<"and", Api, MPS_NativeTensor, "1 where both are nonzero, else 0">;
def MPS_OrOp : MPS_BinaryOp<"or", Api, MPS_NativeTensor, "1 where either is nonzero, else 0">;
def MPS_XorOp : MPS_BinaryOp<"xor", Api, MPS_NativeTensor, "1 where exactly one is nonzero, else 0">;
def MPS_NandOp : MPS_BinaryOp<"nand", Api, MPS_NativeTensor, "The negation of and">;
def MPS_NorOp : MPS_BinaryOp<"nor", Api, MPS_NativeTensor, "The negation of or">;
def MPS_XnorOp : MPS_BinaryOp<"xnor", Api, MPS_NativeTensor, "The negation of xor">;
def MPS_BitwiseAndOp : MPS_BinaryOp<"bitwise_and", Api, MPS_BitsTensor, "The bits set in both">;
def MPS_BitwiseOrOp : MPS_BinaryOp<"bitwise_or", Api, MPS_BitsTensor, "The bits set in either">;
def MPS_BitwiseXorOp : MPS_BinaryOp<"bitwise_xor", Api, MPS_BitsTensor, "The bits set in exactly one">;
def MPS_BitwiseLeftShiftOp : MPS_BinaryOp<"bitwise_left_shift", Api, MPS_IntegerTensor, "Shifts left by rhs modulo the width">;
def MPS_BitwiseRightShiftOp : MPS_BinaryOp<"bitwise_right_shift", Api, MPS_IntegerTensor, "Shifts right by rhs modulo the width, keeping a sign">;

def MPS_EqualOp : MPS_CompareOp<"equal", Api, MPS_ValueTensor, "lhs == rhs">;
def MPS_NotEqualOp : MPS_CompareOp<"not_equal", Api, MPS_ValueTensor, "lhs != rhs">;
def MPS_LessOp : MPS_CompareOp<"less", Name, MPS_NativeTensor, "lhs < rhs">;
def MPS_LessEqualOp : MPS_CompareOp<"less_equal", Api, MPS_NativeTensor, "lhs <= rhs">;
def MPS_GreaterOp : MPS_CompareOp<"greater", File, MPS_NativeTensor, "lhs > rhs">;
def MPS_GreaterEqualOp : MPS_CompareOp<"greater_equal", Api, MPS_NativeTensor, "lhs >= rhs">;

def MPS_IsFiniteOp : MPS_TestOp<"is_finite", "Neither infinite nor NaN">;
def MPS_IsInfiniteOp : MPS_TestOp<"is_infinite", "Either infinity">;
def MPS_IsNanOp : MPS_TestOp<"is_nan", "Not a number">;

def MPS_SelectOp : MPS_Op<"select", Text> {
  let summary = "One value where the condition is nonzero, else the other";
  let arguments = (ins MPS_NativeTensor:$condition, MPS_Tensor:$true_value,
                       MPS_Tensor:$false_value);
  let results = (outs MPS_Tensor:$result);
}

def MPS_ClampOp : MPS_Op<"clamp", Api, [SameOperandsAndResultElementType]> {
  let summary = "minimum(maximum(x, low), high), so that NaN gives the lower bound";
  let description = "That was seen on Apple's hardware. We guess that a NaN bound is no bound.";
  let arguments = (ins MPS_NumberTensor:$input, MPS_NumberTensor:$low,
                       MPS_NumberTensor:$high);
  let results = (outs MPS_NumberTensor:$result);
  let shapeRule = "return inferBroadcast(*this, elementTypeOf(getInput()));";
}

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
