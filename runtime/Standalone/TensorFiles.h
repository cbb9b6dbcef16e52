// .npy, .npz and .safetensors for compiled programs, which cannot use the
// tools' readers since those need LLVM.
// Faults in a file are thrown as std::invalid_argument.

#ifndef MPS_RUNTIME_STANDALONE_TENSORFILES_H
#define MPS_RUNTIME_STANDALONE_TENSORFILES_H

#include "runtime/Io/Tensor.h"

#include <cstring>
#include <functional>
#include <span>
#include <stdexcept>

namespace mps::standalone {

/// An element type that a file can hold.
struct StoredType {
  /// MLIR's name, or opaqueByte.
  std::string_view name;
  size_t byteWidth;
  /// Empty where the format has no such type.
  std::string_view npy, safetensors;
};
/// How ml_dtypes saves its small types.
inline constexpr std::string_view opaqueByte = "opaque";

/// Dense, row-major, little-endian elements from a file.
struct StoredArray {
  std::string name;
  const StoredType *type;
  std::vector<int64_t> shape;
  std::string bytes;
};
using StoredArrays = std::vector<StoredArray>;

struct NamedTensor {
  std::string name;
  Tensor tensor;
};
using NamedTensors = std::vector<NamedTensor>;

/// Tells the formats apart by content. The one array of a .npy has no name.
StoredArrays readArrays(const std::string &path);
/// Checks, before the work is done, that `path` can take the tensors.
void checkWritable(const std::string &path, const NamedTensors &tensors);
/// Replaces `path` only once all of the new content is on disk. A type that the
/// format lacks is written as its stand-in.
void writeTensors(const std::string &path, NamedTensors tensors);

// The formats.

StoredArray parseNpy(std::string_view bytes);
StoredArrays parseNpz(std::string_view bytes);
StoredArrays parseSafetensors(std::string_view bytes);

using Sink = std::function<void(std::string_view)>;
void writeNpy(const Tensor &tensor, const Sink &write);
void writeNpz(const NamedTensors &tensors, const Sink &write);
void writeSafetensors(const NamedTensors &tensors, const Sink &write);

// What the formats share.

using TypeColumn = std::string_view StoredType::*;
/// Empty if the format lacks the type.
std::string_view getTypeName(ElementType type, TypeColumn format);
const StoredType &findType(std::string_view name, TypeColumn format);

void require(bool holds, std::string_view fault = "the file is damaged");
inline constexpr std::string_view pickleFault =
    "this holds pickled Python objects, which are never loaded; save numeric "
    "arrays as .npz or .safetensors";

/// Checks that `bytes` are as many as the shape needs.
StoredArray makeArray(const StoredType &type, std::vector<int64_t> shape,
                      std::string_view bytes);
std::string_view getBytes(const Tensor &tensor);

/// The numbers of a text such as "2, 3", and back.
std::vector<int64_t> parseNumbers(std::string_view text);
std::string formatNumbers(std::span<const int64_t> numbers);

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size);

template <typename Integer>
Integer readAt(std::string_view bytes, uint64_t offset) {
  Integer value;
  slice(bytes, offset, sizeof(value))
      .copy(reinterpret_cast<char *>(&value), sizeof(value));
  return value;
}

template <typename... Integers>
std::string toBytes(Integers... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char *>(&values), sizeof(values)), ...);
  return bytes;
}

} // namespace mps::standalone

#endif // MPS_RUNTIME_STANDALONE_TENSORFILES_H
