#include "runtime/Io/Tensor.h"

#include <cstring>
#include <stdexcept>

namespace mps {

size_t TensorSpec::getElementCount() const {
  return getByteCount() / getByteWidth(type);
}

size_t TensorSpec::getByteCount() const {
  auto count = static_cast<int64_t>(getByteWidth(type));
  for (int64_t extent : shape)
    if (extent < 0 || __builtin_mul_overflow(count, extent, &count))
      throw std::runtime_error("a tensor cannot have the shape " + str());
  return count;
}

std::string TensorSpec::str() const {
  std::string text;
  for (int64_t extent : shape)
    text += std::to_string(extent) + "x";
  return text.append(getName(type));
}

Tensor::Tensor(TensorSpec spec)
    : spec(std::move(spec)), buffer(this->spec.getByteCount()),
      elements(buffer.data()) {}

Tensor Tensor::clone() const {
  Tensor copy(spec);
  std::memcpy(copy.data(), data(), spec.getByteCount());
  return copy;
}

} // namespace mps
