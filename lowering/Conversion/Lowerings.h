// The table of how each mps op is converted.

#ifndef MPS_LOWERING_CONVERSION_LOWERINGS_H
#define MPS_LOWERING_CONVERSION_LOWERINGS_H

#include "lowering/Conversion/ComplexScalar.h"
#include "lowering/Conversion/TensorBuilder.h"
#include "llvm/ADT/StringMap.h"

namespace mps {

/// Builds the replacement of one op.
class LoweringBuilder : public TensorBuilder {
public:
  LoweringBuilder(mlir::Operation *op, const mlir::IRMapping &converted)
      : TensorBuilder(op->getLoc(), op), converted(converted) {}

  /// The signless tensor that stands for an operand of the op.
  mlir::Value get(mlir::Value operand) const {
    return converted.lookupOrDefault(operand);
  }
  llvm::SmallVector<mlir::Value> get(mlir::ValueRange operands) const {
    return llvm::map_to_vector(operands,
                               [&](mlir::Value value) { return get(value); });
  }

  /// Like `get`, but from before a cast that only widens 16-bit floats, so that
  /// weights stay narrow in wide precision too.
  mlir::Value getNarrow(mlir::Value operand);

  /// Like `map`, on operands of the op, whose elements keep their signedness.
  mlir::Value mapOperands(const Extents &shape, mlir::ValueRange operands,
                          Body body);

private:
  const mlir::IRMapping &converted;
};

/// A lowering may assume that its op is valid, that all shapes are bound and
/// that some result may have elements.
class LoweringTable {
public:
  using Results = llvm::SmallVector<mlir::Value>;
  using Lowering = std::function<Results(LoweringBuilder &, mlir::Operation *)>;

  /// `lower` returns one value or several.
  template <typename Op, typename Result>
  void add(Result (*lower)(LoweringBuilder &, Op)) {
    lowerings[Op::getOperationName()] = wrap(lower);
  }

  /// Computes an element from the broadcast operands. 16-bit floats arrive as
  /// f32, and the answer is converted to the result's type.
  using Formula = Scalar (*)(llvm::ArrayRef<Scalar>);

  /// Adds an elementwise op. Floats of static shape take the `tosa` op if one
  /// is named, which must then give the bits of the formula.
  void addElementwise(llvm::StringRef mnemonic, Formula formula,
                      llvm::StringRef tosa = {});

  /// Adds the formula for where an elementwise op takes or gives complex
  /// numbers. An op with no other formula uses it on real ones too.
  using ComplexFormula = ComplexScalar (*)(llvm::ArrayRef<ComplexScalar>);
  void addComplex(llvm::StringRef mnemonic, ComplexFormula formula);

  /// These take the place of an op's other lowerings where its first operand is
  /// f64.
  void addDouble(llvm::StringRef mnemonic, Formula formula);
  template <typename Op>
  void addDouble(mlir::Value (*lower)(LoweringBuilder &, Op)) {
    doubleLowerings[Op::getOperationName()] = wrap(lower);
  }

  const Lowering *find(mlir::Operation *op) const;

private:
  template <typename Op, typename Result>
  static Lowering wrap(Result (*lower)(LoweringBuilder &, Op)) {
    return [lower](LoweringBuilder &builder, mlir::Operation *op) {
      return Results{lower(builder, llvm::cast<Op>(op))};
    };
  }

  llvm::StringMap<Lowering> lowerings, complexLowerings, doubleLowerings;
};

void addDoubleLowerings(LoweringTable &table);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_LOWERINGS_H
