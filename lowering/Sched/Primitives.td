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
defvar Real = "::mlir::FloatAttr";

def MatmulAttr : Primitive<"Matmul", "matmul",
    (ins Flag:$transpose_lhs, Flag:$transpose_rhs)>;
def ConvolutionAttr : Primitive<"Convolution", "convolution",
    (ins Integers:$strides, Integers:$dilations, Integers:$pad_before,
         Integers:$pad_after, "int64_t":$groups, Flag:$transposed, Flag:$exact)>;
def SoftmaxAttr : Primitive<"Softmax", "softmax">;
def SortAttr : Primitive<"Sort", "sort">;
def FourierAttr : Primitive<"Fourier", "fourier", (ins Flag:$inverse)>;
def InverseAttr : Primitive<"Inverse", "inverse">;
def TransposeAttr : Primitive<"Transpose", "transpose",
    (ins Integers:$shape, Integers:$strides, "int64_t":$offset)>;
def SuppressionAttr : Primitive<"Suppression", "suppression",
    (ins Real:$max_overlap, Real:$min_score, Flag:$per_class, Flag:$has_centers)>;

def PrimitiveAttr : AnyAttrOf<[MatmulAttr, ConvolutionAttr, SoftmaxAttr, SortAttr,
    FourierAttr, InverseAttr, TransposeAttr, SuppressionAttr], "a primitive">;
