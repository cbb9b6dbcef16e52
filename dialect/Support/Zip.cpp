#include "dialect/Support/Zip.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"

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
    StringRef name = entry.name;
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
  zip_source_t *source =
      zip_source_buffer(archive, file.content.data(), file.content.size(), 0);
  zip_int64_t index =
      source ? zip_file_add(archive, file.name.c_str(), source, 0) : -1;
  if (index < 0) {
    zip_source_free(source);
    return false;
  }
  return zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_mtime(archive, index, startOf2000, 0) == 0;
}

Error writeZip(StringRef path, ArrayRef<ZipFile> files) {
  if (Error error = checkReplaceable(path))
    return error;
  int code = 0;
  Archive archive(
      zip_open(path.str().c_str(), ZIP_CREATE | ZIP_TRUNCATE, &code),
      zip_discard);
  if (!archive) {
    zip_error_t openError;
    zip_error_init_with_code(&openError, code);
    return makeInputError(path + ": " + takeMessage(openError));
  }
  // Closing writes a temporary file, renames it and frees the archive.
  if (!all_of(
          files,
          [&](const ZipFile &file) { return addFile(archive.get(), file); }) ||
      zip_close(archive.get()) != 0)
    return makeInputError(path + ": " + zip_strerror(archive.get()));
  std::ignore = archive.release();
  return Error::success();
}

} // namespace mps
