#include "dialect/Formats/Bytecode/EntryScanner.h"

#include "dialect/IR/GraphOp.h"
#include "mlir/AsmParser/AsmParser.h"

using namespace mlir;

namespace mps {
namespace {

/// As in upstream's BuiltinDialectBytecode.td.
enum TypeCode : uint8_t {
  IntegerCode = 0,
  IndexCode = 1,
  FunctionCode = 2,
  BF16Code = 3,
  F16Code = 4,
  F32Code = 5,
  F64Code = 6,
  ComplexCode = 9,
  MemRefCode = 10,
  NoneCode = 12,
  RankedTensorCode = 13,
  UnrankedTensorCode = 18,
  LastCode = 20,
};

} // namespace

Type EntryScanner::makeUnknownType(Cursor &cursor, StringRef dialect,
                                   const Twine &description) {
  cursor.readBytes(cursor.size());
  return OpaqueType::get(StringAttr::get(context, "unknown"),
                         (dialect + " " + description).str());
}

Type EntryScanner::decodeTensorType(Cursor &cursor, bool isRanked) {
  SmallVector<int64_t> shape(isRanked ? cursor.readCount() : 0);
  if (std::ssize(shape) > maxRank)
    cursor.fail("a tensor has rank " + Twine(shape.size()) + "; the limit is " +
                Twine(maxRank));
  for (int64_t &extent : shape) {
    extent = cursor.readSignedVarInt();
    if (extent < 0 && !ShapedType::isDynamic(extent))
      cursor.fail("a tensor has the extent " + Twine(extent));
  }
  Type element = readType(cursor);
  if (!TensorType::isValidElementType(element))
    cursor.fail("a tensor has no valid element type");
  if (isRanked)
    return RankedTensorType::get(shape, element);
  return UnrankedTensorType::get(element);
}

Type EntryScanner::decodeBuiltinType(Cursor &cursor) {
  uint64_t code = cursor.readIndex(LastCode + 1, "builtin type code");
  switch (code) {
  case IntegerCode: {
    uint64_t bits = cursor.readVarInt();
    uint64_t width = bits >> 2;
    uint64_t signedness = bits & 3;
    if (width == 0 || signedness > IntegerType::Unsigned)
      cursor.fail("an integer type is not valid");
    if (width > 64)
      return makeUnknownType(cursor, "builtin", "i" + Twine(width));
    return IntegerType::get(
        context, width,
        static_cast<IntegerType::SignednessSemantics>(signedness));
  }
  case FunctionCode: {
    std::array<SmallVector<Type>, 2> lists;
    for (SmallVector<Type> &list : lists)
      for (uint64_t left = cursor.readCount(); left > 0; --left)
        list.push_back(readType(cursor));
    return FunctionType::get(context, lists[0], lists[1]);
  }
  case ComplexCode: {
    Type part = readType(cursor);
    if (!part.isIntOrFloat())
      cursor.fail("a complex type is not made of numbers");
    return ComplexType::get(part);
  }
  case RankedTensorCode:
  case UnrankedTensorCode:
    return decodeTensorType(cursor, code == RankedTensorCode);
  case MemRefCode: {
    // Only specialized graphs have these. A tensor's checks do for them too.
    auto tensor = cast<ShapedType>(decodeTensorType(cursor, /*isRanked=*/true));
    readAttribute(cursor);
    if (!MemRefType::isValidElementType(tensor.getElementType()))
      return makeUnknownType(cursor, "builtin", "memref");
    return MemRefType::get(tensor.getShape(), tensor.getElementType());
  }
  case IndexCode:
    return IndexType::get(context);
  case BF16Code:
    return BFloat16Type::get(context);
  case F16Code:
    return Float16Type::get(context);
  case F32Code:
    return Float32Type::get(context);
  case F64Code:
    return Float64Type::get(context);
  case NoneCode:
    return NoneType::get(context);
  default:
    return makeUnknownType(cursor, "builtin", "type code " + Twine(code));
  }
}

Type EntryScanner::decodeType(Container::Entry entry) {
  Cursor &cursor = entry.bytes;
  Type type;
  if (entry.dialect != "builtin") {
    type = entry.isEncoded
               ? makeUnknownType(cursor, entry.dialect,
                                 "type code " + Twine(cursor.readVarInt()))
               : makeUnknownType(cursor, entry.dialect, readText(cursor));
  } else if (entry.isEncoded) {
    type = decodeBuiltinType(cursor);
  } else {
    type = parseType(readText(cursor), context);
    if (!type)
      cursor.fail("the text of a type is not valid");
  }
  cursor.expectEnd("a type");
  return type;
}

} // namespace mps
