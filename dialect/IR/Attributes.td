#ifndef MPS_DIALECT_IR_ATTRIBUTES_TD
#define MPS_DIALECT_IR_ATTRIBUTES_TD

include "dialect/IR/Base.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpAsmInterface.td"

def MPS_BufferTensorAttr
    : AttrDef<MPS_Dialect, "BufferTensor", [TypedAttrInterface]> {
  let mnemonic = "buffer_tensor";
  let summary = "A tensor whose bytes are kept outside the IR, under a key";
  let parameters = (ins AttributeSelfTypeParameter<"">:$type,
                        ResourceHandleParameter<"WeightHandle">:$handle);
  let assemblyFormat = "`<` custom<WeightHandle>($handle) `>`";
}

def MPS_ExtentsAttr : AttrDef<MPS_Dialect, "Extents", [TypedAttrInterface]> {
  let mnemonic = "extents";
  let summary = "Formulas in the sizes of a run, which only the compiler makes";
  let description = [{
    As a tensor's encoding it is the shape, and has no type. As a constant's
    value it is the elements. It is printed, but never parsed.
  }];
  let parameters = (ins AttributeSelfTypeParameter<"">:$type,
                        "::mps::Extents":$values);
  let hasCustomAssemblyFormat = 1;
}

// The cases are numbered in order, as in Apple's public API.
class MPS_Enum<string name, string summary, list<string> cases>
    : I32Enum<name, summary, !foreach(i, !range(cases),
                                      I32EnumCase<cases[i], i>)> {
  let cppNamespace = "::mps";
}

// Apple's letter case is unconfirmed, so any is accepted.
class MPS_EnumAttr<MPS_Enum info, string mnemonic>
    : EnumAttr<MPS_Dialect, info, mnemonic> {
  let assemblyFormat = "`<` custom<EnumCase>($value) `>`";
}

def MPS_PaddingStyle : MPS_Enum<"PaddingStyle", "padding style",
    ["EXPLICIT", "TF_VALID", "TF_SAME", "EXPLICIT_OFFSET", "ONNX_SAME_LOWER"]>;
def MPS_PaddingStyleAttr : MPS_EnumAttr<MPS_PaddingStyle, "padding_style">;

def MPS_TensorDataLayout : MPS_Enum<"TensorDataLayout", "layout",
    ["NCHW", "NHWC", "OIHW", "HWIO", "CHW", "HWC", "HW", "NCDHW", "NDHWC",
     "OIDHW", "DHWIO"]>;
def MPS_TensorDataLayoutAttr
    : MPS_EnumAttr<MPS_TensorDataLayout, "tensor_data_layout">;

def MPS_FFTScalingMode : MPS_Enum<"FFTScalingMode", "FFT scaling mode",
    ["NONE", "SIZE", "UNITARY"]>;
def MPS_FFTScalingModeAttr : MPS_EnumAttr<MPS_FFTScalingMode, "fft_scaling_mode">;

def MPS_RNNActivation : MPS_Enum<"RNNActivation", "activation",
    ["NONE", "RELU", "TANH", "SIGMOID", "HARD_SIGMOID"]>;
def MPS_RNNActivationAttr : MPS_EnumAttr<MPS_RNNActivation, "rnn_activation">;

def MPS_NormalSamplingMethod : MPS_Enum<"NormalSamplingMethod", "sampling method",
    ["INV_CDF", "BOX_MULLER"]>;
def MPS_NormalSamplingMethodAttr
    : MPS_EnumAttr<MPS_NormalSamplingMethod, "random_normal_sampling_method">;

def MPS_ScatterMode : MPS_Enum<"ScatterMode", "scatter mode",
    ["add", "sub", "mul", "div", "min", "max", "set"]>;
def MPS_ScatterModeAttr : MPS_EnumAttr<MPS_ScatterMode, "scatter_mode">;

def MPS_PaddingMode : MPS_Enum<"PaddingMode", "padding mode",
    ["CONSTANT", "REFLECT", "SYMMETRIC", "CLAMP_TO_EDGE", "ZERO", "PERIODIC",
     "ANTI_PERIODIC"]>;
def MPS_PaddingModeAttr : MPS_EnumAttr<MPS_PaddingMode, "padding_mode">;

def MPS_ReductionMode : MPS_Enum<"ReductionMode", "stencil reduction",
    ["MIN", "MAX", "SUM", "PRODUCT", "ARGUMENT_MIN", "ARGUMENT_MAX"]>;
