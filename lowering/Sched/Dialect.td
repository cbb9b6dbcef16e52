#ifndef MPS_LOWERING_SCHED_DIALECT_TD
#define MPS_LOWERING_SCHED_DIALECT_TD

include "mlir/IR/OpBase.td"

def Schedule_Dialect : Dialect {
  let name = "sched";
  let cppNamespace = "::mps::sched";
  let useDefaultAttributePrinterParser = 1;
}

def Schedule_BoundTensor : ShapedContainerType<[AnyType],
    And<[IsTensorTypePred, CPred<"::mps::isBound($_self)">]>,
    "tensor whose extents are numbers or formulas", "::mlir::RankedTensorType">;

def Schedule_ExtentAttr : Attr<
    CPred<"::llvm::isa<::mlir::IntegerAttr, ::mps::ExtentsAttr>($_self)">,
    "number or formula"> {
  let storageType = "::mlir::Attribute";
  let returnType = "::mps::Extent";
  let valueType = I64;
  let convertFromStorage = "::mps::sched::getExtent($_self)";
  let constBuilderCall = "::mps::sched::getExtentAttr($_builder.getContext(), $0)";
}

class Schedule_Op<string mnemonic, list<Trait> traits = []>
    : Op<Schedule_Dialect, mnemonic, traits>;

#endif // MPS_LOWERING_SCHED_DIALECT_TD
