#include "dialect/Formats/Bytecode/EntryScanner.h"

#include "dialect/Formats/Bytecode/BuiltinCodes.h"
#include "dialect/Formats/Bytecode/DialectEncoding.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps {

using namespace builtin_attribute;

SmallVector<Attribute> EntryScanner::readAttributes(Cursor &cursor) {
  SmallVector<Attribute> list(cursor.readCount());
  for (Attribute &attribute : list)
    attribute = readAttribute(cursor);
  return list;
}

Attribute EntryScanner::decodeDictionary(Cursor &cursor) {
  NamedAttrList entries;
  for (uint64_t left = cursor.readCount(); left > 0; --left) {
    auto name = dyn_cast<StringAttr>(readAttribute(cursor));
    if (!name || name.empty())
      cursor.fail("a dictionary has a key that is not a name");
    entries.append(name, readAttribute(cursor));
  }
  if (entries.findDuplicate())
    cursor.fail("a dictionary has a key twice");
  return entries.getDictionary(context);
}

Attribute EntryScanner::decodeNumber(Cursor &cursor, bool isFloat) {
  Type type = readType(cursor);
  if (isa<OpaqueType>(type)) {
    cursor.readBytes(cursor.size());
    return nullptr;
  }
  unsigned width = type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 64;
  if (width > 64 || !(isFloat ? type.isFloat() : type.isIntOrIndex()))
    cursor.fail(llvm::formatv("a number has the type {0}", type));
  uint64_t bits = width <= 8 ? cursor.readByte() : cursor.readSignedVarInt();
  if (!llvm::isUIntN(width, bits))
    cursor.fail(llvm::formatv("a number does not fit its type {0}", type));
  return isFloat ? nullptr : IntegerAttr::get(type, APInt(width, bits));
}

Attribute EntryScanner::decodeDenseArray(Cursor &cursor) {
  Type element = readType(cursor);
  uint64_t count = cursor.readCount();
  StringRef data = cursor.readBytes(cursor.readVarInt());
  unsigned width = element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0;
  if (width == 0 || (width != 1 && width % 8 != 0) ||
      data.size() != count * llvm::divideCeil(width, 8))
    cursor.fail("an array's data does not fit its type");
  return DenseArrayAttr::get(context, element, static_cast<int64_t>(count),
                             ArrayRef(data.data(), data.size()));
}

void EntryScanner::scanDenseElements(Cursor &cursor) {
  Type type = readType(cursor);
  StringRef data = cursor.readBytes(cursor.readVarInt());
  survey.noteInlineConstant(data.size());
  if (isa<OpaqueType>(getElementTypeOrSelf(type)))
    return;
  bool isSplat = false;
  if (!getStorageBytes(type) ||
      !DenseElementsAttr::isValidRawBuffer(
          cast<ShapedType>(type), ArrayRef(data.data(), data.size()), isSplat))
    cursor.fail(llvm::formatv("a constant of {0} bytes does not fit {1}",
                              data.size(), type));
}

void EntryScanner::scanWeight(Cursor &cursor, StringRef owner) {
  survey.noteWeight(readType(cursor));
  ArrayRef<StringRef> owners = container.resourceOwners;
  if (owners[cursor.readIndex(owners.size(), "resource")] != owner)
    cursor.fail("a weight names a resource of another dialect");
}

Attribute EntryScanner::decodeBuiltinAttribute(Cursor &cursor) {
  uint64_t code = cursor.readIndex(FileRangeCode + 1, "builtin attribute code");
  switch (code) {
  case ArrayCode:
    return ArrayAttr::get(context, readAttributes(cursor));
  case DictionaryCode:
    return decodeDictionary(cursor);
  case StringCode:
  case TypedStringCode: {
    uint64_t index = cursor.readIndex(container.strings.size(), "string");
    pending.back()->nodeCount += container.strings[index].size() / 16;
    if (code == TypedStringCode)
      readType(cursor);
    return StringAttr::get(context, container.strings[index]);
  }
  case TypeCode:
    return TypeAttr::get(readType(cursor));
  case IntegerCode:
  case FloatCode:
    return decodeNumber(cursor, code == FloatCode);
  case DenseArrayCode:
    return decodeDenseArray(cursor);
  case DenseElementsCode:
    scanDenseElements(cursor);
    break;
  case DenseResourceCode:
    scanWeight(cursor, "builtin");
    break;
  case FlatSymbolCode:
  case DistinctCode:
    readAttribute(cursor);
    break;
  case SymbolCode:
    readAttribute(cursor);
    readAttributes(cursor);
    break;
  case CallSiteCode:
  case NameLocationCode:
    readAttribute(cursor);
    readAttribute(cursor);
    break;
  case FusedCode:
  case FusedWithMetadataCode:
    readAttributes(cursor);
    if (code == FusedWithMetadataCode)
      readAttribute(cursor);
    break;
  case FilePositionCode:
  case FileRangeCode: {
    readAttribute(cursor);
    uint64_t numbers = code == FileRangeCode ? cursor.readVarInt() : 2;
    if (numbers > 4)
      cursor.fail("a source range has more than four numbers");
    for (; numbers > 0; --numbers)
      cursor.readVarInt();
    break;
  }
  case DenseStringsCode:
  case SparseElementsCode:
    survey.noteUnsupported("attributes", code == DenseStringsCode
                                             ? "dense strings"
                                             : "sparse elements");
    cursor.readBytes(cursor.size());
    break;
  default:
    break;
  }
  return nullptr;
}

void EntryScanner::scanDialectAttribute(Cursor &cursor, StringRef dialect) {
  uint64_t code = cursor.readVarInt();
  auto is = [&](AttributeCode known) {
    return dialect == "mps" && code == llvm::to_underlying(known);
  };
  if (is(AttributeCode::BufferTensor)) {
    scanWeight(cursor, "mps");
    cursor.readVarInt();
  } else if (is(AttributeCode::PaddingStyle) ||
             is(AttributeCode::TensorDataLayout)) {
    cursor.readVarInt();
  } else {
    survey.noteUnsupported((dialect + " attribute codes").str(), Twine(code));
    cursor.readBytes(cursor.size());
  }
}

Attribute EntryScanner::decodeAttribute(Container::Entry entry) {
  Cursor &cursor = entry.bytes;
  Attribute attribute;
  if (!entry.isEncoded) {
    if (StringRef text = readText(cursor); text.consume_front("#mps."))
      survey.noteDialectAttribute(text);
  } else if (entry.dialect == "builtin") {
    attribute = decodeBuiltinAttribute(cursor);
  } else {
    scanDialectAttribute(cursor, entry.dialect);
  }
  cursor.expectEnd("an attribute");
  return attribute ? attribute : UnitAttr::get(context);
}

} // namespace mps
