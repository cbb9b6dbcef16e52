#include "runtime/Standalone/TensorFiles.h"

#include "kernels/Base/Allocation.h"

#include <algorithm>
#include <utility>

#define ZLIB_CONST
#include <zlib.h>

namespace mps::standalone {

using U16 = uint16_t;
using U32 = uint32_t;
using U64 = uint64_t;

static constexpr U32 localHeader = 0x04034b50, centralHeader = 0x02014b50;
static constexpr U32 zip64End = 0x06064b50, zip64Locator = 0x07064b50;
static constexpr U32 zipEnd = 0x06054b50;
/// In a field of 32 bits: the value stands in the Zip64 record.
static constexpr U32 escaped = UINT32_MAX;

/// What lies between `open` and `close` after the key of a Python dictionary.
static std::string_view getField(std::string_view header,
                                 const std::string &key, char open,
                                 char close) {
  size_t at = header.find("'" + key + "'");
  require(at != header.npos);
  size_t begin = header.find(open, at + key.size() + 2);
  size_t end = header.find(close, begin + 1);
  require(begin != header.npos && end != header.npos);
  return header.substr(begin + 1, end - begin - 1);
}

static std::string toRowMajor(const StoredArray &array) {
  std::string bytes(array.bytes.size(), 0);
  size_t width = array.type->byteWidth;
  for (size_t from = 0; from < bytes.size() / width; ++from) {
    size_t to = 0;
    for (size_t rest = from; size_t extent : array.shape) {
      to = (to * extent) + (rest % extent);
      rest /= extent;
    }
    array.bytes.copy(&bytes[to * width], width, from * width);
  }
  return bytes;
}

StoredArray parseNpy(std::string_view bytes) {
  require(bytes.starts_with("\x93NUMPY"), "an array is not a .npy");
  bool isFirstVersion = readAt<uint8_t>(bytes, 6) == 1;
  size_t start = isFirstVersion ? 10 : 12;
  std::string_view header =
      slice(bytes, start,
            isFirstVersion ? readAt<U16>(bytes, 8) : readAt<U32>(bytes, 8));
  std::string_view type = getField(header, "descr", '\'', '\'');
  require(type.size() > 1);
  require(type[1] != 'O', pickleFault);
  require(header.find('[') == header.npos, "structured arrays are not tensors");
  StoredArray array =
      makeArray(findType(type.substr(1), &StoredType::npy),
                parseNumbers(getField(header, "shape", '(', ')')),
                bytes.substr(start + header.size()));
  if (type[0] == '>') {
    size_t width = array.type->byteWidth / (type[1] == 'c' ? 2 : 1);
    for (size_t at = 0; at < array.bytes.size(); at += width)
      std::reverse(&array.bytes[at], &array.bytes[at + width]);
  }
  if (header.find("True") != header.npos)
    array.bytes = toRowMajor(array);
  return array;
}

static std::string formatNpyHeader(const Tensor &tensor) {
  const TensorSpec &spec = tensor.getSpec();
  std::string header =
      "{'descr': '<" + std::string(getTypeName(spec.type, &StoredType::npy)) +
      "', 'fortran_order': False, 'shape': (" + formatNumbers(spec.shape) +
      (spec.shape.size() == 1 ? ",)}" : ")}");
  header.append(63 - (header.size() + 10) % 64, ' ').push_back('\n');
  return "\x93NUMPY" + toBytes(U16{1}, static_cast<U16>(header.size())) +
         header;
}

void writeNpy(const Tensor &tensor, const Sink &write) {
  write(formatNpyHeader(tensor));
  write(getBytes(tensor));
}

/// zlib takes a null pointer as a request to start again.
static U32 getChecksum(std::string_view bytes, U32 before = 0) {
  return bytes.empty()
             ? before
             : crc32_z(before, reinterpret_cast<const Bytef *>(bytes.data()),
                       bytes.size());
}

/// Grows only as far as the data really expands, whatever `size` claims.
static std::string expand(std::string_view packed, U64 size) {
  constexpr size_t chunkBytes = size_t{1} << 20;
  constexpr size_t maxCompression = 1032;
  require(size / maxCompression <= packed.size());
  checkMemory(size);
  z_stream stream{};
  std::string bytes;
  int status = inflateInit2(&stream, -MAX_WBITS);
  stream.next_in = reinterpret_cast<const Bytef *>(packed.data());
  while (status == Z_OK && stream.total_out <= size) {
    bytes.resize(stream.total_out + chunkBytes);
    stream.next_out = reinterpret_cast<Bytef *>(&bytes[stream.total_out]);
    stream.avail_out = chunkBytes;
    stream.avail_in = std::min(chunkBytes, packed.size() - stream.total_in);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  require(status == Z_STREAM_END);
  return bytes;
}

/// Reads the member that a record of the central directory describes, and drops
/// that record from `directory`.
static StoredArray readMember(std::string_view zip,
                              std::string_view &directory) {
  require(readAt<U32>(directory, 0) == centralHeader);
  std::string_view name = slice(directory, 46, readAt<U16>(directory, 28));
  std::string_view extra =
      slice(directory, 46 + name.size(), readAt<U16>(directory, 30));
  size_t recordBytes =
      46 + name.size() + extra.size() + readAt<U16>(directory, 32);
  std::string_view record = slice(directory, 0, recordBytes);
  directory.remove_prefix(recordBytes);

  U64 size = readAt<U32>(record, 24), packedSize = readAt<U32>(record, 20);
  U64 offset = readAt<U32>(record, 42);
  size_t at = 0;
  while (at < extra.size() && readAt<U16>(extra, at) != 1)
    at += 4 + readAt<U16>(extra, at + 2);
  at += 4;
  for (U64 *field : {&size, &packedSize, &offset})
    if (*field == escaped)
      *field = readAt<U64>(extra, std::exchange(at, at + 8));

  require(readAt<U32>(zip, offset) == localHeader);
  offset += 30 + readAt<U16>(zip, offset + 26) + readAt<U16>(zip, offset + 28);
  std::string_view content = slice(zip, offset, packedSize);
  std::string expanded;
  if (readAt<U16>(record, 10) == Z_DEFLATED)
    content = expanded = expand(content, size);
  require(content.size() == size &&
          getChecksum(content) == readAt<U32>(record, 16));
  require(!name.ends_with(".pkl"), pickleFault);
  if (name.ends_with(".npy"))
    name.remove_suffix(4);
  StoredArray array = parseNpy(content);
  array.name = name;
  return array;
}

StoredArrays parseNpz(std::string_view bytes) {
  size_t end = bytes.rfind(toBytes(zipEnd));
  require(end != bytes.npos, "the file is cut short or damaged");
  U64 size = readAt<U32>(bytes, end + 12),
      offset = readAt<U32>(bytes, end + 16);
  if (end >= 20 && readAt<U32>(bytes, end - 20) == zip64Locator) {
    end = readAt<U64>(bytes, end - 12);
    require(readAt<U32>(bytes, end) == zip64End);
    size = readAt<U64>(bytes, end + 40);
    offset = readAt<U64>(bytes, end + 48);
  }
  StoredArrays arrays;
  for (std::string_view directory = slice(bytes, offset, size);
       !directory.empty();)
    arrays.push_back(readMember(bytes, directory));
  return arrays;
}

/// Always in Zip64 form, so that large results need no second route.
void writeNpz(const NamedTensors &tensors, const Sink &write) {
  constexpr U16 version = 45, namesAreUTF8 = 0x800, firstOf1980 = 0x21;
  std::string directory;
  U64 offset = 0;
  for (const auto &[stem, tensor] : tensors) {
    std::string name = stem + ".npy", header = formatNpyHeader(tensor);
    U64 size = header.size() + getBytes(tensor).size();
    std::string common =
        toBytes(version, namesAreUTF8, U32{0}, firstOf1980,
                getChecksum(getBytes(tensor), getChecksum(header)), escaped,
                escaped, static_cast<U16>(name.size()));
    std::string local = toBytes(localHeader)
                            .append(common)
                            .append(toBytes(U16{20}))
                            .append(name)
                            .append(toBytes(U16{1}, U16{16}, size, size));
    write(local);
    writeNpy(tensor, write);
    directory.append(toBytes(centralHeader, version))
        .append(common)
        .append(toBytes(U16{28}, U16{0}, U64{0}, escaped))
        .append(name)
        .append(toBytes(U16{1}, U16{24}, size, size, offset));
    offset += local.size() + size;
  }
  U64 count = tensors.size(), size = directory.size();
  write(directory +
        toBytes(zip64End, U64{44}, version, version, U64{0}, count, count, size,
                offset) +
        toBytes(zip64Locator, U32{0}, offset + size, U32{1}) +
        toBytes(zipEnd, U32{0}, escaped, escaped, escaped, U16{0}));
}

} // namespace mps::standalone
