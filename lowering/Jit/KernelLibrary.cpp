#include "lowering/Jit/KernelLibrary.h"

#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;

namespace mps {

/// The loops are tiled and vectorised already, so only tidying is left. LLVM's
/// full pipeline takes several times as long.
static constexpr StringLiteral tidyingPasses =
    "function(instsimplify,simplifycfg,early-cse,loop-mssa(loop-rotate,licm),"
    "adce,simplifycfg)";

static llvm::Error optimize(llvm::Module &module,
                            llvm::TargetMachine &machine) {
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
  if (llvm::Error error = builder.parsePassPipeline(passes, tidyingPasses))
    return error;
  passes.run(module, modules);
  return llvm::Error::success();
}

static llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createHostMachine() {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  auto builder = llvm::orc::JITTargetMachineBuilder::detectHost();
  if (!builder)
    return builder.takeError();
  builder->getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return builder->createTargetMachine();
}

KernelLibrary::KernelLibrary() = default;
KernelLibrary::~KernelLibrary() = default;

llvm::Expected<std::vector<KernelFunction>>
KernelLibrary::compile(ModuleOp module, ArrayRef<std::string> names) {
  std::vector<KernelFunction> kernels;
  if (names.empty())
    return kernels;
  auto machine = createHostMachine();
  if (!machine)
    return machine.takeError();

  auto transformer = [target = machine->get()](llvm::Module *llvmModule) {
    return optimize(*llvmModule, *target);
  };
  ExecutionEngineOptions options;
  options.transformer = transformer;
  options.enableGDBNotificationListener = false;
  options.enablePerfNotificationListener = false;
  auto created = ExecutionEngine::create(module, options, std::move(*machine));
  if (!created)
    return created.takeError();
  engine = std::move(*created);

  for (const std::string &name : names) {
    llvm::Expected<void *> address = engine->lookup(name);
    if (!address)
      return address.takeError();
    kernels.push_back(reinterpret_cast<KernelFunction>(*address));
  }
  return kernels;
}

} // namespace mps
