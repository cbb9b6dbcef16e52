#ifndef MPS_RUNTIME_IO_TENSOR_H
#define MPS_RUNTIME_IO_TENSOR_H

#include "kernels/Base/Buffer.h"
#include "kernels/Base/ElementType.h"

#include <string>
#include <vector>

namespace mps {

/// An element type and a static shape.
struct TensorSpec {
  ElementType type = ElementType::F32;
  std::vector<int64_t> shape;

  /// These throw std::runtime_error if an extent is negative or the size
  /// overflows.
  size_t getElementCount() const;
  size_t getByteCount() const;

  /// For example "2x3xf32".
  std::string str() const;

  auto operator<=>(const TensorSpec &) const = default;
};

/// A dense row-major tensor.
class Tensor {
public:
  /// Leaves the elements uninitialised. Throws as Buffer does.
  explicit Tensor(TensorSpec spec);
  /// Borrows memory, which must be aligned for the element type.
  Tensor(TensorSpec spec, std::byte *elements)
      : spec(std::move(spec)), elements(elements) {}

  const TensorSpec &getSpec() const { return spec; }
  std::byte *data() { return elements; }
  const std::byte *data() const { return elements; }

  Tensor clone() const;

private:
  TensorSpec spec;
  Buffer buffer;
  std::byte *elements;
};

} // namespace mps

#endif // MPS_RUNTIME_IO_TENSOR_H
