#include "dialect/Support/Zip.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/OutputFile.h"
#include "runtime/Io/TensorNames.h"

#include <zip.h>

using namespace llvm;

namespace mps {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// The most that deflate can shrink data by.
static constexpr uint64_t maxCompression = 1032;

static Error makeDamageError(const Twine &cause) {
  return makeInputError("damaged zip archive: " + cause);
}

static std::string takeMessage(zip_error_t &error) {
  std::string message = zip_error_strerror(&error);
  zip_error_fini(&error);
  return message;
}

bool isZip(StringRef content) {
  return content.starts_with("PK\3\4") || content.starts_with("PK\5\6");
}

static Error extract(zip_t *archive, const zip_stat_t &entry, raw_ostream &os) {
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive, entry.index, 0), zip_fclose);
  if (!file)
    return makeDamageError(zip_strerror(archive));
  std::vector<char> chunk(size_t{1} << 16);
  uint64_t total = 0;
  // Only the read that finds the end compares the checksum.
  while (total <= entry.size) {
    zip_int64_t count = zip_fread(file.get(), chunk.data(), chunk.size());
    if (count < 0)
      return makeDamageError(zip_file_strerror(file.get()));
    if (count == 0)
      break;
    os.write(chunk.data(), count);
    total += count;
  }
  if (total != entry.size)
    return makeDamageError(Twine(entry.name) + " is not of its stated size");
  return Error::success();
}

Error forEachZipFile(
    StringRef content,
    function_ref<Error(StringRef, uint64_t, ZipExtractor)> visit) {
  zip_error_t openError;
  zip_error_init(&openError);
  zip_source_t *source =
      zip_source_buffer_create(content.data(), content.size(), 0, &openError);
  Archive archive(source ? zip_open_from_source(source, ZIP_RDONLY, &openError)
                         : nullptr,
                  zip_discard);
  if (!archive) {
    zip_source_free(source);
    return makeDamageError(takeMessage(openError));
  }

  uint64_t budget = content.size() * maxCompression;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive.get(), 0); ++i) {
    zip_stat_t entry;
    if (zip_stat_index(archive.get(), i, 0, &entry) != 0)
      return makeDamageError(zip_strerror(archive.get()));
    // libzip takes a name with a control character for code page 437.
    const char *raw = zip_get_name(archive.get(), i, ZIP_FL_ENC_RAW);
    StringRef name = raw && isUtf8(raw) ? raw : entry.name;
    if (name.ends_with("/") || name.starts_with("__MACOSX/"))
      continue;
    if (entry.size > budget)
      return makeDamageError(name + " is larger than the archive can hold");
    budget -= entry.size;
    if (Error error = visit(name, entry.size, [&](raw_ostream &os) {
          return extract(archive.get(), entry, os);
        }))
      return error;
  }
  return Error::success();
}

static bool addFile(zip_t *archive, const ZipFile &file) {
  // A fixed date keeps equal results equal as files.
  constexpr time_t startOf2000 = 946684800;
  std::vector<zip_buffer_fragment_t> fragments;
  for (StringRef part : file.parts)
    if (!part.empty())
      fragments.push_back(
          {const_cast<uint8_t *>(part.bytes_begin()), part.size()});
  zip_source_t *source = zip_source_buffer_fragment(archive, fragments.data(),
                                                    fragments.size(), 0);
  zip_int64_t index =
      source ? zip_file_add(archive, file.name.c_str(), source, 0) : -1;
  if (index < 0) {
    zip_source_free(source);
    return false;
  }
  return zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_mtime(archive, index, startOf2000, 0) == 0;
}

/// Gives libzip an empty archive whose new content goes to a stream. Its own
/// files are not synced, and stay behind after a kill. The stream keeps any
/// error.
static zip_int64_t serveStream(void *stream, void *data, zip_uint64_t size,
                               zip_source_cmd_t command) {
  auto &os = *static_cast<raw_fd_ostream *>(stream);
  switch (command) {
  case ZIP_SOURCE_SUPPORTS:
    return ZIP_SOURCE_SUPPORTS_WRITABLE;
  case ZIP_SOURCE_STAT:
    static_cast<zip_stat_t *>(data)->valid = ZIP_STAT_SIZE;
    static_cast<zip_stat_t *>(data)->size = 0;
    return sizeof(zip_stat_t);
  case ZIP_SOURCE_WRITE:
    os.write(static_cast<const char *>(data), size);
    return static_cast<zip_int64_t>(size);
  case ZIP_SOURCE_TELL_WRITE:
    return static_cast<zip_int64_t>(os.tell());
  case ZIP_SOURCE_SEEK_WRITE: {
    const auto &seek = *static_cast<zip_source_args_seek_t *>(data);
    if (seek.whence != SEEK_SET)
      return -1;
    os.seek(seek.offset);
    return 0;
  }
  default:
    return 0;
  }
}

Error writeZip(StringRef path, ArrayRef<ZipFile> files) {
  Expected<std::unique_ptr<OutputFile>> output = OutputFile::create(path);
  if (!output)
    return output.takeError();
  zip_error_t openError;
  zip_error_init(&openError);
  zip_source_t *sink =
      zip_source_function_create(serveStream, &(*output)->os(), &openError);
  Archive archive(sink ? zip_open_from_source(sink, ZIP_TRUNCATE, &openError)
                       : nullptr,
                  zip_discard);
  if (!archive) {
    zip_source_free(sink);
    return makeInputError(path + ": " + takeMessage(openError));
  }
  // Closing writes the archive, and frees it.
  if (!all_of(
          files,
          [&](const ZipFile &file) { return addFile(archive.get(), file); }) ||
      zip_close(archive.get()) != 0)
    return makeInputError(path + ": " + zip_strerror(archive.get()));
  std::ignore = archive.release();
  return (*output)->commit();
}

} // namespace mps
