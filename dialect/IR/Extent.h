// Extents that are formulas in the sizes of a run, and their algebra.

#ifndef MPS_DIALECT_IR_EXTENT_H
#define MPS_DIALECT_IR_EXTENT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <compare>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mps {

struct Factor;
struct Monomial;

/// A symbol stands for a number from 0 to this.
inline constexpr int64_t maxSymbolValue = INT32_MAX;

/// A constant, or a polynomial in factors that only a run knows. Its numbers
/// wrap modulo 2^64.
///
/// `==` compares forms, so extents that differ by it may still be equal in a
/// run. Symbols.h has the tests that a meaning may rest on.
class Extent {
public:
  Extent(int64_t constant = 0) : constant(constant) {}
  explicit Extent(Factor factor);
  static Extent ofSymbol(unsigned index);

  bool isConstant() const { return !terms; }
  /// As the `?` of a type that is not bound yet. Arithmetic ignores that.
  bool isUnknown() const { return !terms && constant == INT64_MIN; }

  int64_t getConstantPart() const { return constant; }
  /// The rest, with the highest degree first.
  llvm::ArrayRef<Monomial> getTerms() const;

  /// Code that takes an extent as a number stays right, since this ties the
  /// compiled form to the extent's present value. See Symbols.h.
  operator int64_t() const { return terms ? pin() : constant; }

  static Extent add(const Extent &a, const Extent &b);
  static Extent multiply(const Extent &a, const Extent &b);
  /// An order of forms, which is the same in every process.
  static std::strong_ordering compare(const Extent &a, const Extent &b);

  Extent operator-() const { return multiply(*this, -1); }
  Extent &operator+=(const Extent &other) { return *this = add(*this, other); }
  Extent &operator*=(const Extent &other) {
    return *this = multiply(*this, other);
  }

  /// Rebuilds it from the inside out. `replace` may give a factor's stand-in.
  Extent rewrite(
      llvm::function_ref<std::optional<Extent>(const Factor &)> replace) const;
  int64_t evaluate(llvm::ArrayRef<int64_t> symbols) const;

  /// Its value where every symbol is of an ordinary size, for choices that
  /// only affect speed.
  double estimate() const;

  /// How many factors it takes to write it out.
  size_t getSize() const;

  /// For example "2 * n0 + 1". `nameSymbol` may give other names.
  std::string
  str(llvm::function_ref<std::string(unsigned)> nameSymbol = nullptr) const;

private:
  /// Sorts the terms, and joins those with the same factors.
  Extent(std::vector<Monomial> terms, int64_t constant);
  static Extent addForms(const Extent &a, const Extent &b);
  static Extent multiplyForms(const Extent &a, const Extent &b);
  int64_t pin() const;

  int64_t constant = 0;
  std::shared_ptr<const std::vector<Monomial>> terms;
};

/// What a polynomial cannot take apart.
struct Factor {
  enum class Kind : uint8_t { Symbol, Quotient, Minimum, Maximum };

  /// The factor of this kind of other operands, simplified.
  Extent with(const Extent &newLhs, const Extent &newRhs) const;

  std::strong_ordering operator<=>(const Factor &other) const;
  bool operator==(const Factor &other) const { return (*this <=> other) == 0; }

  Kind kind = Kind::Symbol;
  unsigned symbol = 0;
  Extent lhs, rhs;
};

struct Monomial {
  Extent toExtent() const;

  int64_t coefficient = 1;
  /// Sorted, and never empty.
  std::vector<Factor> factors;
};

inline Extent Extent::add(const Extent &a, const Extent &b) {
  if (a.terms || b.terms)
    return addForms(a, b);
  return static_cast<int64_t>(static_cast<uint64_t>(a.constant) + b.constant);
}

inline Extent Extent::multiply(const Extent &a, const Extent &b) {
  if (a.terms || b.terms)
    return multiplyForms(a, b);
  return static_cast<int64_t>(static_cast<uint64_t>(a.constant) * b.constant);
}

