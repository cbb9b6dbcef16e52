// Builds mps ops without spelling out their result types.

#ifndef MPS_DIALECT_BUILDER_GRAPHBUILDER_H
#define MPS_DIALECT_BUILDER_GRAPHBUILDER_H

#include "dialect/Builder/Term.h"

namespace mps {

/// Ops are named by mnemonic, which spares callers the headers of every
/// family. The operands must be valid for the op; CheckedBuilder takes any.
/// This one computes no element, so the reference engine can use it too.
class GraphBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  /// Inserts before `op`, with its location.
  explicit GraphBuilder(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}
  virtual ~GraphBuilder() = default;

  /// Builds an op and infers its result types, which stay unranked if that is
  /// not yet possible. An op with several optional operands takes them all,
  /// with null for the absent ones.
  virtual Terms emit(llvm::StringRef mnemonic, llvm::ArrayRef<Term> operands,
                     Attributes attributes, mlir::TypeRange resultElementTypes);

  /// Whether a shape rule has reported an error, and left an op that will not
  /// verify.
  bool hasFailed() const { return sawFailure; }

  Term get(mlir::Value value) { return {*this, value}; }
  Terms getAll(mlir::ValueRange values);
  Term widen(mlir::Value value) { return get(value).widen(); }

  Term constant(mlir::TypedAttr value);
  /// A rank-0 constant.
  Term scalar(double number, mlir::Type elementType);
  /// An si64 vector, which is a constant if the list has only numbers.
  Term ints(const IntList &list);
  /// The si64 numbers from 0 to below `count`.
  Term range(const IntList &count);
  /// si32 positions along `axis` of `shape`, with extent 1 on the other axes.
  Term positions(const Extents &shape, int64_t axis);

  mlir::Type getSi64() { return getIntegerType(64, /*isSigned=*/true); }

  mlir::NamedAttribute flag(llvm::StringRef name) {
    return getNamedAttr(name, getUnitAttr());
  }
  mlir::NamedAttribute flag(llvm::StringRef name, bool isSet) {
    return getNamedAttr(name, getBoolAttr(isSet));
  }
  mlir::NamedAttribute integer(llvm::StringRef name, int64_t value) {
    return getNamedAttr(name, getIntAttr(getContext(), value));
  }
  mlir::NamedAttribute real(llvm::StringRef name, float value) {
    return getNamedAttr(name, getF32FloatAttr(value));
  }
  template <typename Attr, typename Case>
  mlir::NamedAttribute choice(llvm::StringRef name, Case value) {
    return getNamedAttr(name, Attr::get(getContext(), value));
  }
  mlir::NamedAttribute mode(ScatterMode mode) {
    return choice<ScatterModeAttr>("mode", mode);
  }

protected:
  mlir::Operation *build(llvm::StringRef mnemonic,
                         llvm::ArrayRef<Term> operands, Attributes attributes,
                         mlir::TypeRange resultElementTypes);

private:
  bool sawFailure = false;
};

} // namespace mps

#endif // MPS_DIALECT_BUILDER_GRAPHBUILDER_H
