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
#include "lowering/Sched/KernelSymbols.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "runtime/Core/Archive.h"
#include "llvm/ADT/StringMap.h"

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

/// The value of an argument that decides a shape, as a constant.
static Value getElements(GraphBuilder &builder, size_t argument,
                         RankedTensorType type, const Tensor &tensor,
                         const OpenSizes *open) {
  Value numbers = builder.constant(readIntegers(type, getBytes(tensor)));
  if (!open || !isConstantInts(numbers))
    return numbers;
  Extents elements =
      open->open(argument, /*isElement=*/true, getKnownInts(numbers));
  return elements.isConstant()
             ? numbers
             : builder.constant(getIntsAttr(type, elements)).getValue();
}

static void bindArguments(FunctionOpInterface copy,
                          ArrayRef<Tensor *> arguments, const OpenSizes *open) {
  SmallVector<unsigned> stateArguments = getStateArguments(copy);
  llvm::BitVector shapeArguments = findShapeArguments(copy);
  GraphBuilder builder(&copy.front().front());
  for (auto [index, argument, tensor] :
       llvm::enumerate(copy.getArguments(), arguments)) {
    Type declared = elementTypeOf(argument);
    RankedTensorType given = getGivenType(*tensor, argument.getType());
    if (open)
      given = getTensorType(
          open->open(index, /*isElement=*/false, given.getShape()),
          given.getElementType());
    // Widening sees to the type of state.
    bool isState = llvm::is_contained(stateArguments, index);
    argument.setType(isState ? getTensorType(extentsOf(given), declared)
                             : given);
    if (isState)
      continue;
    if (shapeArguments[index] && isa<IntegerType>(declared)) {
      argument.replaceAllUsesWith(
          getElements(builder, index, given, *tensor, open));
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

/// Renames the kernels after their content, and compiles the new ones.
llvm::Error Compiler::addKernels(ModuleOp module, CompiledForm &form) {
  SymbolTable symbols(module);
  std::vector<KernelJob> jobs;
  llvm::StringMap<const KernelCode *> firstOfName;
  form.kernels.resize(form.program.kernels.size());
  for (auto [name, code] : llvm::zip(form.program.kernels, form.kernels)) {
    auto kernel = symbols.lookup<func::FuncOp>(name);
    sched::renumberSymbols(kernel);
    name = code.name = "mps_kernel_" + fingerprinter.get(kernel);
    if (std::optional<KernelCode> known = findKernel(name)) {
      code = std::move(*known);
      continue;
    }
    if (!firstOfName.try_emplace(name, &code).second)
      continue;
    jobs.push_back({ModuleOp::create(module.getLoc()), &code});
    ModuleOp alone = *jobs.back().module;
    alone->setDiscardableAttrs(module->getDiscardableAttrDictionary());
    kernel->remove();
    kernel.setName(name);
    alone.push_back(kernel);
  }
  if (llvm::Error error = compileKernels(jobs, target))
    return error;
  // Loading goes by name, so the others need no copy of the object.
  for (KernelCode &code : form.kernels)
    if (const KernelCode *first = firstOfName.lookup(code.name))
      code.taskCount = first->taskCount;
  return llvm::Error::success();
}

llvm::Expected<CompiledForm> Compiler::compile(FunctionOpInterface function,
                                               const HeldWeights &weights,
                                               ArrayRef<Tensor *> arguments,
                                               const OpenSizes *open,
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
  bindArguments(copy, arguments, open);
  if (llvm::Error error = runStages(*module, [&](OpPassManager &pm) {
        buildGraphPipeline(pm, precision);
      }))
    return error;

  // The next stage drops signedness.
  auto entry = *module->getOps<func::FuncOp>().begin();
  FunctionType signature = entry.getFunctionType();
  SmallVector<Type> resultTypes;
  for (auto [index, type] : llvm::enumerate(signature.getResults()))
    if (!entry.getResultAttr(index, stateOfAttrName))
      resultTypes.push_back(type);

  if (llvm::Error error = runStages(*module, [](OpPassManager &pm) {
        buildConversionPipeline(pm);
        buildSchedulePipeline(pm);
      }))
    return error;
  if (labels)
    *labels = labelSteps(*module);

  SizeEncoder sizes;
  if (open) {
    sizes.rules.symbols = open->getSources();
    for (const Assumption &assumption : open->getScope().getAssumptions())
      sizes.addCondition(assumption);
  }
  ExportedProgram exported = exportProgram(*module, sizes);
  CompiledForm form{std::move(exported.program)};
  Program &program = form.program;
  for (Type type : signature.getInputs())
    program.arguments.push_back(sizes.encode(type));
  for (Type type : resultTypes)
    program.results.push_back(sizes.encode(type));
  form.sizes = std::move(sizes.rules);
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
