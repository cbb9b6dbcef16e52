// Ops that several formats have and mps lacks, spelled out.

#ifndef MPS_DIALECT_IMPORT_FORMULAS_H
#define MPS_DIALECT_IMPORT_FORMULAS_H

#include "dialect/Import/Tensor.h"

namespace mps::importer {

/// log(1 + x), accurate for small x.
Tensor log1p(Tensor x);
/// exp(x) - 1, accurate for small x, and only for x <= 0.
Tensor expm1OfNegative(Tensor x);
Tensor softplus(Tensor x);
/// Keeps NaN, which mps.clamp does not.
Tensor clip(Tensor x, Tensor lowest, Tensor highest);
Tensor hardSigmoid(Tensor x, double alpha, double beta);
Tensor geluByTanh(Tensor x);

/// `attributes` are those of a reduction.
Tensor logSumExp(Tensor x, Tensor axes, Attributes attributes);
/// Local response normalisation over `size` channels, of which `before` precede
/// the one that is scaled.
Tensor normalizeLocally(Tensor x, int64_t size, int64_t before, double alpha,
                        double beta, double bias);

/// As NumPy's, for vectors and integers too.
Tensor multiplyMatrices(Tensor lhs, Tensor rhs);
Tensor einsum(std::string equation, llvm::ArrayRef<Tensor> inputs);

/// Into `count` parts, which are equal unless `sizes` is given.
Results splitAlong(Tensor x, int64_t axis, int64_t count, Tensor sizes);
Tensor gatherAlong(Tensor x, Tensor indices, int64_t axis);
/// The indices of a gather_nd or scatter_nd, with the negative ones wrapped.
Tensor getCoordinates(Tensor x, Tensor indices, int64_t batchRank);
/// Reverses the first `lengths[i]` steps of each batch entry i.
Tensor reverseSequences(Tensor x, Tensor lengths, int64_t timeAxis,
                        int64_t batchAxis);

/// `count` numbers from `start` on, or none if it is negative.
Tensor makeSequence(Tensor start, Tensor step, Tensor count);
/// As NumPy's arange, in f32 or si64.
Tensor makeRange(Tensor start, Tensor limit, Tensor step);

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_FORMULAS_H
