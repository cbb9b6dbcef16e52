// The table of what each op means.

#ifndef MPS_DIALECT_REFERENCE_EVALUATORS_H
#define MPS_DIALECT_REFERENCE_EVALUATORS_H

#include "dialect/Reference/Grid.h"
#include "llvm/ADT/StringMap.h"

namespace mps {

/// The values of an op's operands.
using Operands = llvm::DenseMap<mlir::Value, Grid>;

/// An evaluator sees a valid op whose shapes are static and whose shape
/// operands are constants. It computes in f64 and leaves rounding to the
/// interpreter. Any tensor may be empty.
class EvaluatorTable {
public:
  using Results = llvm::SmallVector<Grid>;
  using Evaluator = std::function<Results(const Operands &, mlir::Operation *)>;

  /// The table of all families.
  static const EvaluatorTable &get();

  /// `evaluate` returns one Grid or several.
  template <typename Op, typename Result>
  void add(Result (*evaluate)(const Operands &, Op)) {
    evaluators[Op::getOperationName()] = [evaluate](const Operands &in,
                                                    mlir::Operation *op) {
      return Results{evaluate(in, llvm::cast<Op>(op))};
    };
  }

  /// Gives one element from those of the broadcast operands, whose last has
  /// the element type `type`.
  using Formula = Element (*)(llvm::ArrayRef<Element> x, mlir::Type type);
  void addElementwise(llvm::StringRef mnemonic, Formula formula);

  const Evaluator *find(mlir::Operation *op) const;

private:
  llvm::StringMap<Evaluator> evaluators;
};

/// Visits the positions that equal `index` off `axes`, and take every value
/// that `shape` allows on them.
void forEachAlong(llvm::ArrayRef<int64_t> shape, llvm::ArrayRef<int64_t> axes,
                  Index index, llvm::function_ref<void(const Index &)> visit);

/// The value of a constant or of a variable's initialiser. Nothing if its data
/// is missing.
std::optional<Grid> readConstant(mlir::TypedAttr value);

} // namespace mps

#endif // MPS_DIALECT_REFERENCE_EVALUATORS_H
