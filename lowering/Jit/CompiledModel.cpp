#include "lowering/Jit/CompiledModel.h"

#include "dialect/IR/ConstantData.h"
#include "dialect/Support/Errors.h"
#include "lowering/Arguments.h"
#include "lowering/Jit/ExportProgram.h"
#include "lowering/Passes.h"
#include "lowering/Pipelines.h"

using namespace mlir;

namespace mps {

static llvm::Error runStages(ModuleOp module,
                             function_ref<void(OpPassManager &)> build) {
  DiagnosticCollector diagnostics(module.getContext());
  PassManager pm(module.getContext());
  // MLIR is built without assertions, so the tests ask for this.
  pm.enableVerifier(std::getenv("MPS_VERIFY_PASSES") != nullptr);
  build(pm);
  if (failed(pm.run(module)))
    return diagnostics.takeError("the compiler failed");
  return llvm::Error::success();
}

llvm::Error CompiledModel::addWeight(TypedAttr value) {
  if (auto dense = dyn_cast<DenseElementsAttr>(value)) {
    ArrayRef<char> bytes = dense.getRawData();
    // MLIR packs eight of these into a byte.
    if (dense.getElementType().isInteger(1))
      bytes = unpackedBools.emplace_back(dense.value_begin<bool>(),
                                         dense.value_end<bool>());
    weights.push_back({bytes});
    return llvm::Error::success();
  }
  std::optional<ConstantData> data = getExternalData(value);
  if (!data)
    return makeInputError(llvm::formatv("the data of {0} is missing", value));
  weights.push_back({data->bytes, data->isMapped});
  return llvm::Error::success();
}

llvm::Error CompiledModel::compile(ModuleOp module, Precision precision) {
  if (llvm::Error error = runStages(module, [&](OpPassManager &pm) {
        buildGraphPipeline(pm, precision);
      }))
    return error;

  auto function = *module.getOps<func::FuncOp>().begin();
  std::vector<TensorSpec> argumentSpecs, resultSpecs;
  for (Type type : function.getArgumentTypes())
    argumentSpecs.push_back(getTensorSpec(type));
  for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
    if (!function.getResultAttr(index, stateOfAttrName))
      resultSpecs.push_back(getTensorSpec(type));

  if (llvm::Error error = runStages(module, [](OpPassManager &pm) {
        buildConversionPipeline(pm);
        buildSchedulePipeline(pm);
        buildKernelPipeline(pm);
      }))
    return error;
  ExportedProgram exported = exportProgram(module);
  program = std::move(exported.program);
  program.arguments = std::move(argumentSpecs);
  program.results = std::move(resultSpecs);
  for (TypedAttr weight : exported.weights)
    if (llvm::Error error = addWeight(weight))
      return error;

  if (llvm::Error error = runStages(module, buildLLVMPipeline))
    return error;
  return library.compile(module, exported.kernelNames).moveInto(kernels);
}

void CompiledModel::prepare() {
  executable = std::make_unique<Executable>(program, kernels, weights);
  workspace = executable->createWorkspace();
}

void CompiledModel::run(ArrayRef<Tensor *> arguments,
                        std::vector<Tensor> &results) {
  if (!llvm::equal(llvm::map_range(results, std::mem_fn(&Tensor::getSpec)),
                   program.results)) {
    results.clear();
    for (const TensorSpec &spec : program.results)
      results.emplace_back(spec);
  }
  argumentAddresses.clear();
  for (Tensor *argument : arguments)
    argumentAddresses.push_back(argument->data());
  resultAddresses.clear();
  for (Tensor &result : results)
    resultAddresses.push_back(result.data());
  executable->run(argumentAddresses, resultAddresses, workspace);
}

} // namespace mps
