#include "runtime/Io/PendingFile.h"

#include "runtime/Io/FileContent.h"

#include <charconv>
#include <fcntl.h>
#include <filesystem>
#include <linux/magic.h>
#include <random>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>

namespace fs = std::filesystem;

namespace mps {

[[noreturn]] static void refuse(const std::string &path,
                                const std::string &fault) {
  throw std::invalid_argument(path + ": " + fault);
}

static fs::path getFolder(const fs::path &path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// A link there stands for an open file, whatever its text says.
static bool liesInProc(const fs::path &link) {
  struct statfs system{};
  return statfs(getFolder(link).c_str(), &system) == 0 &&
         system.f_type == PROC_SUPER_MAGIC;
}

static int findStream(const std::string &path, const fs::path &link) {
  std::string name = link.filename();
  int number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  std::error_code ignored;
  // Only a descriptor that was inherited lacks FD_CLOEXEC.
  if (!fs::equivalent(getFolder(link), "/proc/self/fd", ignored) ||
      fcntl(number, F_GETFD) != 0 ||
      (fcntl(number, F_GETFL) & O_ACCMODE) == O_RDONLY)
    refuse(path, "not a stream that this process was given to write to");
  return number;
}

bool isReadOnly(const std::string &path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 &&
         ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 ||
          (access(path.c_str(), W_OK) != 0 && errno != ETXTBSY));
}

Destination Destination::find(const std::string &path) {
  // This fails for a cycle of links, and for one that Linux would not follow.
  struct stat status{};
  bool exists = stat(path.c_str(), &status) == 0;
  checkCall(exists || errno == ENOENT || errno == ENOTDIR, path);

  fs::path target = path;
  std::error_code ignored;
  while (fs::is_symlink(target, ignored)) {
    if (liesInProc(target))
      return {.stream = findStream(path, target)};
    target = target.parent_path() / fs::read_symlink(target, ignored);
  }
  if (exists && !S_ISREG(status.st_mode))
    refuse(path, "not a regular file");
  if (isReadOnly(target))
    refuse(path, "the file is read-only");
  std::string folder = getFolder(target);
  if (!fs::is_directory(folder, ignored))
    refuse(path, "there is no folder '" + folder + "'");
  std::string subject = path + ": cannot write to the folder '" + folder + "'";
  checkCall(access(folder.c_str(), W_OK) == 0, subject);
  return {target};
}

/// Not from the process ID, which repeats from one container to the next, nor
/// from the file's name, which may be as long as a name can be.
std::string makeTemporaryName(const std::string &path) {
  std::random_device random;
  return getFolder(path) /
         ("mps-cpu.tmp" + std::to_string(uint64_t{random()} << 32 | random()));
}

/// A file without a name leaves nothing behind when the process is killed.
static Descriptor openUnnamed(const std::string &path, mode_t mode) {
  if (access("/proc/self/fd", F_OK) != 0)
    return Descriptor();
  return Descriptor(
      open(getFolder(path).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
}

PendingFile::PendingFile(std::string given, bool isExecutable)
    : path(std::move(given)), destination(Destination::find(path)) {
  mode_t mode = isExecutable ? 0777 : 0666;
  if (destination.isStream()) {
    file = Descriptor(memfd_create("output", MFD_CLOEXEC));
  } else if (file = openUnnamed(destination.path, mode); !file) {
    temporary = makeTemporaryName(destination.path);
    file = Descriptor(
        open(temporary.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
  }
  checkCall(static_cast<bool>(file), path);
  // A private file stays private. Whoever may read a program may run it.
  if (struct stat old{}; stat(destination.path.c_str(), &old) == 0)
    fchmod(file.get(), (old.st_mode | (old.st_mode & 0444) >> 2) & mode);
}

PendingFile::~PendingFile() {
  if (!temporary.empty())
    unlink(temporary.c_str());
}

void PendingFile::write(std::string_view bytes) {
  checkCall(writeWhole(file.get(), bytes), path);
}

void PendingFile::sync() { checkCall(fsync(file.get()) == 0, path); }

void PendingFile::copyToStream() const {
  std::string chunk(size_t{1} << 16, 0);
  for (off_t done = 0;;) {
    ssize_t count = pread(file.get(), chunk.data(), chunk.size(), done);
    if (count == 0)
      return;
    checkCall(count > 0 && writeWhole(destination.stream,
                                      std::string_view(chunk).substr(0, count)),
              path);
    done += count;
  }
}

void PendingFile::commit() {
  FileWatch::checkCurrent();
  if (destination.isStream()) {
    copyToStream();
    return;
  }
  // Linking cannot replace a file, so a name of its own comes first.
  if (temporary.empty()) {
    temporary = makeTemporaryName(destination.path);
    checkCall(linkat(AT_FDCWD, file.getLink().c_str(), AT_FDCWD,
                     temporary.c_str(), AT_SYMLINK_FOLLOW) == 0,
              path);
  }
  checkCall(std::rename(temporary.c_str(), destination.path.c_str()) == 0,
            path);
  temporary.clear();
}

} // namespace mps
