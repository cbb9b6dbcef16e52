#ifndef MPS_RUNTIME_IO_TENSOR_H
#define MPS_RUNTIME_IO_TENSOR_H

#include "kernels/Base/Buffer.h"
#include "kernels/Base/ElementType.h"
#include "kernels/Base/Fields.h"

#include <span>
#include <string>
#include <vector>

namespace mps {

/// The dialect's limits, which tensors from files and callers meet too.
inline constexpr int32_t maxTensorRank = 64;
inline constexpr int64_t maxTensorElements = int64_t{1} << 48;

/// An element type and a static shape.
struct TensorSpec {
  ElementType type = ElementType::F32;
  std::vector<int64_t> shape;

  /// These throw std::runtime_error if an extent is negative or the size
  /// overflows.
  size_t getElementCount() const;
  size_t getByteCount() const;

  /// Throws std::invalid_argument for a negative extent, or past a limit.
  void checkLimits() const;

  /// For example "2x3xf32".
  std::string str() const;

  auto operator<=>(const TensorSpec &) const = default;
  MPS_FIELDS(type, shape)
};

/// Dense, row-major, little-endian elements that something else owns.
struct TensorView {
  size_t size() const;
  std::string_view getBytes() const;
  TensorSpec getSpec() const { return {type, {shape.begin(), shape.end()}}; }

  ElementType type;
  std::span<const int64_t> shape;
  const std::byte *data;
};

/// A dense row-major tensor.
class Tensor {
public:
  /// Leaves the elements uninitialised. Throws as Buffer does.
  explicit Tensor(TensorSpec spec);
  /// Borrows memory, which must be aligned for the element type.
  Tensor(TensorSpec spec, std::byte *elements)
      : spec(std::move(spec)), elements(elements) {}
  /// Copies the bytes of a file, in which any nonzero bool is true. Throws
  /// std::invalid_argument past the limits, or unless they fit the shape.
  static Tensor fromBytes(TensorSpec spec, std::string_view bytes);

  const TensorSpec &getSpec() const { return spec; }
  std::byte *data() { return elements; }
  const std::byte *data() const { return elements; }
  TensorView view() const { return {spec.type, spec.shape, elements}; }

  Tensor clone() const;

private:
  TensorSpec spec;
  Buffer buffer;
  std::byte *elements;
};

struct NamedTensor {
  /// Empty if the source gives none.
  std::string name;
  Tensor tensor;
};

struct NamedView {
  std::string name;
  TensorView view;
};

/// For example "2, 3".
std::string joinExtents(std::span<const int64_t> shape);

/// Gives `tensors` one for each of `specs`, and keeps those that already fit.
void fitTensors(std::vector<Tensor> &tensors,
                std::span<const TensorSpec> specs);

} // namespace mps

#endif // MPS_RUNTIME_IO_TENSOR_H
