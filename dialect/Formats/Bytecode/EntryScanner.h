// The part of the scan that checks attributes and types.

#ifndef MPS_DIALECT_FORMATS_BYTECODE_ENTRYSCANNER_H
#define MPS_DIALECT_FORMATS_BYTECODE_ENTRYSCANNER_H

#include "dialect/Formats/Bytecode/Container.h"
#include "dialect/Formats/Survey/Survey.h"

namespace mps {

/// Decodes each entry once, and refuses cycles, deep nesting and data that does
/// not fit its type. What no model needs is noted as unsupported, so that it
/// does not reach MLIR's reader.
///
/// Types are built, but of the attributes only those that a function's
/// signature is made of. The unit attribute stands for the others.
class EntryScanner {
public:
  EntryScanner(const Container &container, mlir::MLIRContext *context,
               Survey &survey);

  void scanAll();

  /// `user` is where the index was read, for the message if it is bad.
  mlir::Attribute getAttribute(uint64_t index, const Cursor &user);
  mlir::Type getType(uint64_t index, const Cursor &user);

  mlir::Attribute readAttribute(Cursor &cursor) {
    return getAttribute(cursor.readVarInt(), cursor);
  }
  mlir::Type readType(Cursor &cursor) {
    return getType(cursor.readVarInt(), cursor);
  }

private:
  /// The measures of an entry as a tree, with shared parts repeated.
  struct Extent {
    uint64_t depth = 0;
    uint64_t nodeCount = 1;
  };

  template <typename T>
  struct Decoded {
    T value;
    bool isStarted = false;
    Extent extent;
  };

  template <typename T>
  T resolve(Decoded<T> &decoded, const Container::Entry &entry,
            T (EntryScanner::*decode)(Container::Entry));
  llvm::StringRef readText(Cursor &cursor);

  mlir::Type decodeType(Container::Entry entry);
  mlir::Type decodeBuiltinType(Cursor &cursor);
  mlir::Type decodeTensorType(Cursor &cursor, bool isRanked);
  /// Gives the type that stands in for the unsupported one.
  mlir::Type makeUnknownType(Cursor &cursor, llvm::StringRef dialect,
                             const llvm::Twine &description);

  mlir::Attribute decodeAttribute(Container::Entry entry);
  mlir::Attribute decodeBuiltinAttribute(Cursor &cursor);
  mlir::Attribute decodeDictionary(Cursor &cursor);
  mlir::Attribute decodeNumber(Cursor &cursor, bool isFloat);
  mlir::Attribute decodeDenseArray(Cursor &cursor);
  void scanDenseElements(Cursor &cursor);
  void scanWeight(Cursor &cursor, llvm::StringRef owner);
  void scanDialectAttribute(Cursor &cursor, llvm::StringRef dialect);
  llvm::SmallVector<mlir::Attribute> readAttributes(Cursor &cursor);

  const Container &container;
  mlir::MLIRContext *context;
  Survey &survey;
  std::vector<Decoded<mlir::Attribute>> attributes;
  std::vector<Decoded<mlir::Type>> types;
  /// The entries that are being decoded, outermost first.
  llvm::SmallVector<Extent *> pending;
};

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_ENTRYSCANNER_H
