#include "dialect/Support/Files.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/OutputFile.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mps {

static Error makeFileError(const Twine &path, std::error_code code) {
  return makeInputError(path + ": " + code.message());
}

Expected<std::unique_ptr<MemoryBuffer>> readFile(const Twine &path) {
  protectInput(path.str());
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

std::string decodeText(StringRef content) {
  std::string converted;
  if (ArrayRef bytes(content.data(), content.size());
      hasUTF16ByteOrderMark(bytes) && content.size() % 2 == 0 &&
      convertUTF16ToUTF8String(bytes, converted))
    return converted;
  content.consume_front("\xEF\xBB\xBF");
  return content.str();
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

} // namespace mps
