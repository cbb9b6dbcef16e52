// Tensor arithmetic for writing conversions. Unlike a decomposition's Term, it
// takes operands that nothing has checked, and extents that are not yet known.

#ifndef MPS_DIALECT_IMPORT_TENSOR_H
#define MPS_DIALECT_IMPORT_TENSOR_H

#include "dialect/Builder/GraphBuilder.h"
#include "dialect/Import/Failure.h"
#include "dialect/Import/KnownIntegers.h"

namespace mps::importer {

class Emitter;
struct Extent;
using Attributes = llvm::ArrayRef<mlir::NamedAttribute>;

inline constexpr int64_t dynamic = mlir::ShapedType::kDynamic;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A value, or null for an absent one. A negative axis counts from the back.
class Tensor {
public:
  Tensor() = default;
  Tensor(Emitter &emitter, mlir::Value value)
      : emitter(&emitter), value(value) {}

  explicit operator bool() const { return !!value; }
  mlir::Value getValue() const { return value; }
  Emitter &getEmitter() const { return *emitter; }
  mlir::Type type() const { return elementTypeOf(value); }
  bool isFloat() const { return llvm::isa<mlir::FloatType>(type()); }
  bool hasRank() const;

  /// These refuse a tensor of unknown rank.
  llvm::ArrayRef<int64_t> shape() const;
  int64_t rank() const { return std::ssize(shape()); }
  int64_t normalize(int64_t axis) const;
  int64_t extent(int64_t axis) const { return shape()[normalize(axis)]; }
  int64_t staticExtent(int64_t axis) const;
  /// This tensor, which is rejected unless its rank is in the range.
  Tensor ofRank(int64_t lowest, int64_t highest) const;
  Tensor ofRank(int64_t exact) const { return ofRank(exact, exact); }

  /// Extents as si64 vectors, which are constant where the extents are static.
  Tensor dims() const;
  Tensor dims(int64_t begin, int64_t end = INT64_MAX) const;
  Tensor dim(int64_t axis) const;
  /// The product of the elements of a vector of extents.
  Tensor product() const;
  /// The elements, if all are integers that are known by now.
  std::optional<Shape> getIntegers() const;
  /// The elements of an inline float constant.
  std::optional<llvm::SmallVector<double>> getFloats() const;

  /// A rank-0 constant of this element type.
  Tensor constant(double number) const;
  Tensor apply(llvm::StringRef mnemonic, llvm::ArrayRef<Tensor> others = {},
               Attributes attributes = {}) const;

  Tensor cast(mlir::Type elementType) const;
  Tensor castLike(Tensor other) const { return cast(other.type()); }
  Tensor toIndex() const;
  Tensor toF32() const;
  /// With f32 in place of a narrower float, so that a formula rounds once.
  Tensor widen() const { return isFloat() ? toF32() : *this; }

  Tensor reshape(llvm::ArrayRef<Extent> extents) const;
  Tensor broadcast(llvm::ArrayRef<Extent> extents) const;
  Tensor permute(llvm::ArrayRef<int64_t> order) const;
  Tensor moveAxis(int64_t from, int64_t to) const;
  Tensor unsqueeze(llvm::ArrayRef<int64_t> axes) const;
  Tensor squeeze(llvm::ArrayRef<int64_t> axes) const;
  /// A vector, laid along `axis` of a tensor that it can then broadcast to.
  Tensor along(int64_t axis, Tensor target) const;
  /// With Python's bounds.
  Tensor slice(int64_t axis, Extent begin, Extent end, int64_t step = 1) const;
  Tensor at(int64_t index) const;
  Tensor pad(int64_t axis, Extent before, Extent after, double fill = 0) const;
  Tensor gather(Tensor indices, int64_t axis) const;
  /// The si64 position of each element along `axis`, ready to broadcast.
  Tensor positions(int64_t axis) const;

  /// These keep the reduced axes, with extent 1.
  Tensor reduce(llvm::StringRef mnemonic, llvm::ArrayRef<int64_t> axes) const;
  Tensor sum(llvm::ArrayRef<int64_t> axes) const;
  Tensor mean(llvm::ArrayRef<int64_t> axes) const;

private:
  Emitter *emitter = nullptr;
  mlir::Value value;
};

struct Results : llvm::SmallVector<Tensor> {
  using SmallVector::SmallVector;
  Results(Tensor only) : SmallVector({only}) {}
  Results(llvm::SmallVector<Tensor> all) : SmallVector(std::move(all)) {}
};

/// A part of a list of integers: one number, or the elements of a tensor.
struct Extent {
  Extent(int64_t number) : number(number) {}
  Extent(Tensor tensor) : tensor(tensor) {}

