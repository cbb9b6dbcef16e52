#include "runtime/Io/Tensor.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace mps {

static_assert(std::endian::native == std::endian::little);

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

void TensorSpec::checkLimits() const {
  if (std::ssize(shape) > maxTensorRank)
    throw std::invalid_argument("the rank is " + std::to_string(shape.size()) +
                                "; the limit is " +
                                std::to_string(maxTensorRank));
  int64_t room = maxTensorElements;
  for (int64_t extent : shape) {
    if (extent < 0 || extent > room)
      throw std::invalid_argument(
          "no tensor can have the shape [" + joinExtents(shape) +
          (extent < 0 ? "]" : "]; the limit is 2^48 elements"));
    room /= std::max<int64_t>(extent, 1);
  }
}

std::string TensorSpec::str() const {
  std::string text;
  for (int64_t extent : shape)
    text += std::to_string(extent) + "x";
  return text.append(getName(type));
}

size_t TensorView::size() const {
  return std::accumulate(shape.begin(), shape.end(), size_t{1},
                         std::multiplies());
}

std::string_view TensorView::getBytes() const {
  return {reinterpret_cast<const char *>(data), size() * getByteWidth(type)};
}

Tensor::Tensor(TensorSpec spec)
    : spec(std::move(spec)), buffer(this->spec.getByteCount()),
      elements(buffer.data()) {}

Tensor Tensor::fromBytes(TensorSpec spec, std::string_view bytes) {
  spec.checkLimits();
  if (spec.getByteCount() != bytes.size())
    throw std::invalid_argument("an array of " + spec.str() + " needs " +
                                std::to_string(spec.getByteCount()) +
                                " bytes, but the file holds " +
                                std::to_string(bytes.size()));
  Tensor tensor(std::move(spec));
  auto *elements = reinterpret_cast<char *>(tensor.data());
  if (tensor.spec.type == ElementType::Bool)
    std::ranges::transform(bytes, elements, [](char bit) { return bit != 0; });
  else
    bytes.copy(elements, bytes.size());
  return tensor;
}

Tensor Tensor::clone() const {
  Tensor copy(spec);
  std::memcpy(copy.data(), data(), spec.getByteCount());
  return copy;
}

std::string joinExtents(std::span<const int64_t> shape) {
  std::string text;
  for (int64_t extent : shape)
    text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return text;
}

void fitTensors(std::vector<Tensor> &tensors,
                std::span<const TensorSpec> specs) {
  if (tensors.size() > specs.size())
    tensors.clear();
  for (size_t i = 0; i < specs.size(); ++i) {
    if (i == tensors.size())
      tensors.emplace_back(specs[i]);
    else if (tensors[i].getSpec() != specs[i])
      tensors[i] = Tensor(specs[i]);
  }
}

} // namespace mps
