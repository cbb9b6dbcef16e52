#include "runtime/Core/GrowingVector.h"

#include "runtime/Io/Elements.h"

#include <algorithm>

namespace mps {

namespace {

struct Prefix {
  Tensor tensor;
  std::shared_ptr<Buffer> room;
};

} // namespace

std::shared_ptr<Tensor> GrowingVector::append(const Tensor &vector,
                                              const Tensor &piece) {
  TensorSpec spec = piece.getSpec();
  // In wide precision, the caller's own tensor may still be narrow.
  if (vector.getSpec().type != spec.type)
    return append(convertTensor(vector.view(), spec.type), piece);
  spec.shape[0] += vector.getSpec().shape[0];
  size_t oldBytes = vector.getSpec().getByteCount();
  size_t newBytes = spec.getByteCount();

  std::shared_ptr<Buffer> buffer = room.lock();
  if (!buffer || buffer->data() != vector.data() || usedBytes != oldBytes ||
      buffer->size() < newBytes) {
    // Whole cache lines stay aligned beside a guard page too.
    room = buffer = std::make_shared<Buffer>(
        (2 * newBytes / Buffer::alignment + 1) * Buffer::alignment);
    std::copy_n(vector.data(), oldBytes, buffer->data());
  }
  std::copy_n(piece.data(), newBytes - oldBytes, buffer->data() + oldBytes);
  usedBytes = newBytes;
  std::byte *elements = buffer->data();
  auto prefix = std::make_shared<Prefix>(Tensor(std::move(spec), elements),
                                         std::move(buffer));
  return {prefix, &prefix->tensor};
}

} // namespace mps
