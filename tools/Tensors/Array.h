// Tensors as files and the command line have them, before they meet a model.

#ifndef MPS_TOOLS_TENSORS_ARRAY_H
#define MPS_TOOLS_TENSORS_ARRAY_H

#include "runtime/Tensor.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mps {

/// Holds an element of any type exactly, 64-bit integers included.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

/// An ElementType, or f64, which files have and models do not.
struct ScalarType {
  enum class Kind : uint8_t { Bool, Signed, Unsigned, Float, BFloat };

  static ScalarType get(ElementType type);
  /// Nothing unless `kind` comes in that many bytes.
  static std::optional<ScalarType> get(Kind kind, size_t byteWidth);
  /// Takes MLIR's names. Signless integers other than i1 count as signed.
  static std::optional<ScalarType> parse(llvm::StringRef name);

  bool isFloat() const { return kind == Kind::Float || kind == Kind::BFloat; }
  /// For a float: true unless a finite `value` would round to infinity.
  bool canHold(Number value) const;
  std::string str() const;

  Number load(const std::byte *data, size_t index) const;
  /// Rounds to the nearest float. An integer must fit.
  void store(std::byte *data, size_t index, Number value) const;

  bool operator==(const ScalarType &) const = default;

  Kind kind = Kind::Float;
  uint8_t byteWidth = 4;
};

/// Dense, row-major, little-endian elements that something else owns.
struct ArrayView {
  static ArrayView of(const Tensor &tensor);

  size_t size() const;
  Number operator[](size_t index) const { return type.load(data, index); }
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
  void set(size_t index, Number value) { type.store(data(), index, value); }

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

/// Integers in full, and floats with `digits` significant digits.
std::string formatNumber(Number value, ScalarType type, int digits = 6);

} // namespace mps

#endif // MPS_TOOLS_TENSORS_ARRAY_H
