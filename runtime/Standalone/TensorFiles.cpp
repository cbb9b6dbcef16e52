#include "runtime/Standalone/TensorFiles.h"

#include "runtime/Aot/MappedFile.h"
#include "runtime/Standalone/StandIns.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <unistd.h>

namespace fs = std::filesystem;

namespace mps::standalone {

/// ml_dtypes saves bf16 as two opaque bytes.
static constexpr auto typeNames = std::to_array<TypeNames>({
    {ElementType::Bool, "b1", "BOOL"},
    {ElementType::SI8, "i1", "I8"},
    {ElementType::SI16, "i2", "I16"},
    {ElementType::SI32, "i4", "I32"},
    {ElementType::SI64, "i8", "I64"},
    {ElementType::UI8, "u1", "U8"},
    {ElementType::UI16, "u2", "U16"},
    {ElementType::UI32, "u4", "U32"},
    {ElementType::UI64, "u8", "U64"},
    {ElementType::F16, "f2", "F16"},
    {ElementType::BF16, "V2", "BF16"},
    {ElementType::F32, "f4", "F32"},
    {ElementType::ComplexF32, "c8", "C64"},
    {ElementType::F8E4M3FN, "", "F8_E4M3"},
    {ElementType::F8E5M2, "", "F8_E5M2"},
});

void require(bool holds, std::string_view fault) {
  if (!holds)
    throw std::invalid_argument(std::string(fault));
}

std::string_view getTypeName(ElementType type, TypeColumn format) {
  const auto *row = std::ranges::find(typeNames, type, &TypeNames::type);
  require(row != typeNames.end() && !(row->*format).empty(),
          "this format has no type for " + std::string(getName(type)));
  return row->*format;
}

ElementType findType(std::string_view name, TypeColumn format) {
  const auto *row = std::ranges::find(typeNames, name, format);
  require(row != typeNames.end() && !name.empty(),
          "no model takes the type '" + std::string(name) +
              "'; save each array in its input's own type");
  return row->type;
}

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  require(offset <= bytes.size() && size <= bytes.size() - offset,
          "the file is cut short or damaged");
  return bytes.substr(offset, size);
}

Tensor makeTensor(TensorSpec spec, std::string_view bytes) {
  size_t byteCount = 0;
  try {
    byteCount = spec.getByteCount();
  } catch (const std::runtime_error &error) {
    require(false, error.what());
  }
  require(byteCount == bytes.size(), "the data does not fit " + spec.str());
  Tensor tensor(std::move(spec));
  bool isBool = tensor.getSpec().type == ElementType::Bool;
  std::ranges::transform(bytes, tensor.data(), [&](char byte) {
    return static_cast<std::byte>(isBool ? byte != 0 : byte);
  });
  return tensor;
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

NamedTensors readTensors(const std::string &path) {
  MappedFile file(path);
  std::string_view bytes = file.getBytes();
  try {
    if (bytes.size() > 8 && bytes[8] == '{')
      return parseSafetensors(bytes);
    if (bytes.starts_with("PK"))
      return parseNpz(bytes);
    require(bytes.starts_with("\x93NUMPY"),
            "not a .npy, .npz or .safetensors file");
    NamedTensors tensors;
    tensors.push_back({"", parseNpy(bytes)});
    return tensors;
  } catch (const std::invalid_argument &error) {
    throw std::invalid_argument(path + ": " + error.what());
  }
}

void checkWritable(const std::string &path, const NamedTensors &tensors) try {
  bool isSafetensors = path.ends_with(".safetensors");
  require(isSafetensors || path.ends_with(".npz") || path.ends_with(".npy"),
          "the name must end in .npy, .npz or .safetensors");
  require(!path.ends_with(".npy") || tensors.size() == 1,
          "a .npy holds one array; use .npz or .safetensors");
  require(!fs::exists(path) || fs::is_regular_file(path), "not a regular file");
  for (const NamedTensor &named : tensors)
    getTypeName(getStandIn(named.tensor.getSpec().type),
                isSafetensors ? &TypeNames::safetensors : &TypeNames::npy);
} catch (const std::invalid_argument &error) {
  throw std::invalid_argument(path + ": " + error.what());
}

void writeTensors(const std::string &path, const NamedTensors &tensors) {
  std::string bytes = path.ends_with(".npy")   ? formatNpy(tensors[0].tensor)
                      : path.ends_with(".npz") ? formatNpz(tensors)
                                               : formatSafetensors(tensors);
  std::string temporary = path + ".tmp" + std::to_string(getpid());
  std::FILE *file = std::fopen(temporary.c_str(), "wbx");
  bool isWritten =
      file &&
      std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
      std::fflush(file) == 0 && fsync(fileno(file)) == 0 &&
      std::rename(temporary.c_str(), path.c_str()) == 0;
  std::string fault = std::generic_category().message(errno);
  if (file)
    std::fclose(file);
  if (file && !isWritten)
    std::remove(temporary.c_str());
  require(isWritten, path + ": " + fault);
}

} // namespace mps::standalone
