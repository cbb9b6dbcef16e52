// Builds mps ops without spelling out their result types.

#ifndef MPS_DIALECT_IR_GRAPHBUILDER_H
#define MPS_DIALECT_IR_GRAPHBUILDER_H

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

  /// Builds an op with one result, whose type is inferred.
  mlir::Value apply(llvm::StringRef mnemonic, mlir::ValueRange operands,
                    llvm::ArrayRef<mlir::NamedAttribute> attributes = {});

  mlir::Value constant(mlir::TypedAttr value);
  /// A rank-1 si64 constant.
  mlir::Value ints(llvm::ArrayRef<int64_t> values);

  // These return their input where there is nothing to do.
  mlir::Value cast(mlir::Value input, mlir::Type elementType);
  mlir::Value reshape(mlir::Value input, llvm::ArrayRef<int64_t> shape);
  mlir::Value permute(mlir::Value input, llvm::ArrayRef<int64_t> permutation);
};

} // namespace mps

#endif // MPS_DIALECT_IR_GRAPHBUILDER_H
