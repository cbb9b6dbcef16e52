// Index arithmetic that knows the range of its variables. That is what lets a
// reshape and its inverse cancel, which MLIR's affine expressions cannot do.

#ifndef MPS_LOWERING_SCHEDULE_INDEXSPACE_H
#define MPS_LOWERING_SCHEDULE_INDEXSPACE_H

#include "dialect/IR/Extent.h"
#include "mlir/IR/AffineMap.h"
#include "llvm/ADT/SmallVector.h"

#include <map>

namespace mps {

using IndexVariable = unsigned;

/// A constant plus multiples of variables, modulo 2^64 as in the emitted code.
/// A real index is far smaller, so it is right even if a coefficient wrapped.
struct IndexExpr {
  /// No coefficient is zero.
  std::map<IndexVariable, Extent> terms;
  Extent constant;

  IndexExpr(int64_t constant = 0) : constant(constant) {}
  IndexExpr(Extent constant) : constant(std::move(constant)) {}
  static IndexExpr of(IndexVariable variable);

  Extent getCoefficient(IndexVariable variable) const;

  IndexExpr operator+(const IndexExpr &other) const;
  IndexExpr operator-(const IndexExpr &other) const;
  IndexExpr operator*(const Extent &factor) const;
  std::strong_ordering operator<=>(const IndexExpr &other) const;
  bool operator==(const IndexExpr &other) const {
    return (*this <=> other) == 0;
  }
};

using Indices = std::vector<IndexExpr>;

/// About how many times a loop over `extent` runs, and at least once.
double estimateTrips(const Extent &extent);

/// The row-major offset of `indices` in `shape`.
IndexExpr linearize(llvm::ArrayRef<IndexExpr> indices, const Extents &shape);

/// Owns the variables: loop counters, and quotients of expressions in them.
/// They are numbered in the order of their creation.
class IndexSpace {
public:
  struct Quotient {
    /// Never negative.
    IndexExpr dividend;
    Extent divisor = 1;

    bool operator<(const Quotient &other) const {
      return std::tuple(dividend, IndexExpr(divisor)) <
             std::tuple(other.dividend, IndexExpr(other.divisor));
    }
  };

  /// A counter from 0 to `extent`, nested in the loop `parent`.
  IndexVariable addLoop(const Extent &extent,
                        std::optional<IndexVariable> parent);

  /// A nest over `shape`. An extent of 1 gets no loop.
  Indices addLoops(const Extents &shape);

  /// The dividend's value must lie within 2^61 of 0, whatever its terms are.
  IndexExpr floorDiv(const IndexExpr &dividend, const Extent &divisor);
  Indices delinearize(const IndexExpr &offset, const Extents &shape);
  /// The operands are the map's dimensions, and then its symbols.
  Indices apply(mlir::AffineMap map, llvm::ArrayRef<IndexExpr> operands);

  /// True if that follows from the form, or because no extent is negative.
  bool isNotNegative(const Extent &value) const;

  Extent getExtent(IndexVariable loop) const { return variables[loop].max + 1; }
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

  /// About how often the body of `loop` runs in all; once if there is no loop.
  double getRunCount(std::optional<IndexVariable> loop) const;

  /// How much `expr` grows with each step of `loop`, if that is regular.
  std::optional<Extent> getStride(const IndexExpr &expr,
                                  IndexVariable loop) const;

  /// Given the extents of the first loops, splits one that a reshape divides,
  /// so that the division goes away. Returns whether there was one.
  bool splitOneLoop(Extents &extents) const;

private:
  /// A quotient would vanish if this loop ran as an outer loop and an inner
  /// one of `innerExtent`.
  struct Split {
    IndexVariable loop;
    Extent outerExtent, innerExtent;
  };
  struct Variable {
    /// No variable is negative.
    Extent max;
    /// The variable itself, or the loops of its dividend.
    llvm::SmallVector<IndexVariable> loops;
    double runCount = 1;
    unsigned divisionDepth = 0;
    std::optional<Quotient> quotient;
  };

  double estimateMagnitude(const IndexExpr &expr) const;
  /// Nothing if the terms are too large to bound without overflow, or if the
  /// sign of one is unknown.
  std::optional<std::pair<Extent, Extent>>
  getRange(const IndexExpr &expr) const;
  /// The quotient, if it is the same for all values of this range.
  std::optional<Extent> divideRange(const std::pair<Extent, Extent> &range,
                                    const Extent &divisor) const;
  Extent getCommonFactor(const Extent &coefficient,
                         const Extent &divisor) const;
  /// The quotient, if the terms that are no multiples cannot change it.
  std::optional<IndexExpr> dropLowTerms(const IndexExpr &dividend,
                                        const Extent &divisor) const;
  /// The dividend lies from 0 to `maxDividend`.
  IndexExpr addQuotient(const Quotient &quotient, const Extent &maxDividend);
  void noteExtent(const Extent &extent);
  IndexExpr evaluate(mlir::AffineExpr expr, llvm::ArrayRef<IndexExpr> dims,
                     llvm::ArrayRef<IndexExpr> symbols);

  std::vector<Variable> variables;
  std::map<Quotient, IndexVariable> quotients;
  llvm::SmallVector<Split> splits;
  /// The extents that have been met, and whose forms could be negative.
  Extents doubtfulExtents;
};

} // namespace mps

#endif // MPS_LOWERING_SCHEDULE_INDEXSPACE_H
