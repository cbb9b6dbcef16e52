#include "dialect/IR/ConstantData.h"

#include "dialect/IR/Dialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace mps {

static std::optional<ConstantData> findData(TypedAttr value) {
  if (auto buffer = dyn_cast<BufferTensorAttr>(value)) {
    const Weight *weight = buffer.getHandle().getResource();
    if (weight->blob)
      return ConstantData{weight->blob->getData(), weight->isMapped};
  } else if (auto resource = dyn_cast<DenseResourceElementsAttr>(value)) {
    return ConstantData{resource.getData()};
  }
  return std::nullopt;
}

bool fitsType(uint64_t byteCount, ShapedType type) {
  uint64_t count = type.getNumElements();
  unsigned width = getBitWidth(type.getElementType());
  return byteCount == count * llvm::divideCeil(width, 8) ||
         (width > 1 && byteCount == llvm::divideCeil(count * width, 8));
}

static std::optional<ConstantData> findFittingData(TypedAttr value) {
  std::optional<ConstantData> data = findData(value);
  if (!data)
    return std::nullopt;
  auto type = cast<ShapedType>(value.getType());
  return fitsType(data->bytes.size(), type) ? data : std::nullopt;
}

static thread_local ExternalReadLog *activeLog = nullptr;

ExternalReadLog::ExternalReadLog() : outer(std::exchange(activeLog, this)) {}
ExternalReadLog::~ExternalReadLog() { activeLog = outer; }

std::optional<ConstantData> getExternalData(TypedAttr value) {
  std::optional<ConstantData> data = findFittingData(value);
  if (data && activeLog)
    activeLog->values.insert(value);
  return data;
}

std::optional<int64_t> getExternalByteCount(TypedAttr value) {
  std::optional<ConstantData> data = findFittingData(value);
  return data ? std::optional(std::ssize(data->bytes)) : std::nullopt;
}

} // namespace mps
