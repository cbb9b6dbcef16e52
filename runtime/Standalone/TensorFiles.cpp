#include "runtime/Standalone/TensorFiles.h"

#include "kernels/Allocation.h"
#include "runtime/Aot/MappedFile.h"
#include "runtime/Api/GitLfs.h"
#include "runtime/Standalone/Conversion.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <random>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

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
  MappedFile file(path);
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

static std::string describeErrno() {
  return std::generic_category().message(errno);
}

void checkWritable(const std::string &path, size_t count) try {
  require(path.ends_with(".safetensors") || path.ends_with(".npz") ||
              path.ends_with(".npy"),
          "the name must end in .npy, .npz or .safetensors");
  require(!path.ends_with(".npy") || count == 1,
          "a .npy holds one array; use .npz or .safetensors");
  std::error_code ignored;
  require(!fs::exists(path, ignored) || fs::is_regular_file(path),
          "not a regular file");
  if (access(fs::absolute(path).parent_path().c_str(), W_OK) != 0)
    throw std::invalid_argument("cannot write to the folder: " +
                                describeErrno());
} catch (const std::invalid_argument &error) {
  throw std::invalid_argument(path + ": " + error.what());
}

static void replaceFile(const std::string &path,
                        const std::function<void(const Sink &)> &fill) {
  // Not from the process ID, which repeats from one container to the next.
  fs::path temporary = fs::path(path).replace_filename(
      "mps-cpu.tmp" + std::to_string(std::random_device()()));
  auto check = [&](bool isDone) {
    if (!isDone)
      throw std::invalid_argument(path + ": " + describeErrno());
  };
  std::unique_ptr<std::FILE, decltype(&std::fclose)> file(
      std::fopen(temporary.c_str(), "wbx"), std::fclose);
  check(file != nullptr);
  try {
    // A private file stays private.
    if (struct stat old{}; stat(path.c_str(), &old) == 0)
      fchmod(fileno(file.get()), old.st_mode & 0666);
    fill([&](std::string_view bytes) {
      check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(),
                                         file.get()) == bytes.size());
    });
    check(std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0 &&
          std::rename(temporary.c_str(), path.c_str()) == 0);
  } catch (...) {
    std::remove(temporary.c_str());
    throw;
  }
}

void writeTensors(const std::string &path, NamedTensors tensors) {
  bool isSafetensors = path.ends_with(".safetensors");
  for (auto &[name, tensor] : tensors)
    if (getTypeName(tensor.getSpec().type,
                    isSafetensors ? &StoredType::safetensors : &StoredType::npy)
            .empty())
      tensor = widenToStandIn(tensor);
  replaceFile(path, [&](const Sink &write) {
    if (isSafetensors)
      writeSafetensors(tensors, write);
    else if (path.ends_with(".npz"))
      writeNpz(tensors, write);
    else
      writeNpy(tensors[0].tensor, write);
  });
}

} // namespace mps::standalone
