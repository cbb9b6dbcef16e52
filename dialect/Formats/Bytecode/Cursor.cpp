#include "dialect/Formats/Bytecode/Cursor.h"

#include "dialect/Support/Files.h"
#include "mlir/Bytecode/Encoding.h"

#include <bit>

using namespace llvm;

namespace mps {

StringRef Cursor::readBytes(uint64_t count) {
  if (count > size())
    fail("the data ends early: " + Twine(count) + " bytes are needed and " +
         Twine(size()) + " are left");
  StringRef bytes = rest.take_front(count);
  rest = rest.drop_front(count);
  offset += count;
  return bytes;
}

uint8_t Cursor::readByte() { return readBytes(1).front(); }

StringRef Cursor::readTerminated() {
  size_t length = rest.find('\0');
  if (length == StringRef::npos)
    fail("a string has no end");
  return readBytes(length + 1).drop_back();
}

uint64_t Cursor::readVarInt() {
  // The trailing zeros of the first byte count the bytes that follow.
  uint8_t first = readByte();
  int following = std::countr_zero(first);
  uint64_t high = 0;
  for (uint8_t byte : reverse(readBytes(following).bytes()))
    high = high << 8 | byte;
  return first == 0 ? high : (high << 8 | first) >> (following + 1);
}

int64_t Cursor::readSignedVarInt() {
  auto [magnitude, isNegative] = readFlagged();
  return static_cast<int64_t>(isNegative ? ~magnitude : magnitude);
}

Cursor::Flagged Cursor::readFlagged() {
  uint64_t value = readVarInt();
  return {value >> 1, (value & 1) != 0};
}

Cursor Cursor::readRange(uint64_t count) {
  Cursor range = *this;
  range.rest = readBytes(count);
  return range;
}

void Cursor::skipPadding(uint64_t alignment) {
  if (!std::has_single_bit(alignment) || alignment > fileAlignment)
    fail(Twine(alignment) + " is not a valid alignment");
  while (offset % alignment != 0)
    if (readByte() != mlir::bytecode::kAlignmentByte)
      fail("padding is expected");
}

std::pair<uint8_t, Cursor> Cursor::readSection() {
  constexpr uint8_t isAligned = 0x80;
  uint8_t header = readByte();
  uint64_t length = readVarInt();
  if (header & isAligned)
    skipPadding(readVarInt());
  return {header & ~isAligned, readRange(length)};
}

uint64_t Cursor::checkCount(uint64_t count) const {
  if (count > size())
    fail("a list of " + Twine(count) + " items cannot fit in " + Twine(size()) +
         " bytes");
  return count;
}

uint64_t Cursor::checkIndex(uint64_t index, size_t size, StringRef what) const {
  if (index >= size)
    fail(what + " " + Twine(index) + " is used, but there are only " +
         Twine(size));
  return index;
}

void Cursor::expectEnd(StringRef what) const {
  if (!empty())
    fail(what + " has " + Twine(size()) + " bytes left over");
}

void Cursor::fail(const Twine &message) const {
  throw DamageError(("at byte " + Twine(offset) + ", " + message).str());
}

} // namespace mps
