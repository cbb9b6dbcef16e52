// The passes, in the order of their stages. docs/compiler.md gives the whole.

include "mlir/Pass/PassBase.td"

class ModulePass<string name> : Pass<name, "::mlir::ModuleOp">;
class FunctionPass<string name> : Pass<name, "::mlir::func::FuncOp">;

def VerifyStagePass : ModulePass<"mps-verify-stage"> {
  let summary = "Checks that only the given ops, with bound shapes, remain";
  let options = [
    ListOption<"allowed", "allowed", "std::string", "Dialects and op names">
  ];
}

// The flow stage.

def LoopRecurrencesPass : ModulePass<"mps-loop-recurrences"> {
  let summary = "Makes a loop of each recurrent layer that may be long";
}

def OutlineSegmentsPass : ModulePass<"mps-outline-segments"> {
  let summary = "Moves all computing into functions without control flow";
  let description = [{
    A cut also goes before an op whose shape depends on computed data. That data
    is then an argument of the next segment, which is specialised on it. A
    variable is passed to a segment as state. The first function is the entry.
    A vector that a loop lengthens stays outside, as a `sched.append`.
  }];
  let dependentDialects = [
    "::mlir::func::FuncDialect", "::mps::sched::ScheduleDialect"
  ];
}

def LowerControlFlowPass : ModulePass<"mps-lower-control-flow"> {
  let summary = "Turns the control flow between segments into branches";
  let dependentDialects = [
    "::mlir::cf::ControlFlowDialect", "::mlir::func::FuncDialect",
    "::mps::sched::ScheduleDialect"
  ];
}

// The graph stage.

def IsolateEntryPass : ModulePass<"mps-isolate-entry"> {
  let summary = "Leaves the entry function alone in the module, as func.func";
  let options = [
    Option<"function", "function", "std::string", "", "The entry's name">
  ];
  let dependentDialects = ["::mlir::func::FuncDialect"];
}

def RemoveVariablesPass : FunctionPass<"mps-remove-variables"> {
  let summary = "Turns variables into values, and final state into results";
}

def BindShapesPass : FunctionPass<"mps-bind-shapes"> {
  let summary = "Binds every shape, folds integers and expands composites";
  let options = [
    ListOption<"shapes", "shapes", "std::string",
               "The shape of each argument, such as 2x3. In ?2x3, the first "
               "extent is a symbol whose example is 2.">
  ];
}

def ShareHeadsPass : FunctionPass<"mps-share-heads"> {
  let summary = "Has a matmul broadcast the heads that a model repeats";
}

def WidenPrecisionPass : FunctionPass<"mps-widen-precision"> {
  let summary = "Carries f16 and bf16 results as f32";
}

// The conversion stage.

def ConvertToLinalgPass : FunctionPass<"convert-mps-to-linalg"> {
  let summary = "Converts mps to TOSA where that is exact, else to Linalg";
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect",
    "::mlir::tosa::TosaDialect", "::mps::sched::ScheduleDialect"
  ];
}

// The schedule stage.

def ChooseLayoutsPass : FunctionPass<"mps-choose-layouts"> {
  let summary = "Stores each result in the order of its largest operand";
}

def ExpandConcatsPass : FunctionPass<"mps-expand-concats"> {
  let summary = "Writes each piece of a concatenation in place";
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::linalg::LinalgDialect",
    "::mps::sched::ScheduleDialect"
  ];
}

def OutlineKernelsPass : ModulePass<"mps-outline-kernels"> {
  let summary = "Fuses ops into kernels, and merges the identical ones";
  let dependentDialects = ["::mps::sched::ScheduleDialect"];
}

def CallTransposesPass : ModulePass<"mps-call-transposes"> {
  let summary = "Replaces each kernel that only transposes with a primitive";
}

def FuseEpiloguesPass : ModulePass<"mps-fuse-epilogues"> {
  let summary = "Has each contraction call the kernel that reads its sums";
}

def FuseAttentionPass : ModulePass<"mps-fuse-attention"> {
  let summary = "Makes one primitive of two matmuls and the softmax between them";
}

def PlanMemoryPass : ModulePass<"mps-plan-memory"> {
  let summary = "Splits @prepare from @run, and gives every tensor an address";
  let dependentDialects = ["::mps::sched::ScheduleDialect"];
}

// The kernel stage.

def BuildLoopsPass : FunctionPass<"mps-build-loops"> {
  let summary = "Turns a kernel into one tiled, parallel loop nest on buffers";
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def CanonicalizeNaNsPass : FunctionPass<"mps-canonicalize-nans"> {
  let summary = "In a deterministic module, gives computed NaNs one pattern";
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def LegalizeTypesPass : FunctionPass<"mps-legalize-types"> {
  let summary = "Computes 16-bit floats in f32, rounding after each op";
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def VectorizeLoopsPass : FunctionPass<"mps-vectorize-loops"> {
  let summary = "Runs the iterations of each marked loop as vector lanes";
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::vector::VectorDialect"
  ];
}

def InterleaveIterationsPass : FunctionPass<"mps-interleave-iterations"> {
  let summary = "Runs a few iterations of a long vector loop side by side";
  let options = [
    Option<"count", "count", "int64_t", "3", "The most iterations to mix">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

// The LLVM stage.

def ConvertKernelsToLLVMPass : ModulePass<"convert-mps-kernels-to-llvm"> {
  let summary = "Lowers the kernels to functions that the runtime can launch";
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::LLVM::LLVMDialect"
  ];
}