/// These operands keep the built-in operators, which would pin, from applying.
template <typename A, typename B>
concept ExtentOperands = (std::same_as<A, Extent> &&
                          (std::same_as<B, Extent> || std::integral<B>)) ||
                         (std::integral<A> && std::same_as<B, Extent>);

template <typename A, typename B>
  requires ExtentOperands<A, B>
Extent operator+(const A &a, const B &b) {
  return Extent::add(a, b);
}

template <typename A, typename B>
  requires ExtentOperands<A, B>
Extent operator-(const A &a, const B &b) {
  return Extent::add(a, -Extent(b));
}

template <typename A, typename B>
  requires ExtentOperands<A, B>
Extent operator*(const A &a, const B &b) {
  return Extent::multiply(a, b);
}

template <typename A, typename B>
  requires ExtentOperands<A, B>
bool operator==(const A &a, const B &b) {
  return Extent::compare(a, b) == 0;
}

template <typename A, typename B>
  requires ExtentOperands<A, B>
bool operator!=(const A &a, const B &b) {
  return !(a == b);
}

llvm::hash_code hash_value(const Extent &extent); // NOLINT: LLVM's name.

/// For sets and maps.
struct ExtentOrder {
  bool operator()(const Extent &a, const Extent &b) const {
    return Extent::compare(a, b) < 0;
  }
};

/// These round down and up. The divisor must be positive where the result
/// matters.
Extent floorDiv(const Extent &dividend, const Extent &divisor);
Extent ceilDiv(const Extent &dividend, const Extent &divisor);
Extent minOf(const Extent &a, const Extent &b);
Extent maxOf(const Extent &a, const Extent &b);

/// The quotient of long division, and what it leaves. Their signs are any.
std::pair<Extent, Extent> dividePolynomials(const Extent &dividend,
                                            const Extent &divisor);
/// Nothing unless the form shows that no remainder is left.
std::optional<Extent> divideExactly(const Extent &dividend,
                                    const Extent &divisor);

/// The greatest common divisor of its numbers.
int64_t getContent(const Extent &extent);

/// True if a <= b whatever the symbols are. False may mean that no proof was
/// found.
bool isProvablyAtMost(const Extent &a, const Extent &b);

/// A shape, or another list of extents.
struct Extents : llvm::SmallVector<Extent, 4> {
  using SmallVector::SmallVector;
  Extents(llvm::ArrayRef<Extent> list) : SmallVector(list) {}
  Extents(const llvm::SmallVectorImpl<Extent> &list)
      : SmallVector(list.begin(), list.end()) {}
  Extents(llvm::ArrayRef<int64_t> numbers)
      : SmallVector(numbers.begin(), numbers.end()) {}
  Extents(const llvm::SmallVectorImpl<int64_t> &numbers)
      : SmallVector(numbers.begin(), numbers.end()) {}

  Extents takeFront(size_t count) const { return ref().take_front(count); }
  Extents takeBack(size_t count) const { return ref().take_back(count); }
  Extents dropFront(size_t count = 1) const { return ref().drop_front(count); }
  Extents dropBack(size_t count = 1) const { return ref().drop_back(count); }
  /// The entries at `positions`, as for a permutation.
  Extents pick(llvm::ArrayRef<int64_t> positions) const;

  bool isConstant() const;
  Extent getProduct() const;
  /// The row-major strides of this shape.
  Extents getStrides() const;
  /// Pins each entry.
  llvm::SmallVector<int64_t> toNumbers() const;

private:
  llvm::ArrayRef<Extent> ref() const { return *this; }
};

inline llvm::hash_code hash_value(const Extents &list) { // NOLINT: as above.
  return llvm::hash_combine_range(list);
}

} // namespace mps

#endif // MPS_DIALECT_IR_EXTENT_H
