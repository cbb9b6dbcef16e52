#include "lowering/Driver/Compiler.h"

#include "dialect/Builder/FoldIntegers.h"
#include "dialect/Builder/GraphBuilder.h"
#include "dialect/IR/ConstantData.h"
#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/MovementOps.h"
#include "dialect/IR/Signature.h"
#include "dialect/Support/Errors.h"
#include "kernels/Base/Cancellation.h"
#include "lowering/Driver/Arguments.h"
#include "lowering/Driver/ExportProgram.h"
#include "lowering/Driver/KernelCompiler.h"
#include "lowering/Driver/Pipelines.h"
#include "lowering/Driver/StepLabels.h"
#include "lowering/Graph/Functions.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "runtime/Core/Archive.h"

using namespace mlir;

namespace mps {

llvm::BitVector findShapeArguments(FunctionOpInterface function) {
  SetVector<Value> deciding;
  function.getFunctionBody().walk(
      [&](GraphOp op) { deciding.insert_range(op.getShapeOperands()); });
  llvm::BitVector arguments(function.getNumArguments());
  for (size_t i = 0; i < deciding.size(); ++i) {
    if (auto argument = dyn_cast<BlockArgument>(deciding[i]))
      arguments.set(argument.getArgNumber());
    else if (!deciding[i].getDefiningOp<ShapeOp>())
      deciding.insert_range(deciding[i].getDefiningOp()->getOperands());
  }
  return arguments;
}

static void bindArguments(FunctionOpInterface copy,
                          ArrayRef<Tensor *> arguments) {
  SmallVector<unsigned> stateArguments = getStateArguments(copy);
  llvm::BitVector shapeArguments = findShapeArguments(copy);
  GraphBuilder builder(&copy.front().front());
  for (auto [index, argument, tensor] :
       llvm::enumerate(copy.getArguments(), arguments)) {
    Type declared = elementTypeOf(argument);
    RankedTensorType given = getGivenType(*tensor, argument.getType());
    // Widening sees to the type of state.
    bool isState = llvm::is_contained(stateArguments, index);
    argument.setType(isState ? given.clone(declared) : given);
    if (isState)
      continue;
    if (shapeArguments[index] && isa<IntegerType>(declared)) {
      argument.replaceAllUsesWith(
          builder.constant(readIntegers(given, getBytes(*tensor))));
    } else if (given.getElementType() != declared) {
      // The cast keeps the graph well typed until widening removes it.
      Value narrow = builder.get(argument).cast(declared);
      argument.replaceAllUsesExcept(narrow, narrow.getDefiningOp());
    }
  }
  copy.setType(FunctionType::get(copy.getContext(),
                                 copy.front().getArgumentTypes(),
                                 copy.getResultTypes()));
}

static llvm::Error runStages(ModuleOp module,
                             function_ref<void(OpPassManager &)> build) {
  checkCancellation();
  DiagnosticCollector diagnostics(module.getContext());
  PassManager pm(module.getContext());
  pm.enableVerifier(verifiesPasses());
  build(pm);
  if (failed(pm.run(module)))
    return diagnostics.takeError("the compiler failed");
  return llvm::Error::success();
}

Compiler::Compiler(MLIRContext *context, Target target,
                   const EngineOptions &options, KernelFinder findKernel)
    : target(std::move(target)), precision(options.precision),
      isDeterministic(options.isDeterministic),
      findKernel(std::move(findKernel)) {
  DialectRegistry registry;
  registerLoweringDialects(registry);
  context->appendDialectRegistry(registry);
  context->loadDialect<func::FuncDialect>();
}

std::string Compiler::getFingerprint(FunctionOpInterface function) {
  return mps::getFingerprint(
      serialize(fingerprinter.get(function), target.triple.str(), target.cpu,
                target.featureChanges, target.maxInstructionSet, precision,
                isDeterministic));
}

llvm::Expected<ExportedFlow> Compiler::compileFlow(FunctionOpInterface entry) {
  if (!needsSegments(entry))
    return ExportedFlow{.segments = {entry}};
  SetVector<Operation *> functions;
  functions.insert(entry);
  for (size_t i = 0; i < functions.size(); ++i)
    functions[i]->walk(
        [&](CallOp call) { functions.insert(call.findCallee()); });
  OwningOpRef<ModuleOp> module = ModuleOp::create(entry.getLoc());
  for (Operation *function : functions)
    module->push_back(function->clone());
  if (llvm::Error error = runStages(*module, buildFlowPipeline))
    return error;
  return exportFlow(std::move(module));
}

llvm::Expected<ExportedFlow>
Compiler::loopRecurrences(FunctionOpInterface segment,
                          ArrayRef<Tensor *> arguments) {
  ExportedFlow unchanged{.segments = {segment}};
  if (!mayHaveLongRecurrence(segment))
    return unchanged;
  OwningOpRef<ModuleOp> module = ModuleOp::create(segment.getLoc());
  auto copy = cast<FunctionOpInterface>(segment->clone());
  copy->removeAttr(sched::segmentAttrName);
  module->push_back(copy);
  bindArguments(copy, arguments);
  if (llvm::Error error = runStages(*module, [](OpPassManager &pm) {
        pm.addPass(createIsolateEntryPass());
        pm.addNestedPass<func::FuncOp>(createLoopRecurrencesPass());
      }))
    return error;
  auto bound = *module->getOps<func::FuncOp>().begin();
  if (!needsSegments(bound))
    return unchanged;
  return compileFlow(bound);
}

/// Renames the kernels after their content, and compiles the new ones.
llvm::Error Compiler::addKernels(ModuleOp module, CompiledForm &form) {
  SymbolTable symbols(module);
  std::vector<KernelJob> jobs;
  form.kernels.resize(form.program.kernels.size());
  for (auto [name, code] : llvm::zip(form.program.kernels, form.kernels)) {
    auto kernel = symbols.lookup<func::FuncOp>(name);
    name = code.name = "mps_kernel_" + fingerprinter.get(kernel);
    if (std::optional<KernelCode> known = findKernel(name)) {
      code = std::move(*known);
      continue;
    }
    jobs.push_back({ModuleOp::create(module.getLoc()), &code});
    ModuleOp alone = *jobs.back().module;
    alone->setDiscardableAttrs(module->getDiscardableAttrDictionary());
    kernel->remove();
    kernel.setName(name);
    alone.push_back(kernel);
  }
  return compileKernels(jobs, target);
}

llvm::Expected<CompiledForm> Compiler::compile(FunctionOpInterface function,
                                               const HeldWeights &weights,
                                               ArrayRef<Tensor *> arguments,
                                               std::vector<StepLabel> *labels) {
  ExternalReadLog reads;
  OwningOpRef<ModuleOp> module = ModuleOp::create(function.getLoc());
  if (isDeterministic)
    module.get()->setAttr(deterministicAttrName,
                          UnitAttr::get(function.getContext()));
  auto copy = cast<FunctionOpInterface>(function->clone());
  module->push_back(copy);
  if (labels)
    nameOpsInLocations(*module);
  bindArguments(copy, arguments);
  if (llvm::Error error = runStages(*module, [&](OpPassManager &pm) {
        buildGraphPipeline(pm, precision);
      }))
    return error;

  // The next stage drops signedness.
  auto entry = *module->getOps<func::FuncOp>().begin();
  std::vector<TensorSpec> argumentSpecs, resultSpecs;
  for (Type type : entry.getArgumentTypes())
    argumentSpecs.push_back(getTensorSpec(type));
  for (auto [index, type] : llvm::enumerate(entry.getResultTypes()))
    if (!entry.getResultAttr(index, stateOfAttrName))
      resultSpecs.push_back(getTensorSpec(type));

  if (llvm::Error error = runStages(*module, [](OpPassManager &pm) {
        buildConversionPipeline(pm);
        buildSchedulePipeline(pm);
      }))
    return error;
  if (labels)
    *labels = labelSteps(*module);

  ExportedProgram exported = exportProgram(*module);
  CompiledForm form{std::move(exported.program)};
  Program &program = form.program;
  program.arguments = std::move(argumentSpecs);
  program.results = std::move(resultSpecs);
  program.limits = {target.maxInstructionSet, isDeterministic};
  for (TypedAttr value : exported.weights)
    if (llvm::Error error =
            weights.getSource(value).moveInto(form.weights.emplace_back()))
      return error;
  form.readWeights = weights.describeReads(reads.values.getArrayRef());

  if (llvm::Error error = addKernels(*module, form))
    return error;
  for (Phase *phase : {&program.prepare, &program.run})
    for (Step &step : phase->steps)
      if (step.kind == Step::Kind::Kernel)
        step.count = form.kernels[step.index].taskCount;
  return form;
}

} // namespace mps
