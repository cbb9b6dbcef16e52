#include "dialect/Formats/Bytecode/Container.h"

#include "mlir/Bytecode/Encoding.h"
#include "mlir/IR/AsmState.h"

using namespace mlir;
using namespace mlir::bytecode;

namespace mps {

static constexpr size_t maxOpNameLength = 1024;

static StringRef readName(Cursor &cursor, ArrayRef<StringRef> table) {
  return table[cursor.readIndex(table.size(), "name")];
}

/// A string's index, with a flag from format version `since` on.
static std::pair<StringRef, bool>
readFlaggedString(Cursor &cursor, const Container &container, uint64_t since) {
  auto [index, flag] = container.formatVersion >= since
                           ? cursor.readFlagged()
                           : Cursor::Flagged{cursor.readVarInt(), false};
  cursor.checkIndex(index, container.strings.size(), "string");
  return {container.strings[index], flag};
}

static void readStrings(Cursor cursor, Container &container) {
  std::vector<uint64_t> sizes(cursor.readCount());
  for (uint64_t &size : llvm::reverse(sizes))
    size = cursor.readVarInt();
  for (uint64_t size : sizes) {
    if (size == 0)
      cursor.fail("a string has no end");
    container.strings.push_back(cursor.readBytes(size).drop_back());
  }
  cursor.expectEnd("the string section");
}

static void readDialects(Cursor cursor, Container &container) {
  for (uint64_t left = cursor.readCount(); left > 0; --left) {
    auto [name, hasVersion] =
        readFlaggedString(cursor, container, kDialectVersioning);
    if (name.empty() || name.size() > maxOpNameLength || name.contains('.'))
      cursor.fail("a dialect has no valid name");
    container.dialects.push_back(name);
    if (!hasVersion)
      continue;
    auto [id, version] = cursor.readSection();
    if (id != Section::kDialectVersions)
      cursor.fail("a dialect version is expected");
    if (name == "mps")
      container.dialectVersion = {version.readVarInt(), version.readVarInt(),
                                  version.readVarInt()};
  }

  if (container.formatVersion >= kElideUnknownBlockArgLocation)
    cursor.readCount();
  while (!cursor.empty()) {
    StringRef dialect = readName(cursor, container.dialects);
    for (uint64_t left = cursor.readCount(); left > 0; --left) {
      auto [name, wasRegistered] =
          readFlaggedString(cursor, container, kNativePropertiesEncoding);
      if (name.size() > maxOpNameLength)
        cursor.fail("an op's name is longer than the limit of " +
                    Twine(maxOpNameLength));
      container.opNames.push_back(
          {(dialect + "." + name).str(), wasRegistered});
    }
  }
}

static void readEntries(Cursor offsets, Cursor data, Container &container) {
  uint64_t attributeCount = offsets.readCount();
  uint64_t typeCount = offsets.readCount();
  auto readTable = [&](std::vector<Container::Entry> &table, uint64_t count) {
    while (table.size() < count) {
      StringRef dialect = readName(offsets, container.dialects);
      uint64_t groupSize = offsets.readVarInt();
      if (groupSize > count - table.size())
        offsets.fail("a group has more attributes or types than are left");
      for (; groupSize > 0; --groupSize) {
        auto [size, isEncoded] = offsets.readFlagged();
        table.push_back({dialect, isEncoded, data.readRange(size)});
      }
    }
  };
  readTable(container.attributes, attributeCount);
  readTable(container.types, typeCount);
  offsets.expectEnd("the attribute and type table");
}

static void checkResource(Cursor data, uint8_t kind) {
  if (kind > llvm::to_underlying(AsmResourceEntryKind::String))
    data.fail("a resource is of the unknown kind " + Twine(unsigned{kind}));
  // An empty resource only declares its key.
  if (data.empty() || kind != llvm::to_underlying(AsmResourceEntryKind::Blob))
    return;
  uint64_t alignment = data.readVarInt();
  uint64_t size = data.readVarInt();
  data.skipPadding(alignment);
  data.readBytes(size);
  data.expectEnd("a resource");
}

static void readResources(Cursor offsets, Cursor data, Container &container) {
  auto readGroup = [&] {
    uint64_t count = offsets.readCount();
    for (uint64_t i = 0; i < count; ++i) {
      readName(offsets, container.strings);
      Cursor resource = data.readRange(offsets.readVarInt());
      checkResource(resource, offsets.readByte());
    }
    return count;
  };
  // The groups that belong to no dialect come first.
  for (uint64_t left = offsets.readCount(); left > 0; --left) {
    readName(offsets, container.strings);
    readGroup();
  }
  while (!offsets.empty()) {
    StringRef owner = readName(offsets, container.dialects);
    container.resourceOwners.insert(container.resourceOwners.end(), readGroup(),
                                    owner);
  }
}

static void readPropertyRecords(Cursor cursor, Container &container) {
  for (uint64_t left = cursor.readCount(); left > 0; --left)
    container.propertyRecords.push_back(cursor.readBlob());
  cursor.expectEnd("the property section");
}

Container Container::read(StringRef file) {
  Container container;
  Cursor cursor(file);
  if (cursor.readBytes(4) != "ML\xEFR")
    cursor.fail("the signature of MLIR bytecode is missing");
  container.formatVersion = cursor.readVarInt();
  container.producer = cursor.readTerminated();
  if (container.formatVersion > kVersion)
    return container;

  std::array<std::optional<Cursor>, Section::kNumSections> sections;
  while (!cursor.empty()) {
    auto [id, content] = cursor.readSection();
    if (id >= sections.size() || sections[id])
      content.fail("section " + Twine(unsigned{id}) +
                   " is unknown or repeated");
    sections[id] = content;
  }
  auto getSection = [&](Section::ID id) {
    const std::optional<Cursor> &section = sections[id];
    if (!section)
      cursor.fail("the file ends without section " + Twine(unsigned{id}));
    return *section;
  };

  readStrings(getSection(Section::kString), container);
  readDialects(getSection(Section::kDialect), container);
  readEntries(getSection(Section::kAttrTypeOffset),
              getSection(Section::kAttrType), container);
  if (sections[Section::kResourceOffset] || sections[Section::kResource])
    readResources(getSection(Section::kResourceOffset),
                  getSection(Section::kResource), container);
  if (container.formatVersion >= kNativePropertiesEncoding)
    readPropertyRecords(getSection(Section::kProperties), container);
  container.operations = getSection(Section::kIR);
  return container;
}

bool Container::isGeneric() const {
  auto isDialectOp = [](const OpName &op) {
    return op.wasRegistered && op.name.starts_with("mps.");
  };
  auto isDialectEntry = [](const Entry &entry) {
    return entry.isEncoded && entry.dialect == "mps";
  };
  return !dialectVersion && llvm::none_of(opNames, isDialectOp) &&
         llvm::none_of(attributes, isDialectEntry) &&
         !llvm::is_contained(resourceOwners, "mps");
}

} // namespace mps
