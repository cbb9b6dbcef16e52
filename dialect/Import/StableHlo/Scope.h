// Walks the ops of a block, and keeps the values that they give.

#ifndef MPS_DIALECT_IMPORT_STABLEHLO_SCOPE_H
#define MPS_DIALECT_IMPORT_STABLEHLO_SCOPE_H

#include "dialect/Import/StableHlo/Instruction.h"

namespace mps::stablehlo {

/// What all the scopes of a program share.
struct Source {
  ImportBuilder &builder;
  /// Keeps the file's context alive.
  std::shared_ptr<const void> owner;
  llvm::StringMap<mlir::Operation *> functions;
  /// Counts a body's ops once for each use.
  int64_t opCount = 0;
  /// Scalars that are true, but fail a run where a check does not hold. They
  /// are those of the region that is being built.
  Terms guards;
  /// A body may be converted more than once, and its weights are read once.
  std::map<mlir::Operation *, mlir::TypedAttr> weights;
};

/// Null if there is none.
const Rule *findRule(mlir::Operation *op);

class Scope {
public:
  explicit Scope(Source &source) : source(source) {}

  /// With `onElements`, its scalars stand for all the elements of tensors.
  Scope nest(bool seesOuterValues, bool onElements) const;

  /// Converts all but the return, and gives the values `wanted`.
  Terms convert(mlir::Block &block, llvm::ArrayRef<Term> arguments,
                mlir::ValueRange wanted);

  /// The tensors of these values, with tuples spelled out.
  Terms lookup(mlir::ValueRange wanted) const;
  Body getFunction(llvm::StringRef name) const;
  Source &getSource() const { return source; }

private:
  void define(mlir::ValueRange defined, llvm::ArrayRef<Term> tensors);
  void convert(mlir::Operation *op);

  Source &source;
  const Scope *parent = nullptr;
  unsigned depth = 0;
  bool isOnElements = false;
  llvm::DenseMap<mlir::Value, Terms> values;
};

} // namespace mps::stablehlo

#endif // MPS_DIALECT_IMPORT_STABLEHLO_SCOPE_H
