// Tensor arithmetic in the notation of NumPy, for writing decompositions.

#ifndef MPS_DIALECT_BUILDER_TERM_H
#define MPS_DIALECT_BUILDER_TERM_H

#include "dialect/Builder/GraphBuilder.h"

namespace mps {

/// A tensor of static shape. Each operation builds one mps op, broadcasting as
/// that op does. Axes count from the front.
class Term {
public:
  Term(GraphBuilder &builder, mlir::Value value)
      : builder(&builder), value(value) {}

  operator mlir::Value() const { return value; }
  GraphBuilder &getBuilder() const { return *builder; }
  llvm::ArrayRef<int64_t> getShape() const { return shapeOf(value); }
  int64_t getRank() const { return rankOf(value); }
  mlir::Type getElementType() const { return elementTypeOf(value); }

  Term with(mlir::Value other) const { return {*builder, other}; }
  /// A rank-0 constant of this element type.
  Term constant(double number) const;

  /// The op `mnemonic` on this tensor and `others`, such as apply("tanh").
  Term apply(llvm::StringRef mnemonic, llvm::ArrayRef<mlir::Value> others = {},
             llvm::ArrayRef<mlir::NamedAttribute> attributes = {}) const;

  Term cast(mlir::Type elementType) const;
  Term reshape(llvm::ArrayRef<int64_t> shape) const;
  Term permute(llvm::ArrayRef<int64_t> order) const;
  Term broadcast(llvm::ArrayRef<int64_t> shape) const;
  Term slice(int64_t axis, int64_t start, int64_t size,
             int64_t stride = 1) const;
  /// Into `count` equal pieces.
  llvm::SmallVector<Term, 4> split(int64_t axis, int64_t count) const;
  /// With zeros. The lists have an entry for each axis.
  Term pad(llvm::ArrayRef<int64_t> before, llvm::ArrayRef<int64_t> after) const;

  /// These keep the reduced axes, with extent 1.
  Term reduce(llvm::StringRef mnemonic, llvm::ArrayRef<int64_t> axes) const;
  Term sum(llvm::ArrayRef<int64_t> axes) const;
  Term mean(llvm::ArrayRef<int64_t> axes) const;

private:
  GraphBuilder *builder;
  mlir::Value value;
};

Term operator-(Term x);

#define MPS_TERM_OPERATOR(symbol, mnemonic)                                    \
  inline Term operator symbol(Term x, Term y) {                                \
    return x.apply(mnemonic, {y});                                             \
  }                                                                            \
  inline Term operator symbol(Term x, double y) {                              \
    return x symbol x.constant(y);                                             \
  }                                                                            \
  inline Term operator symbol(double x, Term y) {                              \
    return y.constant(x) symbol y;                                             \
  }
MPS_TERM_OPERATOR(+, "add")
MPS_TERM_OPERATOR(-, "subtract")
MPS_TERM_OPERATOR(*, "multiply")
MPS_TERM_OPERATOR(/, "divide")
MPS_TERM_OPERATOR(%, "modulo")
MPS_TERM_OPERATOR(&, "and")
MPS_TERM_OPERATOR(|, "or")
MPS_TERM_OPERATOR(==, "equal")
MPS_TERM_OPERATOR(!=, "not_equal")
MPS_TERM_OPERATOR(<, "less")
MPS_TERM_OPERATOR(<=, "less_equal")
MPS_TERM_OPERATOR(>, "greater")
MPS_TERM_OPERATOR(>=, "greater_equal")
#undef MPS_TERM_OPERATOR

Term select(Term condition, Term ifTrue, Term ifFalse);
/// Unlike mps.clamp, this keeps a NaN.
Term clip(Term x, Term low, Term high);
Term concat(llvm::ArrayRef<Term> pieces, int64_t axis);
Term matmul(Term lhs, Term rhs, bool transposeLhs = false,
            bool transposeRhs = false);

/// si32 positions along `axis` of `shape`, with extent 1 on the other axes.
Term getPositions(GraphBuilder &builder, llvm::ArrayRef<int64_t> shape,
                  int64_t axis);

} // namespace mps

#endif // MPS_DIALECT_BUILDER_TERM_H