def MPS_ReductionModeAttr : MPS_EnumAttr<MPS_ReductionMode, "reduction_mode">;

def MPS_PoolingIndicesMode : MPS_Enum<"PoolingIndicesMode", "indices mode",
    ["NONE", "GLOBAL_FLATTEN_1D", "GLOBAL_FLATTEN_2D", "GLOBAL_FLATTEN_3D",
     "GLOBAL_FLATTEN_4D", "LOCAL_FLATTEN_1D", "LOCAL_FLATTEN_2D",
     "LOCAL_FLATTEN_3D", "LOCAL_FLATTEN_4D"]>;
def MPS_PoolingIndicesModeAttr
    : MPS_EnumAttr<MPS_PoolingIndicesMode, "pooling_indices_mode">;

def MPS_LossReduction
    : MPS_Enum<"LossReduction", "loss reduction", ["NONE", "SUM", "MEAN"]>;
def MPS_LossReductionAttr : MPS_EnumAttr<MPS_LossReduction, "loss_reduction">;

def MPS_ResizeMode
    : MPS_Enum<"ResizeMode", "resize mode", ["NEAREST", "BILINEAR"]>;
def MPS_ResizeModeAttr : MPS_EnumAttr<MPS_ResizeMode, "resize_mode">;

def MPS_NearestRoundingMode : MPS_Enum<"NearestRoundingMode", "rounding mode",
    ["ROUND_PREFER_CEIL", "ROUND_PREFER_FLOOR", "CEIL", "FLOOR",
     "ROUND_TO_EVEN", "ROUND_TO_ODD"]>;
def MPS_NearestRoundingModeAttr
    : MPS_EnumAttr<MPS_NearestRoundingMode, "nearest_rounding_mode">;

def MPS_BoxCoordinateMode : MPS_Enum<"BoxCoordinateMode", "coordinate mode",
    ["CORNERS_HEIGHT_FIRST", "CORNERS_WIDTH_FIRST", "CENTERS_HEIGHT_FIRST",
     "CENTERS_WIDTH_FIRST"]>;
def MPS_BoxCoordinateModeAttr
    : MPS_EnumAttr<MPS_BoxCoordinateMode, "box_coordinate_mode">;

def MPS_SparseStorage
    : MPS_Enum<"SparseStorage", "sparse storage", ["COO", "CSC", "CSR"]>;
def MPS_SparseStorageAttr : MPS_EnumAttr<MPS_SparseStorage, "sparse_storage">;

// Apple spells some flags as unit attributes and some as bools.
def MPS_UnitOrBoolAttr : Attr<
    CPred<"::llvm::isa<::mlir::UnitAttr, ::mlir::BoolAttr>($_self)">, "flag"> {
  let storageType = "::mlir::Attribute";
  let returnType = "bool";
  let convertFromStorage = "::mps::isFlagSet($_self)";
  let constBuilderCall = "$_builder.getBoolAttr($0)";
}
def MPS_FlagAttr : DefaultValuedOptionalAttr<MPS_UnitOrBoolAttr, "false">;

// A float of any width.
def MPS_FloatAttr : Attr<
    CPred<"::mps::isDoubleAttr($_self)">, "float of at most 64 bits"> {
  let storageType = "::mlir::FloatAttr";
  let returnType = "double";
  let convertFromStorage = "$_self.getValueAsDouble()";
  let constBuilderCall = "$_builder.getF32FloatAttr($0)";
}

// An integer of any width and signedness, as text may spell it.
def MPS_IntAttr : Attr<
    CPred<"::mps::isInt64Attr($_self)">, "integer of at most 64 bits"> {
  let storageType = "::mlir::IntegerAttr";
  let returnType = "int64_t";
  let convertFromStorage = "::mps::getInt64($_self)";
  let constBuilderCall = "::mps::getIntAttr($_builder.getContext(), $0)";
}

// MLIR gives a bytecode record only to an op with an attribute. This stands in
// for one where the record's only slot has never been seen filled.
def MPS_UnknownSlot : OptionalAttr<ConfinedAttr<AnyAttr,
    [AttrConstraint<CPred<"false">, "that is absent">]>>;

def MPS_IntegersAttr : ElementsAttrBase<
    CPred<"::llvm::isa<::mlir::DenseIntElementsAttr>($_self)">,
    "dense integer tensor"> {
  let storageType = "::mlir::DenseIntElementsAttr";
  let returnType = "::mlir::DenseIntElementsAttr";
  let convertFromStorage = "$_self";
}

#endif // MPS_DIALECT_IR_ATTRIBUTES_TD
