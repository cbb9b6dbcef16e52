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

// An integer of any width and signedness, as text may spell it.
def MPS_IntAttr : Attr<
    CPred<"::mps::isInt64Attr($_self)">, "integer of at most 64 bits"> {
  let storageType = "::mlir::IntegerAttr";
  let returnType = "int64_t";
  let convertFromStorage = "::mps::getInt64($_self)";
  let constBuilderCall = "$_builder.getIntegerAttr($_builder.getIntegerType(32, false), $0)";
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
