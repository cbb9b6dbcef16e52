// What a source model says of an input or an output beyond its type. It is kept
// in the attribute `mps.feature`, and changes no number.

#ifndef MPS_DIALECT_IR_FEATURE_H
#define MPS_DIALECT_IR_FEATURE_H

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/Support/JSON.h"

namespace mps {

/// A field that is absent or malformed reads as empty.
class Feature {
public:
  static constexpr llvm::StringLiteral attrName = "mps.feature";

  Feature() = default;
  explicit Feature(mlir::DictionaryAttr fields) : fields(fields) {}

  /// The port's name in the user's model, where the graph has another.
  llvm::StringRef getAlias() const { return getText("alias"); }

  /// How Core ML's callers see it: an image's colours ("RGB", "BGR", "gray" or
  /// "gray16"), "label", "probabilities", "number", or an array's NumPy type.
  llvm::StringRef getKind() const { return getText("kind"); }
  bool isImage() const;

  /// The classes of a classifier, as text.
  std::vector<std::string> getLabels() const;

  /// Says so if the model lists the shapes of the input `name`, and `shape` is
  /// not among them.
  std::optional<std::string> checkShape(llvm::StringRef name,
                                        llvm::ArrayRef<int64_t> shape) const;
  /// The first and least of those shapes.
  std::optional<std::vector<int64_t>> getFirstShape() const;

  llvm::json::Value toJSON() const;

private:
  llvm::StringRef getText(llvm::StringRef key) const;
  llvm::ArrayRef<mlir::Attribute> getList(llvm::StringRef key) const;
  /// Each has the least and the greatest extent of every axis. A negative
  /// greatest one is no limit.
  llvm::SmallVector<llvm::ArrayRef<int64_t>> getShapeBounds() const;

  mlir::DictionaryAttr fields;
};

} // namespace mps

#endif // MPS_DIALECT_IR_FEATURE_H
