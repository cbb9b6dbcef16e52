#include "runtime/Io/FileStamp.h"

#include <chrono>
#include <filesystem>
#include <thread>

namespace mps {

using std::chrono::nanoseconds;

/// Linux's clock for files ticks at least a hundred times a second.
static constexpr std::chrono::milliseconds longestTick(11);

static nanoseconds toDuration(timespec time) {
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

static bool isSame(timespec a, timespec b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

FileStamp::FileStamp(const Descriptor &file) {
  fstat(file.get(), &status);
  std::error_code ignored;
  name = std::filesystem::read_symlink(file.getLink(), ignored);
}

void FileStamp::waitForNextTick() const {
  nanoseconds age = std::chrono::system_clock::now().time_since_epoch() -
                    toDuration(status.st_ctim);
  if (age >= nanoseconds::zero() && age < longestTick)
    std::this_thread::sleep_for(longestTick - age);
}

bool FileStamp::hasSameContentTime(const FileStamp &later) const {
  return later.status.st_ino == status.st_ino &&
         later.status.st_size == status.st_size &&
         isSame(later.status.st_mtim, status.st_mtim);
}

bool FileStamp::hasSameLabels(const FileStamp &later) const {
  return later.name == name && later.status.st_nlink == status.st_nlink &&
         later.status.st_mode == status.st_mode &&
         later.status.st_uid == status.st_uid &&
         later.status.st_gid == status.st_gid;
}

bool FileStamp::isCurrent(const Descriptor &file) {
  if (struct stat now{};
      fstat(file.get(), &now) == 0 && isSame(now.st_ctim, status.st_ctim) &&
      isSame(now.st_mtim, status.st_mtim) && now.st_size == status.st_size)
    return true;
  // A rename that is under way sets the time before the name.
  FileStamp(file).waitForNextTick();
  // A writer can put the time of modification back, as `cp -p` does, but not
  // that of the last change. So that one needs another explanation.
  FileStamp later(file);
  if (!hasSameContentTime(later) || hasSameLabels(later))
    return false;
  *this = later;
  return true;
}

} // namespace mps
