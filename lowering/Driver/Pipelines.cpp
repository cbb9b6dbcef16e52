#include "lowering/Driver/Pipelines.h"

#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_REGISTRATION
#include "lowering/Sched/Passes.h.inc"

static void addContract(OpPassManager &pm, SmallVector<std::string> allowed) {
  pm.addPass(createVerifyStagePass({std::move(allowed)}));
}

void buildFlowPipeline(OpPassManager &pm) {
  pm.addPass(createLoopRecurrencesPass());
  pm.addPass(createOutlineSegmentsPass());
  pm.addPass(createLowerControlFlowPass());
}

void buildGraphPipeline(OpPassManager &pm, Precision precision) {
  pm.addPass(createIsolateEntryPass());
  OpPassManager &function = pm.nest<func::FuncOp>();
  function.addPass(createRemoveVariablesPass());
  function.addPass(createBindShapesPass());
  function.addPass(createShareHeadsPass());
  if (precision == Precision::Wide)
    function.addPass(createWidenPrecisionPass());
  function.addPass(createCSEPass());
  addContract(pm, {"func", "mps"});
}

void buildConversionPipeline(OpPassManager &pm) {
  OpPassManager &function = pm.nest<func::FuncOp>();
  function.addPass(createConvertToLinalgPass());
  function.addPass(tosa::createTosaToLinalg());
  function.addPass(createCSEPass());
  addContract(pm, {"affine.apply", "arith", "func", "linalg.generic",
                   "linalg.index", "linalg.yield", "math", "scf.if",
                   "scf.yield", "sched", "tensor"});
}

void buildSchedulePipeline(OpPassManager &pm) {
  OpPassManager &function = pm.nest<func::FuncOp>();
  function.addPass(createChooseLayoutsPass());
  function.addPass(createExpandConcatsPass());
  pm.addPass(createOutlineKernelsPass());
  pm.addPass(createCallTransposesPass());
  pm.addPass(createFuseEpiloguesPass());
  pm.addPass(createFuseAttentionPass());
  pm.addPass(createPlanMemoryPass());
  addContract(pm, {"affine.apply", "arith", "func.func", "func.return",
                   "linalg", "math", "scf", "sched", "tensor"});
}

void buildKernelPipeline(OpPassManager &pm, int64_t interleaveCount) {
  OpPassManager &function = pm.nest<func::FuncOp>();
  function.addPass(createBuildLoopsPass());
  function.addPass(createCanonicalizeNaNsPass());
  function.addPass(createLegalizeTypesPass());
  function.addPass(createVectorizeLoopsPass());
  function.addPass(createCSEPass());
  function.addPass(createInterleaveIterationsPass({interleaveCount}));
  function.addPass(createCSEPass());
  addContract(pm, {"arith", "func.func", "func.return", "math", "memref.load",
                   "memref.store", "scf", "sched", "vector"});
}

void buildLLVMPipeline(OpPassManager &pm) {
  pm.addPass(createConvertKernelsToLLVMPass());
  addContract(pm, {"llvm"});
}

void registerLoweringDialects(DialectRegistry &registry) {
  registry
      .insert<affine::AffineDialect, arith::ArithDialect,
              cf::ControlFlowDialect, func::FuncDialect, linalg::LinalgDialect,
              LLVM::LLVMDialect, math::MathDialect, memref::MemRefDialect,
              scf::SCFDialect, sched::ScheduleDialect, tensor::TensorDialect,
              tosa::TosaDialect, vector::VectorDialect>();
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
}

namespace {

struct GraphPipelineOptions : PassPipelineOptions<GraphPipelineOptions> {
  Option<bool> isWide{*this, "wide",
                      llvm::cl::desc("Carry f16 and bf16 results as f32")};
};

} // namespace

void registerPassesAndPipelines() {
  registerMPSPasses();
  registerCSEPass();
  registerCanonicalizerPass();
  registerPass([] { return tosa::createTosaToLinalg(); });

  PassPipelineRegistration<>("mps-flow-pipeline",
                             "Stage 0: cut at control flow, and lower it",
                             buildFlowPipeline);
  PassPipelineRegistration<GraphPipelineOptions>(
      "mps-graph-pipeline", "Stage 1: bind shapes and fold",
      [](OpPassManager &pm, const GraphPipelineOptions &options) {
        buildGraphPipeline(pm, options.isWide ? Precision::Wide
                                              : Precision::Declared);
      });
  PassPipelineRegistration<>("mps-conversion-pipeline",
                             "Stage 2: convert through TOSA to Linalg",
                             buildConversionPipeline);
  PassPipelineRegistration<>("mps-schedule-pipeline",
                             "Stage 3: fuse, outline and plan memory",
                             buildSchedulePipeline);
  PassPipelineRegistration<>("mps-kernel-pipeline",
                             "Stage 4: tile and vectorise each kernel",
                             [](OpPassManager &pm) {
                               buildKernelPipeline(pm, /*interleaveCount=*/3);
                             });
  PassPipelineRegistration<>("mps-llvm-pipeline",
                             "Stage 5: lower the kernels to the LLVM dialect",
                             buildLLVMPipeline);
}

} // namespace mps
