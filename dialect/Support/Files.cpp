#include "dialect/Support/Files.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/OutputFile.h"
#include "runtime/Io/FileContent.h"
#include "runtime/Io/GitLfs.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mps {

static_assert(FileContent::alignment % fileAlignment == 0);

namespace {

class FileBuffer final : public MemoryBuffer {
public:
  explicit FileBuffer(const std::string &path) : path(path), content(path) {
    std::string_view bytes = content.getBytes();
    refuseLfsPointer(path, bytes);
    init(bytes.begin(), bytes.end(), /*RequiresNullTerminator=*/false);
  }

  StringRef getBufferIdentifier() const override { return path; }
  BufferKind getBufferKind() const override {
    return content.isMapped() ? MemoryBuffer_MMap : MemoryBuffer_Malloc;
  }

private:
  std::string path;
  FileContent content;
};

} // namespace

Expected<std::unique_ptr<MemoryBuffer>> readFile(const Twine &path) {
  protectInput(path.str());
  std::unique_ptr<MemoryBuffer> buffer;
  if (Error error = catchIntoError(
          [&] { buffer = std::make_unique<FileBuffer>(path.str()); }))
    return error;
  return buffer;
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
