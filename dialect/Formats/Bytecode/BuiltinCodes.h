// The codes with which bytecode starts a builtin attribute.

#ifndef MPS_DIALECT_FORMATS_BYTECODE_BUILTINCODES_H
#define MPS_DIALECT_FORMATS_BYTECODE_BUILTINCODES_H

#include <cstdint>

namespace mps::builtin_attribute {

/// As in upstream's BuiltinDialectBytecode.td.
enum Code : uint8_t {
  ArrayCode,
  DictionaryCode,
  StringCode,
  TypedStringCode,
  FlatSymbolCode,
  SymbolCode,
  TypeCode,
  UnitCode,
  IntegerCode,
  FloatCode,
  CallSiteCode,
  FilePositionCode,
  FusedCode,
  FusedWithMetadataCode,
  NameLocationCode,
  UnknownLocationCode,
  DenseResourceCode,
  DenseArrayCode,
  DenseElementsCode,
  DenseStringsCode,
  SparseElementsCode,
  DistinctCode,
  FileRangeCode,
};

} // namespace mps::builtin_attribute

#endif // MPS_DIALECT_FORMATS_BYTECODE_BUILTINCODES_H
