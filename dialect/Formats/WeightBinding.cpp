#include "dialect/Formats/WeightBinding.h"

#include "dialect/Formats/Package/ResourceFile.h"
#include "dialect/Formats/Survey/Survey.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace mps {
namespace {

class WeightBinder {
public:
  explicit WeightBinder(const llvm::MemoryBuffer &graphFile)
      : graphFile(graphFile) {}

  llvm::Error bind(BufferTensorAttr value);
  llvm::Error bind(DenseResourceElementsAttr value);

private:
  llvm::Expected<AsmResourceBlob> fetch(StringRef key);
  bool isMappedFromGraphFile(const AsmResourceBlob &blob) const;

  const llvm::MemoryBuffer &graphFile;
  /// Opened on first need, as a model that holds its weights has none.
  std::optional<ResourceFile> resources;
};

} // namespace

static llvm::Error checkSize(StringRef key, const AsmResourceBlob &blob,
                             Type type) {
  uint64_t size = blob.getData().size();
  uint64_t needed = getStorageBytes(type).value_or(0);
  if (size == needed)
    return llvm::Error::success();
  Type element = cast<ShapedType>(type).getElementType();
  if ((element.isInteger(2) || element.isInteger(4)) &&
      size == llvm::divideCeil(needed * element.getIntOrFloatBitWidth(), 8))
    return llvm::Error::success();
  if (element.isInteger(1) && size == llvm::divideCeil(needed, 8))
    return makeUnsupportedError("the weight '" + key +
                                "' holds packed bits, which are not supported");
  return makeInputError(
      llvm::formatv("the weight '{0}' has {1} bytes, but {2} needs {3}", key,
                    size, type, needed));
}

llvm::Expected<AsmResourceBlob> WeightBinder::fetch(StringRef key) {
  if (!resources) {
    StringRef folder =
        llvm::sys::path::parent_path(graphFile.getBufferIdentifier());
    llvm::Expected<ResourceFile> opened =
        ResourceFile::open(folder.empty() ? "." : folder);
    if (!opened)
      return opened.takeError();
    resources = std::move(*opened);
  }
  return resources->getWeight(key);
}

bool WeightBinder::isMappedFromGraphFile(const AsmResourceBlob &blob) const {
  const char *data = blob.getData().data();
  return graphFile.getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap &&
         std::less_equal()(graphFile.getBufferStart(), data) &&
         std::less()(data, graphFile.getBufferEnd());
}

llvm::Error WeightBinder::bind(BufferTensorAttr value) {
  WeightHandle handle = value.getHandle();
  Weight &weight = *handle.getResource();
  if (weight.blob) {
    weight.isMapped |= isMappedFromGraphFile(*weight.blob);
    return checkSize(weight.key, *weight.blob, value.getType());
  }
  llvm::Expected<AsmResourceBlob> blob = fetch(weight.key);
  if (!blob)
    return blob.takeError();
  weight.isMapped = resources && resources->isMapped();
  return checkSize(weight.key, weight.blob.emplace(std::move(*blob)),
                   value.getType());
}

llvm::Error WeightBinder::bind(DenseResourceElementsAttr value) {
  DenseResourceElementsHandle handle = value.getRawHandle();
  if (!handle.getBlob()) {
    llvm::Expected<AsmResourceBlob> blob = fetch(handle.getKey());
    if (!blob)
      return blob.takeError();
    handle.getResource()->setBlob(std::move(*blob));
  }
  return checkSize(handle.getKey(), *handle.getBlob(), value.getType());
}

TypedAttr getHeldValue(Operation *op) {
  return isa<ConstantOp, VariableOp>(op) ? op->getAttrOfType<TypedAttr>("value")
                                         : nullptr;
}

llvm::Error bindWeights(Operation *root, const llvm::MemoryBuffer &graphFile) {
  SmallVector<Attribute> values;
  root->walk([&](Operation *op) {
    if (TypedAttr value = getHeldValue(op))
      values.push_back(value);
  });
  WeightBinder binder(graphFile);
  for (Attribute value : values) {
    if (auto buffer = dyn_cast<BufferTensorAttr>(value))
      if (llvm::Error error = binder.bind(buffer))
        return error;
    if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
      if (llvm::Error error = binder.bind(resource))
        return error;
  }
  return llvm::Error::success();
}

} // namespace mps
