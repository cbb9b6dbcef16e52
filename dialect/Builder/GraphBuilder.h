// Builds mps ops without spelling out their result types.

#ifndef MPS_DIALECT_BUILDER_GRAPHBUILDER_H
#define MPS_DIALECT_BUILDER_GRAPHBUILDER_H

#include "dialect/IR/ShapeRules.h"

namespace mps {

/// Ops are named by mnemonic, which spares callers the headers of every
/// family. The operands must be valid for the op.
class GraphBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  /// Inserts before `op`, with its location.
  explicit GraphBuilder(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  /// Builds an op and infers its result types, which stay unranked if that is
  /// not yet possible. An op with several optional operands takes them all,
  /// with null for the absent ones.
  mlir::Operation *build(llvm::StringRef mnemonic,
                         llvm::ArrayRef<mlir::Value> operands,
                         llvm::ArrayRef<mlir::NamedAttribute> attributes,
                         mlir::TypeRange resultElementTypes);

  /// Builds an op with one result, whose type must be inferable.
  mlir::Value apply(llvm::StringRef mnemonic,
                    llvm::ArrayRef<mlir::Value> operands,
                    llvm::ArrayRef<mlir::NamedAttribute> attributes = {});

  mlir::Value constant(mlir::TypedAttr value);
  /// A rank-0 constant.
  mlir::Value scalar(double number, mlir::Type elementType);
  /// A rank-1 si64 constant.
  mlir::Value ints(llvm::ArrayRef<int64_t> values);

  mlir::NamedAttribute flag(llvm::StringRef name) {
    return getNamedAttr(name, getUnitAttr());
  }
  mlir::NamedAttribute flag(llvm::StringRef name, bool isSet) {
    return getNamedAttr(name, getBoolAttr(isSet));
  }
  mlir::NamedAttribute integer(llvm::StringRef name, int64_t value) {
    return getNamedAttr(name, getIntAttr(getContext(), value));
  }
  mlir::NamedAttribute mode(ScatterMode mode) {
    return getNamedAttr("mode", ScatterModeAttr::get(getContext(), mode));
  }

  // These return their input where there is nothing to do.
  mlir::Value cast(mlir::Value input, mlir::Type elementType);
  mlir::Value reshape(mlir::Value input, llvm::ArrayRef<int64_t> shape);
  mlir::Value permute(mlir::Value input, llvm::ArrayRef<int64_t> permutation);
};

} // namespace mps

#endif // MPS_DIALECT_BUILDER_GRAPHBUILDER_H
