#include "runtime/Standalone/TensorFiles.h"

#include "kernels/Base/Allocation.h"
#include "runtime/Io/FileContent.h"
#include "runtime/Io/GitLfs.h"
#include "runtime/Io/PendingFile.h"
#include "runtime/Io/TensorNames.h"
#include "runtime/Standalone/Conversion.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace mps::standalone {

/// ml_dtypes saves bf16 as two opaque bytes.
static constexpr auto storedTypes = std::to_array<StoredType>({
    {"i1", 1, "b1", "BOOL"},
    {"si8", 1, "i1", "I8"},
    {"si16", 2, "i2", "I16"},
    {"si32", 4, "i4", "I32"},
    {"si64", 8, "i8", "I64"},
    {"ui8", 1, "u1", "U8"},
    {"ui16", 2, "u2", "U16"},
    {"ui32", 4, "u4", "U32"},
    {"ui64", 8, "u8", "U64"},
    {"f16", 2, "f2", "F16"},
    {"bf16", 2, "V2", "BF16"},
    {"f32", 4, "f4", "F32"},
    {"f64", 8, "f8", "F64"},
    {"complex<f32>", 8, "c8", "C64"},
    {"complex<f64>", 16, "c16", ""},
    {"f8E4M3FN", 1, "", "F8_E4M3"},
    {"f8E5M2", 1, "", "F8_E5M2"},
    // ml_dtypes writes this code, but NumPy cannot read it.
    {"f8E5M2", 1, "f1", ""},
    {opaqueByte, 1, "V1", ""},
});

void require(bool holds, std::string_view fault) {
  if (!holds)
    throw std::invalid_argument(std::string(fault));
}

std::string_view getTypeName(ElementType type, TypeColumn format) {
  const auto *row =
      std::ranges::find(storedTypes, getName(type), &StoredType::name);
  return row == storedTypes.end() ? "" : row->*format;
}

const StoredType &findType(std::string_view name, TypeColumn format) {
  const auto *row = std::ranges::find(storedTypes, name, format);
  require(row != storedTypes.end() && !name.empty(),
          "no model takes the type '" + std::string(name) + "'");
  return *row;
}

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  require(offset <= bytes.size() && size <= bytes.size() - offset,
          "the file is cut short or damaged");
  return bytes.substr(offset, size);
}

StoredArray makeArray(const StoredType &type, std::vector<int64_t> shape,
                      std::string_view bytes) {
  size_t byteCount = type.byteWidth;
  bool overflows = false;
  for (int64_t extent : shape)
    overflows |= __builtin_mul_overflow(byteCount, extent, &byteCount);
  require(!overflows && byteCount == bytes.size(),
          "the data does not fit the shape [" + formatNumbers(shape) + "]");
  checkMemory(bytes.size());
  return {"", &type, std::move(shape), std::string(bytes)};
}

std::string_view getBytes(const Tensor &tensor) {
  return {reinterpret_cast<const char *>(tensor.data()),
          tensor.getSpec().getByteCount()};
}

std::vector<int64_t> parseNumbers(std::string_view text) {
  std::vector<int64_t> numbers;
  for (size_t at = 0;
       (at = text.find_first_not_of(", \t\r\n", at)) != text.npos;) {
    auto [end, code] = std::from_chars(
        text.data() + at, text.data() + text.size(), numbers.emplace_back());
    require(code == std::errc() && numbers.back() >= 0);
    at = end - text.data();
  }
  return numbers;
}

std::string formatNumbers(std::span<const int64_t> numbers) {
  std::string text;
  for (int64_t number : numbers)
    text += (text.empty() ? "" : ", ") + std::to_string(number);
  return text;
}

StoredArrays readArrays(const std::string &path) {
  FileContent file(path);
  std::string_view bytes = file.getBytes();
  refuseLfsPointer(path, bytes);
  try {
    if (bytes.starts_with("\x93NUMPY")) {
      StoredArrays arrays;
      arrays.push_back(parseNpy(bytes));
      return arrays;
    }
    if (bytes.size() > 8 && bytes[8] == '{')
      return parseSafetensors(bytes);
    require(!bytes.starts_with("\x80") || !bytes.ends_with("."), pickleFault);
    require(bytes.starts_with("PK"), "not a .npy, .npz or .safetensors file");
    return parseNpz(bytes);
  } catch (const std::invalid_argument &error) {
    throw std::invalid_argument(path + ": " + error.what());
  }
}

void checkWritable(const std::string &path, const NamedTensors &tensors) {
  std::vector<std::string_view> names;
  for (const NamedTensor &tensor : tensors)
    names.push_back(tensor.name);
  if (path.ends_with(".safetensors")) {
    checkTensorNames(path, NamedFormat::Safetensors, names);
  } else if (path.ends_with(".npz")) {
    checkTensorNames(path, NamedFormat::Npz, names);
  } else {
    require(path.ends_with(".npy"),
            path + ": the name must end in .npy, .npz or .safetensors");
    require(tensors.size() == 1,
            path + ": a .npy holds one array; use .npz or .safetensors");
  }
  Destination::find(path);
}

void writeTensors(const std::string &path, NamedTensors tensors) {
  bool isSafetensors = path.ends_with(".safetensors");
  for (auto &[name, tensor] : tensors)
    if (getTypeName(tensor.getSpec().type,
                    isSafetensors ? &StoredType::safetensors : &StoredType::npy)
            .empty())
      tensor = widenToStandIn(tensor);
  PendingFile file(path);
  Sink write = [&](std::string_view bytes) {
    checkCall(writeWhole(file.getDescriptor(), bytes), path);
  };
  if (isSafetensors)
    writeSafetensors(tensors, write);
  else if (path.ends_with(".npz"))
    writeNpz(tensors, write);
  else
    writeNpy(tensors[0].tensor, write);
  file.sync();
  file.commit();
}

} // namespace mps::standalone
