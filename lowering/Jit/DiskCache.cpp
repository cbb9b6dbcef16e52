// An entry is a checksum of its name and content, then the content.

#include "lowering/Jit/DiskCache.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "lowering/Driver/Fingerprint.h"
#include "lowering/Driver/KernelCompiler.h"
#include "runtime/Core/Archive.h"
#include "runtime/Io/FileContent.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace mps {

static constexpr uint64_t defaultMaxMegabytes = 512;
static constexpr StringLiteral entrySuffix = ".mpscache";

static std::string findBuildId(const dl_phdr_info &object) {
  for (const auto &segment : ArrayRef(object.dlpi_phdr, object.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE)
      continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): as the loader gives it.
    StringRef rest(reinterpret_cast<char *>(object.dlpi_addr + segment.p_vaddr),
                   segment.p_memsz);
    while (rest.size() >= sizeof(Elf64_Nhdr)) {
      const auto &note = *reinterpret_cast<const Elf64_Nhdr *>(rest.data());
      rest = rest.substr(sizeof(note) + alignTo(note.n_namesz, 4));
      if (note.n_type == NT_GNU_BUILD_ID)
        return toHex(rest.take_front(note.n_descsz));
      rest = rest.substr(alignTo(note.n_descsz, 4));
    }
  }
  return "";
}

static bool holds(const dl_phdr_info &object, uintptr_t address) {
  return any_of(
      ArrayRef(object.dlpi_phdr, object.dlpi_phnum), [&](const auto &segment) {
        return segment.p_type == PT_LOAD &&
               address - object.dlpi_addr - segment.p_vaddr < segment.p_memsz;
      });
}

/// The linker's hashes of this code, MLIR and LLVM. Empty if one has none.
static std::string getBuildIdentity() {
  std::vector<std::string> ids;
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *found) {
        StringRef name = sys::path::filename(object->dlpi_name);
        if (name.starts_with("libMLIR") || name.starts_with("libLLVM") ||
            holds(*object, reinterpret_cast<uintptr_t>(&findBuildId)))
          static_cast<decltype(ids) *>(found)->push_back(findBuildId(*object));
        return 0;
      },
      &ids);
  sort(ids);
  return is_contained(ids, "") ? "" : join(ids, " ");
}

static std::string findFolder() {
  if (std::string given = sys::Process::GetEnv("MPS_CACHE_DIR").value_or("");
      !given.empty())
    return given;
  SmallString<128> folder(sys::Process::GetEnv("XDG_CACHE_HOME").value_or(""));
  if (!sys::path::is_absolute(folder)) {
    if (!sys::path::home_directory(folder) || folder.empty())
      return "";
    sys::path::append(folder, ".cache");
  }
  sys::path::append(folder, "mps-cpu", "compiled");
  return folder.str().str();
}

std::optional<DiskCache> DiskCache::open() {
  uint64_t megabytes = defaultMaxMegabytes;
  if (std::optional<std::string> given = sys::Process::GetEnv("MPS_CACHE_MB"))
    to_integer(*given, megabytes, 10);
  DiskCache cache;
  cache.folder = findFolder();
  cache.buildIdentity = getBuildIdentity();
  cache.maxBytes = SaturatingMultiply(megabytes, uint64_t{1} << 20);
  if (verifiesPasses() || megabytes == 0 || cache.folder.empty() ||
      cache.buildIdentity.empty())
    return std::nullopt;
  return cache;
}

std::string DiskCache::getEntryName(StringRef key) const {
  return getFingerprint(serialize(buildIdentity, key.str())) +
         entrySuffix.str();
}

static std::string getChecksum(const std::string &name, StringRef content) {
  return getFingerprint(name + getFingerprint(content));
}

std::optional<CompiledForm> DiskCache::load(StringRef key) const {
  std::string name = getEntryName(key);
  int file =
      ::open((folder + "/" + name).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return std::nullopt;
  scope_exit closeFile([&] { close(file); });
  // An entry is code that will run, so one that others could write is ignored.
  struct stat status{};
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) ||
      static_cast<uint64_t>(status.st_size) > maxBytes)
    return std::nullopt;
  auto buffer = MemoryBuffer::getOpenFile(file, name, status.st_size,
                                          /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true);
  if (!buffer)
    return std::nullopt;
  auto [checksum, content] = (*buffer)->getBuffer().split('\n');
  if (checksum != getChecksum(name, content))
    return std::nullopt;
  // The entries that were used longest ago go first.
  futimens(file, nullptr);
  return deserialize<CompiledForm>(content);
}

void DiskCache::store(StringRef key, const CompiledForm &form) {
  // The key and the code may stem from different weights.
  if (errorToBool(catchIntoError(FileWatch::checkCurrent)))
    return;
  std::string name = getEntryName(key);
  std::string content = serialize(form);
  content = getChecksum(name, content) + "\n" + content;
  if (content.size() > maxBytes ||
      sys::fs::create_directories(folder, true, sys::fs::owner_all))
    return;
  // The checksum makes it needless to wait for the disk.
  std::string temporary = folder + "/XXXXXX" + entrySuffix.str();
  int file = mkostemps(temporary.data(), entrySuffix.size(), O_CLOEXEC);
  if (file < 0)
    return;
  bool isWhole =
      write(file, content.data(), content.size()) == std::ssize(content);
  if (close(file) != 0 || !isWhole ||
      sys::fs::rename(temporary, folder + "/" + name))
    unlink(temporary.c_str());

  if (content.size() > roomBytes)
    trim();
  else
    roomBytes -= content.size();
}

void DiskCache::trim() {
  std::vector<std::tuple<sys::TimePoint<>, uint64_t, std::string>> entries;
  uint64_t totalBytes = 0;
  std::error_code code;
  for (sys::fs::directory_iterator entry(folder, code), end;
       entry != end && !code; entry.increment(code)) {
    ErrorOr<sys::fs::basic_file_status> status = entry->status();
    if (!status || !StringRef(entry->path()).ends_with(entrySuffix))
      continue;
    entries.emplace_back(status->getLastModificationTime(), status->getSize(),
                         entry->path());
    totalBytes += status->getSize();
  }
  sort(entries);
  for (const auto &[time, byteCount, path] : entries) {
    if (totalBytes <= maxBytes)
      break;
    unlink(path.c_str());
    totalBytes -= byteCount;
  }
  // Other processes write too.
  roomBytes = (maxBytes - totalBytes) / 16;
}

} // namespace mps
