#include "runtime/Io/FileContent.h"

#include "kernels/Base/Allocation.h"
#include "runtime/Io/BusErrorGuard.h"
#include "runtime/Io/FileStamp.h"

#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <mutex>
#include <optional>
#include <sys/mman.h>
#include <sys/resource.h>

namespace mps {

/// A watch copies files up to this sum, and then only the very small ones.
static constexpr size_t maxCopiedBytes = size_t{16} << 20;
static constexpr size_t minMappedBytes = size_t{64} << 10;

static thread_local FileWatch *currentWatch = nullptr;

[[noreturn]] static void refuseChanged(const std::string &path) {
  throw std::invalid_argument(
      path + ": the file was written to while in use; load it again");
}

/// It remembers a change after the mapping has gone.
class WatchedMapping {
public:
  WatchedMapping(std::string path, Descriptor file, FileStamp stamp,
                 std::string_view bytes)
      : path(std::move(path)), file(std::move(file)), stamp(std::move(stamp)),
        bytes(bytes), guard(bytes) {}

  void check() {
    std::scoped_lock lock(mutex);
    look();
    if (hasChanged)
      refuseChanged(path);
  }

  void unmap() {
    std::scoped_lock lock(mutex);
    look();
    guard.reset();
    munmap(const_cast<char *>(bytes.data()), bytes.size());
    file = Descriptor();
  }

private:
  void look() {
    if (file && !hasChanged)
      hasChanged = guard->hasFaulted() || !stamp.isCurrent(file);
  }

  std::mutex mutex;
  std::string path;
  Descriptor file;
  FileStamp stamp;
  std::string_view bytes;
  std::optional<BusErrorGuard> guard;
  bool hasChanged = false;
};

FileWatch::Scope::Scope(FileWatch &watch)
    : previous(std::exchange(currentWatch, &watch)) {}

FileWatch::Scope::~Scope() { currentWatch = previous; }

void FileWatch::check() const {
  for (const std::shared_ptr<WatchedMapping> &mapping : mappings)
    mapping->check();
}

void FileWatch::checkCurrent() {
  if (currentWatch)
    currentWatch->check();
}

/// A watched file stays open, and a model may have a file for each weight.
static bool leavesDescriptorsToSpare(const Descriptor &file) {
  rlimit limit{};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
         static_cast<rlim_t>(file.get()) < limit.rlim_cur / 2;
}

/// Such a writer may have a mapping, through which it changes the bytes and not
/// the times. Linux refuses a lease for reading while there is one.
static bool isOpenForWriting(const Descriptor &file) {
  // A writer who comes during the lease raises this signal, which is ignored.
  fcntl(file.get(), F_SETSIG, SIGURG);
  if (fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0)
    return errno == EAGAIN;
  fcntl(file.get(), F_SETLEASE, F_UNLCK);
  return false;
}

static Descriptor openRegularFile(const std::string &path) {
  struct stat status{};
  checkCall(stat(path.c_str(), &status) == 0, path);
  // A pipe or a device could block or never end.
  if (!S_ISREG(status.st_mode))
    throw std::invalid_argument(path + ": not a regular file");
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  checkCall(static_cast<bool>(file), path);
  return file;
}

FileContent::FileContent(const std::string &path) : copy(nullptr, std::free) {
  Descriptor file = openRegularFile(path);
  FileStamp stamp(file);
  auto size = static_cast<size_t>(stamp.getStatus().st_size);

  if (currentWatch && size >= minMappedBytes &&
      currentWatch->copiedBytes + size > maxCopiedBytes &&
      leavesDescriptorsToSpare(file) && !isOpenForWriting(file)) {
    stamp.waitForNextTick();
    void *start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
    checkCall(start != MAP_FAILED, path);
    bytes = {static_cast<char *>(start), size};
    mapping = currentWatch->mappings.emplace_back(
        std::make_shared<WatchedMapping>(path, std::move(file), stamp, bytes));
    return;
  }

  checkMemory(size);
  void *start = nullptr;
  if (posix_memalign(&start, alignment, std::max<size_t>(size, 1)) != 0)
    throw std::bad_alloc();
  copy.reset(static_cast<char *>(start));
  bytes = {copy.get(), size};
  for (size_t done = 0; done < size;) {
    ssize_t count = read(file.get(), copy.get() + done, size - done);
    checkCall(count >= 0 || errno == EINTR, path);
    if (count == 0)
      refuseChanged(path);
    done += std::max<ssize_t>(count, 0);
  }
  if (!stamp.isCurrent(file))
    refuseChanged(path);
  if (currentWatch)
    currentWatch->copiedBytes += size;
}

FileContent::~FileContent() {
  if (mapping)
    mapping->unmap();
}

} // namespace mps
