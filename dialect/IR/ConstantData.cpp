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

std::optional<ConstantData> getExternalData(TypedAttr value) {
  std::optional<ConstantData> data = findData(value);
  if (!data)
    return std::nullopt;
  auto type = cast<ShapedType>(value.getType());
  if (std::ssize(data->bytes) !=
      type.getNumElements() *
          llvm::divideCeilSigned(type.getElementTypeBitWidth(), 8))
    return std::nullopt;
  return data;
}

} // namespace mps
