// Each primitive's parameters. With a call's types they make one of the specs
// of kernels/Primitive/Specs.h, which says what they mean.

include "lowering/Sched/Dialect.td"
include "mlir/IR/AttrTypeBase.td"

class Primitive<string name, string word, dag fields = (ins)>
    : AttrDef<Schedule_Dialect, name> {
  let mnemonic = word;
  let parameters = fields;
  let assemblyFormat = !if(!empty(fields), "", "`<` struct(params) `>`");
}

def Flag : DefaultValuedParameter<"bool", "false">;
defvar Integers = "::mlir::DenseI64ArrayAttr";
def ExtentList : AttrOrTypeParameter<"::mps::Extents", "numbers or formulas"> {
  let parser = "::mps::sched::parseExtents($_parser)";
  let printer = "::mps::sched::printExtents($_printer, $_self)";
}
defvar Real = "::mlir::FloatAttr";

def Scale : OptionalParameter<Real>;

// A WeightCoding, whose kind is a word. The weights are then bytes, and `shape` is the one that they stand for.
def CodingAttr : Primitive<"Coding", "coding",
    (ins StringRefParameter<>:$kind, Integers:$shape, "int64_t":$bits, "int64_t":$block_size,
         "int64_t":$palette_size, "::mlir::Type":$rounding, Flag:$has_zeros, "int64_t":$zero)>;
def Coding : OptionalParameter<"CodingAttr">;

def MatmulAttr : Primitive<"Matmul", "matmul",
  (ins Flag:$transpose_lhs, Flag:$transpose_rhs, Scale:$rhs_scale, Coding:$coding, Flag:$holds_bf16)>;
def ConvolutionAttr : Primitive<"Convolution", "convolution",
    (ins Integers:$strides, Integers:$dilations, ExtentList:$pad_before,
         ExtentList:$pad_after, "int64_t":$groups, Flag:$transposed, Flag:$exact,
         Coding:$coding)>;
// Its inputs are the queries, the keys, the values, and those of each epilogue.
def Epilogue : OptionalParameter<"::mlir::FlatSymbolRefAttr">;
def AttentionAttr : Primitive<"Attention", "attention",
    (ins Flag:$transpose_keys, Flag:$transpose_values, Scale:$key_scale,
       Flag:$has_mask, ExtentList:$scores_shape,
         ExtentList:$weights_shape, ExtentList:$context_shape, Epilogue:$scores,
         Epilogue:$weights, Epilogue:$output)>;
def SoftmaxAttr : Primitive<"Softmax", "softmax">;
def SortAttr : Primitive<"Sort", "sort">;
def FourierAttr : Primitive<"Fourier", "fourier", (ins Flag:$inverse)>;
def InverseAttr : Primitive<"Inverse", "inverse">;
def TransposeAttr : Primitive<"Transpose", "transpose",
    (ins ExtentList:$shape, ExtentList:$strides, ExtentList:$offset)>;
def SuppressionAttr : Primitive<"Suppression", "suppression",
    (ins Real:$max_overlap, Real:$min_score, Flag:$per_class, Flag:$has_centers)>;

def PrimitiveAttr : AnyAttrOf<[MatmulAttr, ConvolutionAttr, AttentionAttr,
    SoftmaxAttr, SortAttr, FourierAttr, InverseAttr, TransposeAttr,
    SuppressionAttr], "a primitive">;
