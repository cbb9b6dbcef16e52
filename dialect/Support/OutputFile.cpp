#include "dialect/Support/OutputFile.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <random>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace mps {

static std::mutex inputsMutex;
/// Absent in a library, whose process may read without end and writes nothing.
static std::optional<StringSet<>> inputs;

void startProtectingInputs() {
  std::scoped_lock lock(inputsMutex);
  inputs.emplace();
}

void protectInput(StringRef path) {
  std::scoped_lock lock(inputsMutex);
  if (inputs && !path.empty())
    inputs->insert(path);
}

/// True if `path` is `outer` or lies in it, before or after following links.
static bool isWithin(StringRef path, StringRef outer) {
  SmallString<256> absolute = path;
  SmallString<256> resolved;
  std::ignore = sys::fs::make_absolute(absolute);
  sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  std::ignore = sys::fs::real_path(path, resolved);
  for (StringRef start : {absolute.str(), resolved.str()})
    for (StringRef part = start; !part.empty();
         part = sys::path::parent_path(part))
      if (sys::fs::equivalent(part, outer))
        return true;
  return false;
}

Error checkNotInput(StringRef path) {
  std::scoped_lock lock(inputsMutex);
  if (inputs && sys::fs::exists(path) &&
      any_of(inputs->keys(),
             [&](StringRef input) { return isWithin(input, path); }))
    return makeInputError(path + ": this would overwrite a file that is read");
  return Error::success();
}

static std::string getFolder(StringRef path) {
  StringRef folder = sys::path::parent_path(path);
  return folder.empty() ? "." : folder.str();
}

Error checkReplaceable(StringRef path) {
  if (sys::fs::exists(path) && !sys::fs::is_regular_file(path))
    return makeInputError(path + ": not a regular file");
  if (Error error = checkNotInput(path))
    return error;
  std::string folder = getFolder(path);
  if (!sys::fs::is_directory(folder))
    return makeInputError(path + ": there is no folder '" + folder + "'");
  if (std::error_code code =
          sys::fs::access(folder, sys::fs::AccessMode::Write))
    return makeInputError(path + ": cannot write to the folder '" + folder +
                          "': " + code.message());
  return Error::success();
}

/// Not from the process ID, which repeats from one container to the next, nor
/// from the file's name, which may be as long as a name can be.
std::string makeTemporaryName(StringRef path) {
  std::random_device random;
  return getFolder(path) + "/mps-cpu.tmp" +
         utohexstr(uint64_t{random()} << 32 | random());
}

static std::string getDescriptorPath(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// A file without a name leaves nothing behind when the process is killed.
static int openUnnamed(StringRef path, mode_t mode) {
  if (!sys::fs::exists("/proc/self/fd"))
    return -1;
  return open(getFolder(path).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
}

Expected<std::unique_ptr<OutputFile>> OutputFile::create(StringRef path,
                                                         bool isExecutable) {
  if (Error error = checkReplaceable(path))
    return error;
  mode_t mode = isExecutable ? 0777 : 0666;
  std::string temporary;
  int descriptor = openUnnamed(path, mode);
  if (descriptor < 0) {
    temporary = makeTemporaryName(path);
    descriptor =
        open(temporary.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
  }
  if (descriptor < 0)
    return prefixError(path, errorCodeToError(errnoAsErrorCode()));
  // A private file stays private.
  if (struct stat old{}; !isExecutable && stat(path.str().c_str(), &old) == 0)
    fchmod(descriptor, old.st_mode & mode);
  return std::unique_ptr<OutputFile>(
      new OutputFile(path, std::move(temporary), descriptor));
}

OutputFile::OutputFile(StringRef path, std::string temporary, int descriptor)
    : path(path), temporary(std::move(temporary)), descriptor(descriptor),
      stream(descriptor, /*shouldClose=*/false) {}

OutputFile::~OutputFile() {
  stream.flush();
  stream.clear_error();
  close(descriptor);
  if (!temporary.empty())
    unlink(temporary.c_str());
}

Error OutputFile::sync() {
  stream.flush();
  std::error_code code = stream.error();
  if (!code && syncedBytes != stream.tell() && fsync(descriptor) != 0)
    code = errnoAsErrorCode();
  if (!code)
    syncedBytes = stream.tell();
  return prefixError(path, errorCodeToError(code));
}

Error OutputFile::commit() {
  if (Error error = sync())
    return error;
  // Linking cannot replace a file, so a name of its own comes first.
  if (temporary.empty()) {
    temporary = makeTemporaryName(path);
    if (linkat(AT_FDCWD, getDescriptorPath(descriptor).c_str(), AT_FDCWD,
               temporary.c_str(), AT_SYMLINK_FOLLOW) != 0)
      return prefixError(path, errorCodeToError(errnoAsErrorCode()));
  }
  if (std::error_code code = sys::fs::rename(temporary, path))
    return prefixError(path, errorCodeToError(code));
  temporary.clear();
  return Error::success();
}

Error writeAtomically(StringRef path,
                      function_ref<Error(raw_ostream &)> write) {
  Expected<std::unique_ptr<OutputFile>> file = OutputFile::create(path);
  if (!file)
    return file.takeError();
  if (Error error = write((*file)->os()))
    return prefixError(path, std::move(error));
  return (*file)->commit();
}

} // namespace mps
