// What every op of the dialect declares.

#ifndef MPS_DIALECT_IR_GRAPHOP_TD
#define MPS_DIALECT_IR_GRAPHOP_TD

include "mlir/IR/OpBase.td"

def MPS_GraphOp : OpInterface<"GraphOp"> {
  let cppNamespace = "::mps";
  let methods = [
    StaticInterfaceMethod<"How much of the op's definition is confirmed.",
      "::mps::Evidence", "getEvidence">,
    StaticInterfaceMethod<[{
        The op's bytecode record; see PropertySlots.h. Empty if it has none.
      }], "::llvm::ArrayRef<::llvm::StringLiteral>", "getPropertySlots">,
    InterfaceMethod<[{
        The operands whose values decide a shape or an axis. They must be
        constants by the time the op is compiled.
      }], "::llvm::SmallVector<::mlir::Value>", "getShapeOperands">,
    InterfaceMethod<[{
        Checks the operands and attributes, and derives the result types. Call
        it only if canInferResultTypes holds. Extents may be dynamic.
      }], "::mps::InferredTypes", "inferResultTypes">
  ];
  let verify = [{ return ::mps::verifyGraphOp($_op); }];
}

#endif // MPS_DIALECT_IR_GRAPHOP_TD
