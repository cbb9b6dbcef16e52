#include "dialect/Import/CoreML/Import.h"

#include "dialect/Import/CoreML/Compiled.h"
#include "dialect/Import/CoreML/Kinds.h"
#include "dialect/Import/CoreML/Pipeline.h"
#include "dialect/Import/CoreML/Program.h"
#include "dialect/Import/Module.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Nesting.h"
#include "dialect/Support/Protobuf.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace mps::coreml {

/// What mps_cpu.coreml writes in place of a compiled model holds its source.
static constexpr StringLiteral heldModelName = "/model.mlmodel";

bool isModel(StringRef path) {
  if (!llvm::sys::fs::is_directory(path))
    return path.ends_with(".mlmodel");
  return isCompiledModel(path) || llvm::sys::fs::exists(path + heldModelName) ||
         path.rtrim('/').ends_with(".mlpackage") ||
         llvm::sys::fs::exists(path + "/Data/com.apple.CoreML");
}

/// The manifest lists the package's files, and says which is the model.
static llvm::Expected<std::string> findModelFile(StringRef path) {
  if (!llvm::sys::fs::is_directory(path))
    return path.str();
  if (llvm::sys::fs::exists(path + heldModelName))
    return (path + heldModelName).str();
  auto file = readFile(path + "/Manifest.json");
  if (!file)
    return file.takeError();
  std::optional<llvm::json::Value> manifest =
      llvm::expectedToOptional(parseJSON((*file)->getBuffer()));
  const llvm::json::Object *top = manifest ? manifest->getAsObject() : nullptr;
  const llvm::json::Object *items =
      top ? top->getObject("itemInfoEntries") : nullptr;
  const llvm::json::Object *item =
      items
          ? items->getObject(top->getString("rootModelIdentifier").value_or(""))
          : nullptr;
  if (!item || !item->getString("path"))
    return makeInputError("Manifest.json is damaged, or names no model");
  return resolveInside((path + "/Data").str(), *item->getString("path"));
}

namespace {

struct ModelImporter final : Importer {
  ModelImporter(MLIRContext *context,
                const std::shared_ptr<const ModelProto> &model,
                StringRef folder)
      : Importer(context), model(model),
        source{builder, {builder, model, folder}} {}

  void addFunctions() override {
    source.opCount = 0;
    (model->has_program() ? buildProgram : buildPipeline)(source, *model);
  }

  std::shared_ptr<const ModelProto> model;
  Source source;
};

} // namespace

static llvm::Error readModel(StringRef path, ModelProto &model,
                             ModelSummary &summary) {
  if (isCompiledModel(path))
    return readCompiledModel(path, model, summary);
  if (llvm::Error error = findModelFile(path).moveInto(summary.graphPath))
    return error;
  auto file = readFile(summary.graphPath);
  if (!file)
    return file.takeError();
  StringRef content = (*file)->getBuffer();
  if (!mergeMessage(model, content) || !model.has_description())
    return explainBadMessage(content, "Core ML");
  return llvm::Error::success();
}

llvm::Expected<OwningOpRef<Operation *>>
importModel(StringRef path, MLIRContext *context, ModelSummary &summary) {
  summary.container = "coreml";
  auto model = std::make_shared<ModelProto>();
  if (llvm::Error error = readModel(path, *model, summary))
    return error;
  if (llvm::Error error = checkSupported(*model, context))
    return error;
  StringRef folder = llvm::sys::path::parent_path(summary.graphPath);
  return buildModule(std::make_unique<ModelImporter>(context, model, folder),
                     summary);
}

} // namespace mps::coreml
