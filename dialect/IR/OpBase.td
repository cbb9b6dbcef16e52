// The base classes of all ops.

#ifndef MPS_DIALECT_IR_OPBASE_TD
#define MPS_DIALECT_IR_OPBASE_TD

include "dialect/IR/Attributes.td"
include "dialect/IR/GraphOp.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class MPS_Evidence<string level> { string name = level; }
def File : MPS_Evidence<"File">;
def Text : MPS_Evidence<"Text">;
def Name : MPS_Evidence<"Name">;
def Api : MPS_Evidence<"Api">;

class MPS_SlotMark<Attr attr> {
  string text = !if(!or(attr.isOptional, !initialized(attr.defaultValue)), "?", "");
}

// The slots that upstream ODS would give these arguments, in any order.
class MPS_GuessedSlots<dag arguments, list<Trait> traits> {
  list<string> names = !foreach(i,
      !filter(j, !range(!size(arguments)),
              !initialized(!getdagarg<Attr>(arguments, j))),
      !getdagname(arguments, i) #
          MPS_SlotMark<!getdagarg<Attr>(arguments, i)>.text)
    # !foreach(t, !filter(u, traits, !eq(u, AttrSizedOperandSegments)),
               "operandSegmentSizes");
}

class MPS_EffectfulOp<string mnemonic, MPS_Evidence evidence,
                      list<Trait> traits = []>
    : Op<MPS_Dialect, mnemonic, traits # [MPS_GraphOp]> {
  // The bytecode record; see PropertySlots.h. An op at level File lists it in
  // Apple's order.
  list<string> slots = MPS_GuessedSlots<arguments, traits>.names;
  // The accessors of the operands that decide a shape or an axis.
  list<string> shapeOperands = [];
  // The body of getShapeOperands, for an op where a list will not do.
  code shapeOperandsBody = "return ::mps::presentValues({"
      # !interleave(!foreach(name, shapeOperands, "get" # name # "()"), ", ")
      # "});";
  // The body of inferResultTypes. If empty, the family's .cpp defines it.
  code shapeRule = "";
  // More members for the op's class.
  code members = "";

  let useCustomPropertiesEncoding = !not(!empty(slots));

  let extraClassDeclaration = [{
    static ::mps::Evidence getEvidence() {
      return ::mps::Evidence::}] # evidence.name # [{;
    }
    static ::llvm::ArrayRef<::llvm::StringLiteral> getPropertySlots();
    ::llvm::SmallVector<::mlir::Value> getShapeOperands();
    ::mps::InferredTypes inferResultTypes();
  }] # members;

  let extraClassDefinition = [{
    ::llvm::SmallVector<::mlir::Value> $cppClass::getShapeOperands() {
      }] # shapeOperandsBody # [{
    }
    ::llvm::ArrayRef<::llvm::StringLiteral> $cppClass::getPropertySlots() {
      static const auto slots = ::mps::orderSlots(getEvidence(), {}]
          # !interleave(!foreach(s, slots, "\"" # s # "\""), ", ") # [{});
      return slots;
    }
  }] # !if(!empty(shapeRule), "", [{
    ::mps::InferredTypes $cppClass::inferResultTypes() {
      }] # shapeRule # [{
    }
  }]) # !if(!empty(slots), "", [{
    ::llvm::LogicalResult $cppClass::readProperties(
        ::mlir::DialectBytecodeReader &reader, ::mlir::OperationState &state) {
      return ::mps::readPropertySlots(
          reader, state.name, getPropertySlots(),
          &state.getOrAddProperties<Properties>());
    }
    void $cppClass::writeProperties(::mlir::DialectBytecodeWriter &writer) {
      ::mps::writePropertySlots(writer, *this, getPropertySlots());
    }
  }]);
}

class MPS_Op<string mnemonic, MPS_Evidence evidence, list<Trait> traits = []>
    : MPS_EffectfulOp<mnemonic, evidence, traits # [Pure]>;

#endif // MPS_DIALECT_IR_OPBASE_TD
