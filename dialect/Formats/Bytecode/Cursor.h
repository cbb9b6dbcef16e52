// Bounded reads of bytecode, for the scan.

#ifndef MPS_DIALECT_FORMATS_BYTECODE_CURSOR_H
#define MPS_DIALECT_FORMATS_BYTECODE_CURSOR_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <stdexcept>

namespace mps {

/// Every read of the scan can fail, so it unwinds with this rather than check
/// each one. Whoever makes a Cursor catches it; it never leaves the library.
struct DamageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Reads a range of a file from front to back.
class Cursor {
public:
  struct Flagged {
    uint64_t value;
    bool flag;
  };

  Cursor() = default;
  explicit Cursor(llvm::StringRef file) : rest(file) {}

  bool empty() const { return rest.empty(); }
  size_t size() const { return rest.size(); }

  uint8_t readByte();
  llvm::StringRef readBytes(uint64_t count);
  /// Reads up to a null, and skips that.
  llvm::StringRef readTerminated();
  uint64_t readVarInt();
  int64_t readSignedVarInt();
  /// A varint whose lowest bit is a flag.
  Flagged readFlagged();
  /// The length of a list whose items take at least a byte each.
  uint64_t readCount() { return checkCount(readVarInt()); }
  /// An index into a table of `size` things called `what`.
  uint64_t readIndex(size_t size, llvm::StringRef what) {
    return checkIndex(readVarInt(), size, what);
  }
  /// Splits off the next `count` bytes.
  Cursor readRange(uint64_t count);
  /// Splits off as many bytes as the next varint says.
  Cursor readBlob() { return readRange(readVarInt()); }
  void skipPadding(uint64_t alignment);
  /// Reads a section's header. Gives its identifier and its content.
  std::pair<uint8_t, Cursor> readSection();

  uint64_t checkCount(uint64_t count) const;
  uint64_t checkIndex(uint64_t index, size_t size, llvm::StringRef what) const;
  void expectEnd(llvm::StringRef what) const;
  [[noreturn]] void fail(const llvm::Twine &message) const;

private:
  llvm::StringRef rest;
  /// Where `rest` starts in the file.
  uint64_t offset = 0;
};

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_CURSOR_H
