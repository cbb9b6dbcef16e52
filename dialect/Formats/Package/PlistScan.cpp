#include "dialect/Formats/Package/PlistScan.h"

#include "dialect/Formats/Bytecode/Cursor.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Nesting.h"

using namespace llvm;

namespace mps {

/// About what libplist takes for a value, and what it may take for them all.
static constexpr uint64_t bytesPerValue = 128;
static constexpr uint64_t maxTreeBytes = uint64_t{256} << 20;

static void checkDepth(const Cursor &cursor, size_t depth) {
  if (depth > maxNesting)
    cursor.fail("values nest deeper than the limit of " + Twine(maxNesting));
}

static uint64_t readBigEndian(Cursor &cursor, uint64_t byteCount) {
  if (byteCount == 0 || byteCount > 8)
    cursor.fail("a number has " + Twine(byteCount) + " bytes");
  uint64_t number = 0;
  for (uint8_t byte : cursor.readBytes(byteCount).bytes())
    number = number << 8 | byte;
  return number;
}

namespace {

/// Visits each value as often as libplist would, until the budget is spent.
class BinaryScanner {
public:
  explicit BinaryScanner(StringRef content) : content(content) {}

  void scan() {
    constexpr size_t usedTrailerBytes = 26;
    Cursor trailer =
        seek(content.size() - std::min(content.size(), usedTrailerBytes));
    offsetBytes = trailer.readByte();
    referenceBytes = trailer.readByte();
    valueCount = seek(0).checkCount(readBigEndian(trailer, 8));
    uint64_t root = readBigEndian(trailer, 8);
    offsets = seek(readBigEndian(trailer, 8));
    scanValue(root, 0);
  }

private:
  /// The high half of a value's first byte.
  enum Kind : uint8_t { Data = 4, Utf16 = 6, Array = 10, Dictionary = 13 };

  Cursor seek(uint64_t offset) const {
    Cursor cursor(content);
    cursor.readBytes(offset);
    return cursor;
  }

  void spend(const Cursor &cursor, uint64_t byteCount) {
    treeBytes += byteCount;
    if (treeBytes > maxTreeBytes)
      cursor.fail("the values take more than the limit of " +
                  Twine(maxTreeBytes >> 20) + " MiB");
  }

  void scanValue(uint64_t index, size_t depth) {
    Cursor entry = offsets;
    entry.readBytes(entry.checkIndex(index, valueCount, "value") * offsetBytes);
    Cursor value = seek(readBigEndian(entry, offsetBytes));
    checkDepth(value, depth);
    spend(value, bytesPerValue);
    uint8_t marker = value.readByte();
    unsigned kind = marker >> 4;
    bool isContainer = kind >= Array && kind <= Dictionary;
    if (!isContainer && (kind < Data || kind > Utf16))
      return;
    uint64_t count = marker & 15;
    if (count == 15)
      count = readBigEndian(value, uint64_t{1} << (value.readByte() & 15));
    value.checkCount(count);
    if (!isContainer) {
      spend(value, kind == Utf16 ? 4 * count : count);
      return;
    }
    for (count *= kind == Dictionary ? 2 : 1; count > 0; --count)
      scanValue(readBigEndian(value, referenceBytes), depth + 1);
  }

  StringRef content;
  Cursor offsets;
  uint64_t offsetBytes = 0, referenceBytes = 0, valueCount = 0;
  uint64_t treeBytes = 0;
};

} // namespace

/// What follows the markup that `rest` starts with, less its "<".
static StringRef skipMarkup(StringRef rest) {
  if (rest.starts_with("!--"))
    return rest.drop_front(3).split("-->").second;
  if (rest.starts_with("![CDATA["))
    return rest.split("]]>").second;
  while (!(rest = rest.substr(rest.find_first_of("\">"))).empty() &&
         !rest.consume_front(">"))
    rest = rest.drop_front().split('"').second;
  return rest;
}

static void scanXML(StringRef content) {
  size_t depth = 0;
  for (StringRef rest = content; !(rest = rest.split('<').second).empty();) {
    StringRef tag = rest;
    rest = skipMarkup(rest);
    tag = tag.drop_back(rest.size());
    bool isEnd = tag.consume_front("/");
    if ((!tag.starts_with("dict") && !tag.starts_with("array")) ||
        tag.ends_with("/>"))
      continue;
    depth = isEnd ? depth - std::min<size_t>(depth, 1) : depth + 1;
    Cursor place(content);
    place.readBytes(content.size() - rest.size());
    checkDepth(place, depth);
  }
}

Error scanPlist(StringRef content) try {
  if (content.starts_with("bplist00"))
    BinaryScanner(content).scan();
  else
    scanXML(content);
  return Error::success();
} catch (const DamageError &error) {
  return makeInputError(Twine("not a valid property list: ") + error.what());
}

} // namespace mps
