#include "lowering/Driver/KernelCompiler.h"

#include "dialect/Support/Errors.h"
#include "kernels/Base/Cancellation.h"
#include "kernels/Base/Threads.h"
#include "lowering/Driver/Pipelines.h"
#include "lowering/Sched/Ops.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

#include <atomic>
#include <deque>

using namespace mlir;

namespace mps {

/// The loops are tiled and vectorised already, so only tidying is left. LLVM's
/// full pipeline takes several times as long.
static constexpr StringLiteral tidyingPasses =
    "function(instsimplify,simplifycfg,early-cse,loop-mssa(loop-rotate,licm),"
    "adce,simplifycfg)";

bool verifiesPasses() {
  // MLIR is built without assertions, so the tests ask for this.
  return std::getenv("MPS_VERIFY_PASSES") != nullptr;
}

static void optimize(llvm::Module &module, llvm::TargetMachine &machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, tidyingPasses));
  passes.run(module, modules);
}

/// On other CPUs a vector takes several registers, which keeps their units busy
/// and leaves few to spare. Three divides the six rows of a matmul's tile.
static int64_t getInterleaveCount(const Target &target) {
  return llvm::is_contained(target.requiredFeatures, "avx512f") ? 3 : 1;
}

namespace {

/// What one thread compiles with.
class Worker {
public:
  /// Loads dialects, so this must come before the threads start.
  Worker(MLIRContext *context, const Target &target)
      : kernelStage(context), llvmStage(context),
        machine(target.createMachine()) {
    buildKernelPipeline(kernelStage, getInterleaveCount(target));
    buildLLVMPipeline(llvmStage);
    DialectRegistry registry;
    for (PassManager *stage : {&kernelStage, &llvmStage}) {
      stage->enableVerifier(verifiesPasses());
      stage->getDependentDialects(registry);
    }
    context->appendDialectRegistry(registry);
    for (StringRef name : registry.getDialectNames())
      context->getOrLoadDialect(name);
  }

  LogicalResult compile(ModuleOp module, KernelCode &code) {
    if (failed(kernelStage.run(module)))
      return failure();
    if (auto tasks = module.lookupSymbol(code.name)->getAttrOfType<IntegerAttr>(
            sched::tasksAttrName))
      code.taskCount = tasks.getInt();
    if (failed(llvmStage.run(module)))
      return failure();

    llvm::LLVMContext llvmContext;
    std::unique_ptr<llvm::Module> translated = translateModuleToLLVMIR(
        module, llvmContext, "kernel", !verifiesPasses());
    if (!translated)
      return failure();
    translated->setTargetTriple(machine->getTargetTriple());
    translated->setDataLayout(machine->createDataLayout());
    optimize(*translated, *machine);
    code.object = emitObject(*translated, *machine);
    return success();
  }

private:
  PassManager kernelStage, llvmStage;
  std::unique_ptr<llvm::TargetMachine> machine;
};

} // namespace

llvm::Error compileKernels(MutableArrayRef<KernelJob> jobs,
                           const Target &target) {
  if (jobs.empty())
    return llvm::Error::success();
  MLIRContext *context = jobs.front().module->getContext();
  std::deque<Worker> workers;
  while (workers.size() < std::min<size_t>(jobs.size(), getThreadCount()))
    workers.emplace_back(context, target);

  // This only makes the context take its locks.
  bool wasThreaded = context->isMultithreadingEnabled();
  context->enableMultithreading(wasThreaded || workers.size() > 1);
  llvm::scope_exit restore([&] { context->enableMultithreading(wasThreaded); });

  DiagnosticCollector diagnostics(context);
  std::atomic<size_t> next = 0;
  std::atomic<bool> hasFailed = false;
  CancellationFlag cancellation = CancellationFlag::getCurrent();
  auto work = [&](Worker &worker) {
    for (size_t i = next++; i < jobs.size() && !hasFailed; i = next++) {
      if (cancellation.isSet() ||
          failed(worker.compile(*jobs[i].module, *jobs[i].code)))
        hasFailed = true;
      jobs[i].module = nullptr;
    }
  };
  // Threads of our own would compete with the pool's, which spin after a run.
  shareOut(std::ssize(workers), static_cast<int>(workers.size()),
           [&](int64_t first, int64_t, int) { work(workers[first]); });
  cancellation.check();
  if (hasFailed)
    return diagnostics.takeError("the compiler failed");
  return llvm::Error::success();
}

} // namespace mps
