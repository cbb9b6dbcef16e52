// Tensor arithmetic in the notation of NumPy.

#ifndef MPS_DIALECT_BUILDER_TERM_H
#define MPS_DIALECT_BUILDER_TERM_H

#include "dialect/IR/ShapeRules.h"

namespace mps {

class GraphBuilder;
class IntList;
struct Terms;
using Attributes = llvm::ArrayRef<mlir::NamedAttribute>;

inline constexpr int64_t dynamic = mlir::ShapedType::kDynamic;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A tensor, or null for an absent one. Each operation builds mps ops, and
/// broadcasts as they do. A negative axis counts from the back. Asking for a
/// rank, an axis or an extent that the tensor lacks throws; see Failure.h.
class Term {
public:
  Term() = default;
  Term(GraphBuilder &builder, mlir::Value value)
      : builder(&builder), value(value) {}

  explicit operator bool() const { return !!value; }
  operator mlir::Value() const { return value; }
  mlir::Value getValue() const { return value; }
  GraphBuilder &getBuilder() const { return *builder; }
  mlir::Type type() const { return elementTypeOf(value); }
  bool isFloat() const { return llvm::isa<mlir::FloatType>(type()); }
  bool hasRank() const;

  Extents extents() const;
  /// This and `extent` give numbers, and so pin symbols.
  llvm::ArrayRef<int64_t> shape() const;
  int64_t rank() const;
  int64_t normalize(int64_t axis) const;
  int64_t extent(int64_t axis) const { return extents()[normalize(axis)]; }
  int64_t staticExtent(int64_t axis) const;
  /// This tensor, which is rejected unless its rank is in the range.
  Term ofRank(int64_t lowest, int64_t highest) const;
  Term ofRank(int64_t exact) const { return ofRank(exact, exact); }

  /// Extents as si64 vectors, which are constant where the extents are static.
  Term dims() const;
  Term dim(int64_t axis) const;
  /// These are constant only where the builder folds.
  Term dims(int64_t begin, int64_t end = INT64_MAX) const;
  /// The product of the elements of a vector of extents.
  Term product() const;

  /// A scalar or a short vector of i1, si32 or si64, as shapes are made of.
  bool isShortList() const;
  /// The elements of such a list, if it is constant.
  std::optional<Shape> getIntegers() const;
  /// The elements of an inline float constant.
  std::optional<llvm::SmallVector<double>> getFloats() const;

  /// A rank-0 constant of this element type.
  Term constant(double number) const;
  Term constantOf(const Extent &number) const;
  /// The op `mnemonic` on this tensor and `others`, such as apply("tanh").
  Term apply(llvm::StringRef mnemonic, llvm::ArrayRef<Term> others = {},
             Attributes attributes = {}) const;

  Term cast(mlir::Type elementType) const;
  Term castLike(Term other) const { return cast(other.type()); }
  /// To si64, in which arithmetic on positions cannot overflow.
  Term toIndex() const;
  /// Refuses an f64, which is never narrowed unasked.
  Term toF32() const;
  /// The same, but an f64 stays.
  Term toFloat() const { return type().isF64() ? *this : toF32(); }
  /// With f32 in place of a 16-bit float, so that a formula rounds once.
  Term widen() const { return cast(getWideType(type())); }

  // These build nothing where their numbers show that nothing would move.
  Term reshape(const IntList &extents) const;
  Term broadcast(const IntList &extents) const;
  Term permute(llvm::ArrayRef<int64_t> order) const;
  Term moveAxis(int64_t from, int64_t to) const;
  Term unsqueeze(llvm::ArrayRef<int64_t> axes) const;
  Term squeeze(llvm::ArrayRef<int64_t> axes) const;
  /// With Python's bounds.
  Term slice(int64_t axis, const IntList &begin, const IntList &end,
             int64_t step = 1) const;

  /// A vector, laid along `axis` of a tensor that it can then broadcast to.
  Term along(int64_t axis, Term target) const;
  Term at(int64_t index) const;
  /// Into `count` parts, which are equal unless `sizes` is given.
  Terms split(int64_t axis, int64_t count, Term sizes) const;
  Term pad(int64_t axis, const IntList &before, const IntList &after,
           double fill = 0) const;
  Term reverse(int64_t axis) const;
  Term gather(Term indices, int64_t axis) const;
  Term gatherAlong(Term indices, int64_t axis) const;
  /// The si64 position of each element along `axis`, ready to broadcast.
  Term positions(int64_t axis) const;
  Term softmax(int64_t axis) const;

  /// These keep the reduced axes, with extent 1.
  Term reduce(llvm::StringRef mnemonic, llvm::ArrayRef<int64_t> axes) const;
  Term sum(llvm::ArrayRef<int64_t> axes) const;
  Term mean(llvm::ArrayRef<int64_t> axes) const;

private:
  GraphBuilder *builder = nullptr;
  mlir::Value value;
};

struct Terms : llvm::SmallVector<Term> {
  using SmallVector::SmallVector;
  Terms(Term only) : SmallVector({only}) {}
  Terms(llvm::SmallVector<Term> all) : SmallVector(std::move(all)) {}
};

/// Numbers, and the elements of integer tensors, in a row: {x.dims(0, 2), -1}.
class IntList {
public:
  IntList() = default;
  IntList(int64_t number) : IntList(Extent(number)) {}
  IntList(const Extent &number) : IntList(Extents{number}) {}
  IntList(llvm::ArrayRef<int64_t> numbers) : IntList(Extents(numbers)) {}
  IntList(const Shape &numbers) : IntList(Extents(numbers)) {}
  IntList(Extents numbers) { parts.push_back({std::move(numbers), {}}); }
  IntList(Term tensor) { parts.push_back({{}, tensor}); }
  IntList(std::initializer_list<IntList> lists) {
    for (const IntList &list : lists)
      append(list);
  }

  void append(const IntList &list) { parts.append(list.parts); }
  /// Nothing if any part is a tensor.
  std::optional<Extents> getNumbers() const;

private:
  friend GraphBuilder;
  struct Part {
    Extents numbers;
    Term tensor;
  };
  llvm::SmallVector<Part, 2> parts;
};

Term operator-(Term x);

#define MPS_TERM_OPERATOR(symbol, mnemonic)                                    \
  inline Term operator symbol(Term x, Term y) { return x.apply(mnemonic, y); } \
  inline Term operator symbol(Term x, double y) {                              \
    return x symbol x.constant(y);                                             \
  }                                                                            \
  inline Term operator symbol(Term x, const Extent &y) {                       \
    return x symbol x.constantOf(y);                                           \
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
Term select(Term condition, Term ifTrue, double ifFalse);
/// These keep a NaN, which mps.maximum and mps.clamp do not.
Term maximum(Term x, Term y);
Term minimum(Term x, Term y);
Term atLeast(Term x, double lowest);
Term clip(Term x, Term lowest, Term highest);
Term concat(llvm::ArrayRef<Term> pieces, int64_t axis);
Term matmul(Term lhs, Term rhs, bool transposeLhs = false,
            bool transposeRhs = false);

/// The axes from `begin` to below `end`.
Shape axesBetween(int64_t begin, int64_t end);

} // namespace mps

#endif // MPS_DIALECT_BUILDER_TERM_H
