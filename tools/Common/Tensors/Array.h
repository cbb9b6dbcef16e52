// Tensors as files and the command line have them, before they meet a model.

#ifndef MPS_TOOLS_COMMON_TENSORS_ARRAY_H
#define MPS_TOOLS_COMMON_TENSORS_ARRAY_H

#include "runtime/Io/Tensor.h"
#include "tools/Common/Tensors/ScalarType.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mps {

/// Dense, row-major, little-endian elements that something else owns.
struct ArrayView {
  static ArrayView of(const Tensor &tensor);

  size_t size() const;
  /// The real part of an element.
  Number operator[](size_t index) const { return get(index).real(); }
  ComplexNumber get(size_t index) const { return type.load(data, index); }
  /// Takes opaque bytes for elements of `wanted`, if it is one of the types
  /// that are saved so. Any other view stays as it is.
  ArrayView resolveOpaque(ScalarType wanted) const;
  llvm::StringRef getBytes() const;
  /// For example "2x3xf32".
  std::string getTypeName() const;

  ScalarType type;
  llvm::ArrayRef<int64_t> shape;
  const std::byte *data = nullptr;
};

class Array {
public:
  /// Leaves the elements uninitialised. The shape must have a byte count.
  Array(ScalarType type, std::vector<int64_t> shape);
  /// `bytes` must be as many as the shape needs. Any nonzero bool becomes 1.
  Array(ScalarType type, std::vector<int64_t> shape, llvm::StringRef bytes);

  ArrayView view() const { return {type, shape, buffer.data()}; }
  std::byte *data() { return buffer.data(); }
  void set(size_t index, ComplexNumber value) {
    type.store(data(), index, value);
  }

private:
  ScalarType type;
  std::vector<int64_t> shape;
  Buffer buffer;
};

struct NamedArray {
  /// Empty if the source gives none.
  std::string name;
  Array array;
};

struct NamedView {
  std::string name;
  ArrayView view;
};

/// Fails on a negative extent, or a rank or size past the limits.
llvm::Expected<size_t> getByteCount(ScalarType type,
                                    llvm::ArrayRef<int64_t> shape);

/// Copies `source` as `type`. Fails on a value that the type cannot hold.
llvm::Expected<Tensor> convert(ArrayView source, ElementType type);

/// Copies `source` as the stand-in of its type.
Array convertToStandIn(ArrayView source);

} // namespace mps

#endif // MPS_TOOLS_COMMON_TENSORS_ARRAY_H
