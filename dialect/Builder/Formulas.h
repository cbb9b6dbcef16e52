// What several decompositions or importers spell out of mps ops.

#ifndef MPS_DIALECT_BUILDER_FORMULAS_H
#define MPS_DIALECT_BUILDER_FORMULAS_H

#include "dialect/Builder/GraphBuilder.h"

namespace mps {

/// log(1 + x), accurate for small x.
Term log1p(Term x);
/// exp(x) - 1, accurate for small x.
Term expm1(Term x);
/// The same in fewer ops, only for x <= 0.
Term expm1OfNegative(Term x);
Term softplus(Term x);
Term softsign(Term x);
Term hardSigmoid(Term x, double alpha, double beta);
Term geluByTanh(Term x);

/// Reduces over `axes`, and keeps a NaN.
struct Reducer {
  using Formula = Term (Reducer::*)(Term) const;

  /// The op reduction_`kind`.
  Term operator()(llvm::StringRef kind, Term x) const;
  Term sumOfSquares(Term x) const;
  Term l1Norm(Term x) const;
  Term l2Norm(Term x) const;
  Term logSum(Term x) const;
  Term logSumExp(Term x) const;

  Term axes;
  bool keepsAxes;
};

/// Local response normalisation over `size` channels, of which `before` precede
/// the one that is scaled.
Term normalizeLocally(Term x, int64_t size, int64_t before, double alpha,
                      double beta, double bias);

/// The same bytes as another type, which scales the last axis.
Term reinterpret(Term x, mlir::Type type);
/// The same bits as another type of that width.
Term bitcast(Term x, mlir::Type type);
Term makeComplex(Term real, Term imaginary);

/// As NumPy's, for vectors and integers too. A vector is not transposed.
Term multiplyMatrices(Term lhs, Term rhs, bool transposeLhs = false,
                      bool transposeRhs = false);
Term einsum(std::string equation, llvm::ArrayRef<Term> inputs);

/// Into `count` equal parts of a bound extent.
Terms splitEvenly(Term x, int64_t axis, int64_t count);
/// Repeats the entry of each block, so that `blocks` broadcasts to `shape`.
/// Both are bound, and the blocks must fit.
Term spreadBlocks(Term blocks, const Extents &shape);
/// Takes off what the negative amounts say. Both have one for each axis.
Term crop(Term x, Term before, Term after);
/// Likewise, and adds what the others say. A null `fill` is 0.
Term padWithConstant(Term x, Term before, Term after, Term fill);
/// Turns `axis` into two: the windows that fit, and the cells of each.
Term takeWindows(Term x, int64_t axis, Term size, Term step);
/// depth_to_space_2d or space_to_depth_2d, on [batch, depth, height, width].
Term moveDepthBlocks(llvm::StringRef mnemonic, Term x, int64_t size,
                     bool isPixelShuffle);

/// With a new `axis` of extent `depth`, true where `indices` point along it.
Term findHot(Term indices, const IntList &depth, int64_t axis);
/// Counts negative indices from the end of `extents`, which mps ops do not.
Term wrapIndices(Term indices, Term extents);
/// The indices of a gather_nd or scatter_nd, with the negative ones wrapped.
Term getCoordinates(Term x, Term indices, int64_t batchRank);
/// Calls a scatter op on a base, its updates and the attribute of a mode.
using Scatter = llvm::function_ref<Term(Term, Term, mlir::NamedAttribute)>;
/// Under min and max it keeps a NaN, which the ops do not.
Term scatterKeepingNans(Scatter scatter, Term x, Term updates,
                        ScatterMode mode);
/// Reverses the first `lengths[i]` steps of each batch entry i.
Term reverseSequences(Term x, Term lengths, int64_t timeAxis,
                      int64_t batchAxis);

/// Boxes are given by their lowest and highest corners, along the last axis.
Term getIntersectionOverUnion(Term lowA, Term highA, Term lowB, Term highB);

/// `count` numbers from `start` on, or none if it is negative.
Term makeSequence(Term start, Term step, Term count);
/// As NumPy's arange, in f32, f64 or si64.
Term makeRange(Term start, Term limit, Term step);

} // namespace mps

#endif // MPS_DIALECT_BUILDER_FORMULAS_H
