// Each kernel becomes a KernelFunction of runtime/Core/Program.h: the runtime
// shares out the parallel loop, and passes the buffers in a table. An epilogue
// takes the same table, and its tile in place of tasks.

#include "lowering/Codegen/EpilogueLoops.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_CONVERTKERNELSTOLLVMPASS
#include "lowering/Sched/Passes.h.inc"

static void takeTaskRange(func::FuncOp kernel) {
  if (kernel->hasAttr(sched::epilogueAttrName))
    return;
  ImplicitLocOpBuilder builder(kernel.getLoc(), kernel.getContext());
  Block &body = kernel.front();
  Value begin = body.addArgument(builder.getIndexType(), kernel.getLoc());
  Value end = body.addArgument(builder.getIndexType(), kernel.getLoc());
  kernel.setType(builder.getFunctionType(body.getArgumentTypes(), {}));
  kernel.walk([&](sched::TasksOp tasks) {
    tasks->replaceAllUsesWith(ValueRange{begin, end});
    tasks.erase();
  });
  kernel.walk([&](scf::ParallelOp parallel) {
    builder.setInsertionPoint(parallel);
    auto loop =
        scf::ForOp::create(builder, begin, end, parallel.getStep().front());
    parallel.getBody()->getTerminator()->erase();
    IRRewriter(builder).inlineBlockBefore(parallel.getBody(),
                                          loop.getBody()->getTerminator(),
                                          loop.getInductionVar());
    parallel.erase();
  });
}

static void takeOperandTable(LLVM::LLVMFuncOp kernel, int32_t bufferCount) {
  Block &entry = kernel.front();
  auto builder = ImplicitLocOpBuilder::atBlockBegin(kernel.getLoc(), &entry);
  auto pointer = LLVM::LLVMPointerType::get(kernel.getContext());
  Value table = entry.insertArgument(bufferCount, pointer, kernel.getLoc());
  for (int32_t i = 0; i < bufferCount; ++i) {
    Value slot = LLVM::GEPOp::create(builder, pointer, pointer, table,
                                     ArrayRef<LLVM::GEPArg>{i});
    entry.getArgument(i).replaceAllUsesWith(
        LLVM::LoadOp::create(builder, pointer, slot));
  }
  entry.eraseArguments(0, bufferCount);
  kernel.setFunctionType(
      LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(kernel.getContext()),
                                  llvm::to_vector(entry.getArgumentTypes())));
  kernel.setNoUnwind(true);
}

static LogicalResult convertToLLVM(ModuleOp module) {
  MLIRContext *context = module.getContext();
  LowerToLLVMOptions options(context);
  options.useBarePtrCallConv = true;
  LLVMTypeConverter converter(context, options);
  RewritePatternSet patterns(context);
  populateSCFToControlFlowConversionPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  // For the functions of f64 that LLVM has no intrinsic for.
  populateMathToLibmConversionPatterns(patterns, /*benefit=*/0);
  populateVectorToLLVMConversionPatterns(converter, patterns);

  LLVMConversionTarget target(*context);
  target.addLegalOp<ModuleOp>();
  if (failed(applyFullConversion(module, target, std::move(patterns))))
    return failure();
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  return success();
}

namespace {

struct ConvertKernelsToLLVM final
    : impl::ConvertKernelsToLLVMPassBase<ConvertKernelsToLLVM> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    DenseMap<StringRef, int32_t> bufferCounts;
    for (Operation &op : llvm::make_early_inc_range(*module.getBody())) {
      if (!op.hasAttr(sched::kernelAttrName)) {
        op.erase();
        continue;
      }
      auto kernel = cast<func::FuncOp>(op);
      bufferCounts[kernel.getName()] =
          kernel.getNumArguments() -
          (op.hasAttr(sched::epilogueAttrName) ? tileArgumentCount : 0);
      takeTaskRange(kernel);
      kernel.setPublic();
      kernel->setDiscardableAttrs(DictionaryAttr::get(&getContext()));
    }
    if (failed(convertToLLVM(module))) {
      signalPassFailure();
      return;
    }
    // Weights lie wherever their file has them.
    module.walk([](Operation *op) {
      if (auto load = dyn_cast<LLVM::LoadOp>(op))
        load.setAlignment(1);
      else if (isa<LLVM::MaskedLoadOp, LLVM::masked_gather>(op))
        op->setAttr("alignment", Builder(op).getI32IntegerAttr(1));
    });
    for (auto kernel : module.getOps<LLVM::LLVMFuncOp>())
      if (!kernel.isExternal())
        takeOperandTable(kernel, bufferCounts[kernel.getName()]);
  }
};

} // namespace

} // namespace mps
