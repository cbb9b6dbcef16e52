#include "dialect/Support/OutputFile.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "runtime/Io/PendingFile.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>
#include <set>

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

Error checkReplaceable(StringRef path) {
  if (Error error = catchIntoError([&] { Destination::find(path.str()); }))
    return error;
  return checkNotInput(path);
}

Expected<std::unique_ptr<OutputFile>> OutputFile::create(StringRef path,
                                                         bool isExecutable) {
  if (Error error = checkReplaceable(path))
    return error;
  std::unique_ptr<PendingFile> file;
  if (Error error = catchIntoError([&] {
        file = std::make_unique<PendingFile>(path.str(), isExecutable);
      }))
    return error;
  return std::unique_ptr<OutputFile>(new OutputFile(path, std::move(file)));
}

OutputFile::OutputFile(StringRef path, std::unique_ptr<PendingFile> pending)
    : path(path), file(std::move(pending)),
      stream(file->getDescriptor(), /*shouldClose=*/false) {}

OutputFile::~OutputFile() {
  stream.flush();
  stream.clear_error();
}

Error OutputFile::sync() {
  stream.flush();
  if (stream.has_error())
    return prefixError(path, errorCodeToError(stream.error()));
  return catchIntoError([&] {
    if (syncedBytes != stream.tell())
      file->sync();
    syncedBytes = stream.tell();
  });
}

Error OutputFile::commit() {
  if (Error error = sync())
    return error;
  return catchIntoError([&] { file->commit(); });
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

Error checkAllReplaceable(ArrayRef<std::string> paths) {
  std::set<std::filesystem::path> written;
  for (const std::string &path : paths) {
    if (path.empty())
      continue;
    if (Error error = checkReplaceable(path))
      return error;
    // A link may lead to a file that does not exist yet.
    Destination destination = Destination::find(path);
    if (!written
             .insert(weakly_canonical(std::filesystem::absolute(
                 destination.isStream() ? path : destination.path)))
             .second)
      return makeInputError(path + ": two outputs would overwrite each other");
  }
  return Error::success();
}

} // namespace mps
