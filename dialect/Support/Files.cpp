#include "dialect/Support/Files.h"

#include "dialect/Support/Errors.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace mps {

static Error makeFileError(const Twine &path, std::error_code code) {
  return makeInputError(path + ": " + code.message());
}

Expected<std::unique_ptr<MemoryBuffer>> readFile(const Twine &path) {
  sys::fs::file_status status;
  if (std::error_code code = sys::fs::status(path, status))
    return makeFileError(path, code);
  // A pipe or a device could block or never end.
  if (!sys::fs::is_regular_file(status))
    return makeInputError(path + ": not a regular file");
  auto buffer = MemoryBuffer::getFile(
      path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
      /*IsVolatile=*/false, Align(fileAlignment));
  if (!buffer)
    return makeFileError(path, buffer.getError());
  if ((*buffer)->getBuffer().starts_with("version https://git-lfs"))
    return makeInputError(path + ": this is a Git LFS pointer, not the file "
                                 "itself; fetch it with 'git lfs pull'");
  return std::move(*buffer);
}

Expected<std::string> resolveInside(StringRef folder, StringRef name) {
  if (name.empty() || name.contains('\0') || sys::path::is_absolute(name) ||
      is_contained(split(name, '/'), ".."))
    return makeInputError(folder + ": the path '" + name +
                          "' leads outside the package");
  SmallString<256> path = folder;
  sys::path::append(path, name);
  return path.str().str();
}

Error checkReplaceable(StringRef path) {
  if (sys::fs::exists(path) && !sys::fs::is_regular_file(path))
    return makeInputError(path + ": not a regular file");
  StringRef folder = sys::path::parent_path(path);
  if (!folder.empty() && !sys::fs::is_directory(folder))
    return makeInputError(path + ": there is no folder '" + folder + "'");
  return Error::success();
}

static Error writeAndSync(int descriptor,
                          function_ref<Error(raw_ostream &)> write) {
  raw_fd_ostream stream(descriptor, /*shouldClose=*/false);
  Error error = write(stream);
  stream.flush();
  std::error_code code = stream.error();
  stream.clear_error();
  if (!code && fsync(descriptor) != 0)
    code = errnoAsErrorCode();
  return joinErrors(std::move(error), errorCodeToError(code));
}

Error writeAtomically(StringRef path,
                      function_ref<Error(raw_ostream &)> write) {
  if (Error error = checkReplaceable(path))
    return error;
  // TempFile would replace a % anywhere in the path, the folder included.
  std::string temporary = (path + ".tmp" + Twine(getpid())).str();
  int descriptor = -1;
  if (std::error_code code = sys::fs::openFileForWrite(temporary, descriptor,
                                                       sys::fs::CD_CreateNew))
    return makeFileError(path, code);
  Error error = writeAndSync(descriptor, write);
  close(descriptor);
  if (!error)
    error = errorCodeToError(sys::fs::rename(temporary, path));
  if (error)
    unlink(temporary.c_str());
  return prefixError(path, std::move(error));
}

Error prefixError(const Twine &subject, Error error) {
  if (!error)
    return error;
  bool isUnsupported = error.isA<UnsupportedError>();
  std::string message = toString(std::move(error));
  if (std::string prefix = subject.str() + ":"; !message.starts_with(prefix))
    message = prefix + " " + message;
  return isUnsupported ? makeUnsupportedError(message)
                       : makeInputError(message);
}

bool isWithin(StringRef path, StringRef outer) {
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

} // namespace mps
