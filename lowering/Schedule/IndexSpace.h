// Index arithmetic that knows the range of its variables. That is what lets a
// reshape and its inverse cancel, which MLIR's affine expressions cannot do.

#ifndef MPS_LOWERING_SCHEDULE_INDEXSPACE_H
#define MPS_LOWERING_SCHEDULE_INDEXSPACE_H

#include "mlir/IR/AffineMap.h"
#include "llvm/ADT/SmallVector.h"

#include <map>

namespace mps {

using IndexVariable = unsigned;

/// A constant plus multiples of variables, modulo 2^64 as in the emitted code.
/// A real index is far smaller, so it is right even if a coefficient wrapped.
struct IndexExpr {
  /// No coefficient is zero.
  std::map<IndexVariable, int64_t> terms;
  int64_t constant = 0;

  IndexExpr(int64_t constant = 0) : constant(constant) {}
  static IndexExpr of(IndexVariable variable);

  int64_t getCoefficient(IndexVariable variable) const;

  IndexExpr operator+(const IndexExpr &other) const;
  IndexExpr operator-(const IndexExpr &other) const;
  IndexExpr operator*(int64_t factor) const;
  auto operator<=>(const IndexExpr &) const = default;
};

using Indices = std::vector<IndexExpr>;

/// The product modulo 2^64.
int64_t multiplyWrapping(int64_t a, int64_t b);

/// The row-major offset of `indices` in `shape`.
IndexExpr linearize(llvm::ArrayRef<IndexExpr> indices,
                    llvm::ArrayRef<int64_t> shape);

/// Owns the variables: loop counters, and quotients of expressions in them.
/// They are numbered in the order of their creation.
class IndexSpace {
public:
  struct Quotient {
    /// Never negative.
    IndexExpr dividend;
    int64_t divisor = 1;
    auto operator<=>(const Quotient &) const = default;
  };

  /// A counter from 0 to `extent`, nested in the loop `parent`.
  IndexVariable addLoop(int64_t extent, std::optional<IndexVariable> parent);

  /// A nest over `shape`. An extent of 1 gets no loop.
  Indices addLoops(llvm::ArrayRef<int64_t> shape);

  /// The dividend's value must lie within 2^61 of 0, whatever its terms are.
  IndexExpr floorDiv(const IndexExpr &dividend, int64_t divisor);
  Indices delinearize(const IndexExpr &offset, llvm::ArrayRef<int64_t> shape);
  Indices apply(mlir::AffineMap map, llvm::ArrayRef<IndexExpr> dims);

  int64_t getExtent(IndexVariable loop) const {
    return variables[loop].max + 1;
  }
  const std::optional<Quotient> &getQuotient(IndexVariable variable) const {
    return variables[variable].quotient;
  }

  /// The loops that the variable depends on, in ascending order.
  llvm::ArrayRef<IndexVariable> getLoops(IndexVariable variable) const {
    return variables[variable].loops;
  }

  /// The most divisions that any of `indices` takes, one after another.
  unsigned getDivisionDepth(llvm::ArrayRef<IndexExpr> indices) const;

  /// The innermost loop in which any of `indices` changes.
  std::optional<IndexVariable>
  getInnermostLoop(llvm::ArrayRef<IndexExpr> indices) const;

  /// How often the body of `loop` runs in all; once if there is no loop.
  double getRunCount(std::optional<IndexVariable> loop) const;

  /// How much `expr` grows with each step of `loop`, if that is regular.
  std::optional<int64_t> getStride(const IndexExpr &expr,
                                   IndexVariable loop) const;

  /// Given the extents of the first loops, splits one that a reshape divides,
  /// so that the division goes away. Returns whether there was one.
  bool splitOneLoop(llvm::SmallVectorImpl<int64_t> &extents) const;

private:
  /// A quotient would vanish if this loop ran as an outer loop and an inner
  /// one of `innerExtent`.
  struct Split {
    IndexVariable loop;
    int64_t innerExtent;
  };
  struct Variable {
    /// No variable is negative.
    int64_t max = 0;
    /// The variable itself, or the loops of its dividend.
    llvm::SmallVector<IndexVariable> loops;
    double runCount = 1;
    unsigned divisionDepth = 0;
    std::optional<Quotient> quotient;
  };

  /// Nothing if the terms are too large to bound without overflow.
  std::optional<std::pair<int64_t, int64_t>>
  getRange(const IndexExpr &expr) const;
  /// The quotient, if the terms that are no multiples cannot change it.
  std::optional<IndexExpr> dropLowTerms(const IndexExpr &dividend,
                                        int64_t divisor) const;
  /// The dividend lies from 0 to `maxDividend`.
  IndexExpr addQuotient(const Quotient &quotient, int64_t maxDividend);
  IndexExpr evaluate(mlir::AffineExpr expr, llvm::ArrayRef<IndexExpr> dims);

  std::vector<Variable> variables;
  std::map<Quotient, IndexVariable> quotients;
  llvm::SmallVector<Split> splits;
};

} // namespace mps

#endif // MPS_LOWERING_SCHEDULE_INDEXSPACE_H