  int64_t number = 0;
  Tensor tensor;
};

/// Builds ops that are verified, and as exactly typed as is possible by now.
class Emitter : public GraphBuilder {
public:
  using GraphBuilder::GraphBuilder;

  /// An absent optional operand is null.
  llvm::SmallVector<Tensor> emit(llvm::StringRef mnemonic,
                                 llvm::ArrayRef<Tensor> operands,
                                 Attributes attributes,
                                 mlir::TypeRange resultElementTypes);

  Tensor wrap(mlir::Value value) { return {*this, value}; }
  /// An si64 vector.
  Tensor list(llvm::ArrayRef<Extent> parts);
  Tensor integers(llvm::ArrayRef<int64_t> values) { return wrap(ints(values)); }
  Tensor number(double value, mlir::Type elementType) {
    return wrap(scalar(value, elementType));
  }
  /// The si64 numbers from 0 to below `count`.
  Tensor range(Extent count);
  mlir::Type getSi64() { return getIntegerType(64, /*isSigned=*/true); }

  template <typename Attr, typename Case>
  mlir::NamedAttribute choice(llvm::StringRef name, Case value) {
    return getNamedAttr(name, Attr::get(getContext(), value));
  }
  mlir::NamedAttribute real(llvm::StringRef name, float value) {
    return getNamedAttr(name, getF32FloatAttr(value));
  }

  KnownIntegers known;
  /// Set while a deferred function is converted, to its name and the shapes of
  /// its inputs.
  std::optional<std::pair<llvm::StringRef, llvm::ArrayRef<Shape>>> binding;
  /// The loops around the insertion point.
  unsigned loopDepth = 0;
};

Tensor operator-(Tensor x);

#define MPS_TENSOR_OPERATOR(symbol, mnemonic)                                  \
  inline Tensor operator symbol(Tensor x, Tensor y) {                          \
    return x.apply(mnemonic, {y});                                             \
  }                                                                            \
  inline Tensor operator symbol(Tensor x, double y) {                          \
    return x symbol x.constant(y);                                             \
  }                                                                            \
  inline Tensor operator symbol(double x, Tensor y) {                          \
    return y.constant(x) symbol y;                                             \
  }
MPS_TENSOR_OPERATOR(+, "add")
MPS_TENSOR_OPERATOR(-, "subtract")
MPS_TENSOR_OPERATOR(*, "multiply")
MPS_TENSOR_OPERATOR(/, "divide")
MPS_TENSOR_OPERATOR(%, "modulo")
MPS_TENSOR_OPERATOR(&, "and")
MPS_TENSOR_OPERATOR(|, "or")
MPS_TENSOR_OPERATOR(==, "equal")
MPS_TENSOR_OPERATOR(!=, "not_equal")
MPS_TENSOR_OPERATOR(<, "less")
MPS_TENSOR_OPERATOR(<=, "less_equal")
MPS_TENSOR_OPERATOR(>, "greater")
MPS_TENSOR_OPERATOR(>=, "greater_equal")
#undef MPS_TENSOR_OPERATOR

Tensor select(Tensor condition, Tensor ifTrue, Tensor ifFalse);
Tensor select(Tensor condition, Tensor ifTrue, double ifFalse);
/// These propagate NaN.
Tensor maximum(Tensor x, Tensor y);
Tensor minimum(Tensor x, Tensor y);
Tensor atLeast(Tensor x, double lowest);
Tensor concat(llvm::ArrayRef<Tensor> pieces, int64_t axis);
Tensor matmul(Tensor lhs, Tensor rhs, bool transposeLhs = false,
              bool transposeRhs = false);
/// Counts negative indices from the end of `extents`, which mps ops do not.
Tensor wrapIndices(Tensor indices, Tensor extents);
/// The axes from `begin` to below `end`.
Shape axesBetween(int64_t begin, int64_t end);

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_TENSOR_H
