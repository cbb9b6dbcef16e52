// .npy, .npz and .safetensors for compiled programs. The tools' readers convert
// types and layouts, but need LLVM; these take tensors only as they stand.
// Faults in a file are thrown as std::invalid_argument.

#ifndef MPS_RUNTIME_STANDALONE_TENSORFILES_H
#define MPS_RUNTIME_STANDALONE_TENSORFILES_H

#include "runtime/Tensor.h"

#include <cstring>
#include <span>
#include <stdexcept>

namespace mps::standalone {

struct NamedTensor {
  std::string name;
  Tensor tensor;
};
using NamedTensors = std::vector<NamedTensor>;

/// Tells the formats apart by content. The one array of a .npy has no name.
NamedTensors readTensors(const std::string &path);
/// Checks that the format which `path` names can hold such tensors.
void checkWritable(const std::string &path, const NamedTensors &tensors);
/// Replaces `path` only once all of the new content is on disk.
void writeTensors(const std::string &path, const NamedTensors &tensors);

// The formats.

Tensor parseNpy(std::string_view bytes);
NamedTensors parseNpz(std::string_view bytes);
NamedTensors parseSafetensors(std::string_view bytes);
std::string formatNpy(const Tensor &tensor);
std::string formatNpz(const NamedTensors &tensors);
std::string formatSafetensors(const NamedTensors &tensors);

// What the formats share.

struct TypeNames {
  ElementType type;
  /// Empty where the format has no such type.
  std::string_view npy, safetensors;
};
using TypeColumn = std::string_view TypeNames::*;
std::string_view getTypeName(ElementType type, TypeColumn format);
ElementType findType(std::string_view name, TypeColumn format);

void require(bool holds, std::string_view fault = "the file is damaged");

/// Checks that `bytes` are as many as `spec` needs.
Tensor makeTensor(TensorSpec spec, std::string_view bytes);
std::string_view getBytes(const Tensor &tensor);

/// The numbers of a text such as "2, 3", and back.
std::vector<int64_t> parseNumbers(std::string_view text);
std::string formatNumbers(std::span<const int64_t> numbers);

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size);

template <typename Integer>
Integer readAt(std::string_view bytes, uint64_t offset) {
  Integer value;
  std::memcpy(&value, slice(bytes, offset, sizeof(value)).data(),
              sizeof(value));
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
