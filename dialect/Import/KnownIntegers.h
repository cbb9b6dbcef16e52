// What is known of short integer vectors before the input shapes are. A shape
// such as [?, ?, 12, 64] gives a reshape its rank and its static extents.

#ifndef MPS_DIALECT_IMPORT_KNOWNINTEGERS_H
#define MPS_DIALECT_IMPORT_KNOWNINTEGERS_H

#include "dialect/IR/ShapeRules.h"
#include "llvm/ADT/MapVector.h"

namespace mps::importer {

class KnownIntegers {
public:
  using Elements = llvm::SmallVector<std::optional<int64_t>>;

  /// Nothing unless `value` is a short vector or a scalar, of i1, si32 or si64.
  std::optional<Elements> lookup(mlir::Value value) const;

  /// The elements, if all are known.
  std::optional<Shape> lookupAll(mlir::Value value) const;

  /// Notes what follows for the result of a verified op.
  void propagate(mlir::Operation *op);

  /// Values must be forgotten when they are erased, since new ones take their
  /// addresses. `rollBack` forgets those that came after a checkpoint.
  size_t getCheckpoint() const { return values.size(); }
  void rollBack(size_t checkpoint) {
    while (values.size() > checkpoint)
      values.pop_back();
  }

private:
  std::optional<Elements> evaluate(mlir::Operation *op) const;

  llvm::MapVector<mlir::Value, Elements> values;
};

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_KNOWNINTEGERS_H
