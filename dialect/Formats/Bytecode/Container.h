// The sections and tables of a bytecode file, with every bound checked.

#ifndef MPS_DIALECT_FORMATS_BYTECODE_CONTAINER_H
#define MPS_DIALECT_FORMATS_BYTECODE_CONTAINER_H

#include "dialect/Formats/Bytecode/Cursor.h"
#include "dialect/Formats/Bytecode/Version.h"

#include <optional>
#include <vector>

namespace mps {

struct Container {
  struct OpName {
    std::string name;
    /// The writer knew the op, and gave it a record of slots.
    bool wasRegistered;
  };

  /// An attribute or a type.
  struct Entry {
    llvm::StringRef dialect;
    /// Encoded by its dialect, rather than held as text.
    bool isEncoded;
    Cursor bytes;
  };

  /// Throws DamageError. A `formatVersion` newer than MLIR's leaves all else
  /// but the producer empty.
  static Container read(llvm::StringRef file);

  /// True if the writer knew nothing of the mps dialect, as upstream's mlir-opt
  /// does not. Its ops then hold dictionaries in place of records.
  bool isGeneric() const;

  uint64_t formatVersion = 0;
  llvm::StringRef producer;
  std::optional<Version> dialectVersion;
  std::vector<llvm::StringRef> strings;
  std::vector<llvm::StringRef> dialects;
  std::vector<OpName> opNames;
  std::vector<Entry> attributes;
  std::vector<Entry> types;
  std::vector<Cursor> propertyRecords;
  /// The dialect that owns each resource.
  std::vector<llvm::StringRef> resourceOwners;
  Cursor operations;
};

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_CONTAINER_H
