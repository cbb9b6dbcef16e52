#include "dialect/Model/Model.h"

#include "dialect/Formats/Package/Package.h"
#include "dialect/Formats/Package/PortNames.h"
#include "dialect/Formats/Registration.h"
#include "dialect/Formats/Text.h"
#include "dialect/Formats/WeightBinding.h"
#include "dialect/IR/Signature.h"
#include "dialect/Import/CoreML/Import.h"
#include "dialect/Import/Onnx/Import.h"
#include "dialect/Import/StableHlo/Import.h"
#include "dialect/Model/Deferral.h"
#include "dialect/Model/GraphReader.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Spelling.h"
#include "dialect/Transforms/Completion.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "runtime/Io/Zip.h"
#include "llvm/Support/FileSystem.h"

using namespace mlir;

namespace mps {

Model::Model() {
  DialectRegistry registry;
  registerMPSDialect(registry);
  context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  // The readers load any other dialect when they meet it.
  for (StringRef name : {"func", "mps"})
    context->getOrLoadDialect(name);
  // An op that failed to verify is not safe to print, and can be huge.
  context->printOpOnDiagnostic(false);
}

llvm::Error Model::loadGraph(std::unique_ptr<llvm::MemoryBuffer> buffer,
                             ModelSummary &summary, std::string text) {
  const llvm::MemoryBuffer &content = *buffer;
  summary.graphPath = content.getBufferIdentifier();
  auto file = std::make_shared<llvm::SourceMgr>();
  file->AddNewSourceBuffer(std::move(buffer), SMLoc());

  // Other tools may have left attributes of their own dialects.
  context->allowUnregisteredDialects(true);
  llvm::Error error =
      readGraph(file, context.get(), summary, std::move(text)).moveInto(root);
  context->allowUnregisteredDialects(false);
  if (error)
    return error;
  return bindWeights(*root, content);
}

llvm::Error Model::adopt(llvm::Expected<OwningOpRef<Operation *>> imported,
                         ModelSummary &summary) {
  if (llvm::Error error = std::move(imported).moveInto(root))
    return error;
  return acceptImportedGraph(*root, summary);
}

llvm::Error Model::loadPackage(StringRef folder, ModelSummary &summary) {
  if (coreml::isModel(folder))
    return adopt(coreml::importModel(folder, context.get(), summary), summary);
  llvm::Expected<Package> package = findPackage(folder);
  if (!package)
    return package.takeError();
  summary.container = package->kind;
  summary.packageVersion = package->version;
  if (!package->alternatives.empty())
    summary.warnings.push_back(
        "reading " + package->graphPath +
        "; to read another package of this model, give its path: " +
        quoteNames(package->alternatives));

  std::unique_ptr<llvm::MemoryBuffer> buffer;
  llvm::Error error = readFile(package->graphPath).moveInto(buffer);
  if (!error)
    error = loadGraph(std::move(buffer), summary);
  if (!error && llvm::sys::fs::exists(package->namesPath)) {
    SmallVector<FunctionOpInterface> functions = getFunctions(root.get());
    if (auto names = llvm::expectedToOptional(readFile(package->namesPath));
        names && functions.size() == 1)
      addPortAliases((*names)->getBuffer(), functions.front());
    noteVerified(root.get(), summary);
  }
  if (!package->isSpecialized)
    return error;
  return prefixError(
      "the package has only a graph that was specialized for an Apple device",
      std::move(error));
}

llvm::Error Model::loadPath(StringRef path, ModelSummary &summary) {
  if (llvm::sys::fs::is_directory(path) || coreml::isModel(path))
    return loadPackage(path, summary);
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> buffer = readFile(path);
  if (!buffer)
    return buffer.takeError();
  if (isZip((*buffer)->getBuffer())) {
    UnzippedPackage unzipped;
    llvm::Expected<std::string> folder = unzipped.unzip((*buffer)->getBuffer());
    if (!folder)
      return folder.takeError();
    return loadPackage(*folder, summary);
  }
  if (onnx::isModel((*buffer)->getBuffer())) {
    summary.container = "onnx";
    summary.graphPath = path;
    return adopt(onnx::importModel(std::move(*buffer), context.get(), summary),
                 summary);
  }
  if (isBytecode(**buffer)) {
    summary.container = "bytecode";
    return loadGraph(std::move(*buffer), summary);
  }
  summary.container = "text";
  llvm::Expected<std::string> text = prepareText((*buffer)->getBuffer());
  if (!text)
    return stablehlo::explainBinary((*buffer)->getBuffer(), text.takeError());
  if (!stablehlo::isProgram(*text))
    return loadGraph(std::move(*buffer), summary, std::move(*text));
  summary.container = "stablehlo";
  summary.graphPath = path;
  return adopt(stablehlo::importProgram(*text, path, context.get(), summary),
               summary);
}

llvm::Expected<Model> Model::load(StringRef path, ModelSummary &summary) {
  Model model;
  if (llvm::Error error = model.loadPath(path, summary))
    return prefixError(path, std::move(error));
  return model;
}

llvm::Expected<Model> Model::load(StringRef path) {
  ModelSummary ignored;
  return load(path, ignored);
}

llvm::Expected<FunctionOpInterface> Model::getFunction(StringRef name) const {
  SmallVector<FunctionOpInterface> functions = getFunctions(root.get());
  llvm::Expected<size_t> index =
      chooseEntry(llvm::map_to_vector(functions,
                                      [](FunctionOpInterface function) {
                                        return function.getName().str();
                                      }),
                  name);
  if (!index)
    return index.takeError();
  return functions[*index];
}

llvm::Expected<FunctionOpInterface>
Model::bindShapes(FunctionOpInterface function,
                  ArrayRef<SmallVector<int64_t>> shapes) {
  if (isDeferred(function)) {
    llvm::Expected<BoundFunction> bound = convertForShapes(function, shapes);
    if (!bound)
      return bound.takeError();
    root = std::move(bound->root);
    return bound->function;
  }
  for (auto [argument, shape] : llvm::zip(function.getArguments(), shapes))
    argument.setType(cast<TensorType>(argument.getType()).clone(shape));
  function.setType(FunctionType::get(context.get(),
                                     function.front().getArgumentTypes(),
                                     function.getResultTypes()));
  completeOps(root.get());
  DiagnosticCollector diagnostics(context.get());
  if (failed(verify(root.get())))
    return diagnostics.takeError("the shapes do not fit the graph");
  return function;
}

} // namespace mps
