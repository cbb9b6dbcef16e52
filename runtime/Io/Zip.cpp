#include "runtime/Io/Zip.h"

#include "runtime/Io/Faults.h"

#include <algorithm>
#include <archive.h>
#include <archive_entry.h>
#include <clocale>
#include <cstring>
#include <memory>

namespace mps {

using Archive = std::unique_ptr<archive, decltype(&archive_free)>;

/// The most that deflate can shrink data by.
static constexpr uint64_t maxCompression = 1032;
/// libarchive counts the bytes of one block in 32 bits.
static constexpr size_t blockBytes = size_t{1} << 20;
static constexpr std::string_view fileMark = "PK\3\4", endMark = "PK\5\6";

bool isZip(std::string_view content) {
  return content.starts_with(fileMark) || content.starts_with(endMark);
}

static void checkIntact(bool holds, const std::string &fault) {
  require(holds, "damaged zip archive: " + fault);
}

static void checkRead(bool isDone, archive *reader) {
  if (const char *fault = archive_error_string(reader); !isDone)
    checkIntact(false, fault ? std::string(fault, std::strcspn(fault, "\n"))
                             : "it cannot be read");
}

/// The name in the header that was just read, byte for byte. libarchive would
/// recode it for the locale, compose its accents and turn its backslashes.
static std::string getRawName(archive *reader, std::string_view content) {
  constexpr size_t lengthOffset = 26, nameOffset = 30;
  std::string_view header = content.substr(0, archive_filter_bytes(reader, 0));
  size_t start = header.rfind(fileMark, header.size() - nameOffset);
  checkIntact(start != header.npos && start + nameOffset <= header.size(),
              "a file has no header");
  uint16_t length = 0;
  std::memcpy(&length, &header[start + lengthOffset], sizeof(length));
  return std::string(header.substr(start + nameOffset, length));
}

static void extract(archive *reader, const ZipEntry &entry,
                    const ZipEntry::Sink &write) {
  uint64_t total = 0;
  const void *block = nullptr;
  size_t size = 0;
  la_int64_t offset = 0;
  for (int status; (status = archive_read_data_block(
                        reader, &block, &size, &offset)) != ARCHIVE_EOF;) {
    checkRead(status == ARCHIVE_OK, reader);
    total += size;
    if (total > entry.size)
      break;
    write({static_cast<const char *>(block), size});
  }
  checkIntact(total == entry.size, entry.name + " is not of its stated size");
}

void forEachZipEntry(std::string_view content,
                     const std::function<void(const ZipEntry &)> &visit) {
  // libarchive does not know an archive that is only the end's record.
  if (content.starts_with(endMark) && content.size() == 22)
    return;
  Archive owner(archive_read_new(), archive_free);
  archive *reader = owner.get();
  archive_read_support_format_zip_seekable(reader);
  checkIntact(archive_read_open_memory2(reader, content.data(), content.size(),
                                        blockBytes) == ARCHIVE_OK,
              "it is cut short, or has no directory");

  uint64_t budget = content.size() * maxCompression;
  archive_entry *header = nullptr;
  for (int status;
       (status = archive_read_next_header(reader, &header)) != ARCHIVE_EOF;) {
    // A name that the locale cannot spell gives a warning.
    checkRead(status == ARCHIVE_OK || status == ARCHIVE_WARN, reader);
    ZipEntry entry{
        getRawName(reader, content),
        static_cast<uint64_t>(archive_entry_size(header)),
        [&](const ZipEntry::Sink &write) { extract(reader, entry, write); }};
    if (entry.name.ends_with('/') || entry.name.starts_with("__MACOSX/"))
      continue;
    // A compiled program has no ciphers: see LinkKit.cmake.
    require(!archive_entry_is_encrypted(header), entry.name + " is encrypted");
    checkIntact(entry.size <= budget,
                entry.name + " is larger than the archive can hold");
    budget -= entry.size;
    visit(entry);
  }
}

/// libarchive marks a name as UTF-8 only if the thread's locale has that code.
static int writeHeader(archive *writer, const ZipMember &member) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (!utf8 && !std::ranges::all_of(member.name, isascii))
    throw std::runtime_error("writing the name '" + member.name +
                             "' to a zip needs the locale C.UTF-8");
  archive_entry *header = archive_entry_new();
  archive_entry_set_pathname(header, member.name.c_str());
  archive_entry_set_mode(header, AE_IFREG | 0666);
  archive_entry_set_size(header, member.header.size() + member.data.size());
  locale_t previous = uselocale(utf8);
  int status = archive_write_header(writer, header);
  uselocale(previous);
  archive_entry_free(header);
  return status;
}

void writeZip(std::span<const ZipMember> members, PendingFile &file) {
  Archive owner(archive_write_new(), archive_free);
  archive *writer = owner.get();
  auto check = [&](bool isDone) {
    errno = archive_errno(writer);
    checkCall(isDone, file.getPath());
  };
  check(archive_write_set_format_zip(writer) == ARCHIVE_OK &&
        archive_write_zip_set_compression_store(writer) == ARCHIVE_OK &&
        archive_write_set_bytes_in_last_block(writer, 1) == ARCHIVE_OK &&
        archive_write_open_fd(writer, file.getDescriptor()) == ARCHIVE_OK);
  for (const ZipMember &member : members) {
    check(writeHeader(writer, member) == ARCHIVE_OK);
    for (std::string_view part : {std::string_view(member.header), member.data})
      for (size_t done = 0; done < part.size(); done += blockBytes)
        check(archive_write_data(writer, &part[done],
                                 std::min(blockBytes, part.size() - done)) > 0);
  }
  check(archive_write_close(writer) == ARCHIVE_OK);
}

} // namespace mps
