// What is learnt of a graph before it is loaded, and so also of one that cannot
// be.

#ifndef MPS_DIALECT_FORMATS_SURVEY_SURVEY_H
#define MPS_DIALECT_FORMATS_SURVEY_SURVEY_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OperationSupport.h"
#include "llvm/Support/Error.h"

#include <map>
#include <set>

namespace mps {

struct GraphSize {
  std::map<std::string, uint64_t> opCounts;
  /// Constants that are stored under a key.
  uint64_t weightCount = 0;
  uint64_t weightBytes = 0;
  uint64_t inlineConstantBytes = 0;
};

struct FunctionDeclaration {
  std::string name;
  mlir::FunctionType type;
  mlir::DictionaryAttr attributes;
};

/// The bytes that a tensor takes with each element rounded up to whole bytes.
/// Nothing if it is not a static tensor of numbers, or is past the limits.
std::optional<uint64_t> getStorageBytes(mlir::Type type);

class Survey {
public:
  /// `context` has the dialects loaded that tell known from unknown. What is
  /// noted may belong to another context.
  explicit Survey(mlir::MLIRContext *context) : context(context) {}

  /// `attributes` holds the op's properties too.
  void noteFunction(mlir::DictionaryAttr attributes);
  void noteOp(llvm::StringRef name);
  void noteType(mlir::Type type);
  /// Takes an attribute of the dialect as text, without the leading "#mps.".
  void noteDialectAttribute(llvm::StringRef text);
  void noteWeight(mlir::Type type);
  void noteInlineConstant(uint64_t byteCount);
  /// `category` is a plural, such as "ops".
  void noteUnsupported(llvm::StringRef category, const llvm::Twine &item);

  const GraphSize &getSize() const { return size; }
  llvm::ArrayRef<FunctionDeclaration> getFunctions() const { return functions; }

  /// An UnsupportedError that lists all that we do not know, if anything.
  llvm::Error checkSupported() const;

private:
  mlir::MLIRContext *context;
  GraphSize size;
  std::vector<FunctionDeclaration> functions;
  std::map<std::string, std::set<std::string>> unsupported;
};

} // namespace mps

#endif // MPS_DIALECT_FORMATS_SURVEY_SURVEY_H
