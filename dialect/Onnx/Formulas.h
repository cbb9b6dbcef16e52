// The parts of conversions that several op families share.

#ifndef MPS_DIALECT_ONNX_FORMULAS_H
#define MPS_DIALECT_ONNX_FORMULAS_H

#include "dialect/Onnx/Node.h"

namespace mps::onnx {

/// log(1 + x), accurate for small x.
Tensor log1p(Tensor x);
Tensor logSoftmax(Tensor x, int64_t axis);
/// The largest along the kept `axes`, or 0 if that is not finite. Subtracting
/// it keeps an exponential from overflowing.
Tensor getShift(Tensor x, Tensor axes);

/// As NumPy's, for vectors and integers too.
Tensor multiplyMatrices(Tensor lhs, Tensor rhs);
/// A convolution without bias, under the node's attributes.
Tensor convolve(Node &node, Tensor input, Tensor weights);

/// The weight of a cell at this distance, under Keys's cubic kernel.
Tensor weighCubic(Tensor distance, double a);

/// Reverses the first `lengths[i]` steps of each batch entry i.
Tensor reverseSequences(Tensor x, Tensor lengths, int64_t timeAxis,
                        int64_t batchAxis);

/// An entry for each axis of `target`: `values` on the listed `axes`, and
/// `defaults` on the others. Null axes are the leading ones.
Tensor spreadOverAxes(Tensor values, Tensor axes, Tensor defaults,
                      Tensor target);

struct Trip {
  /// Null to go on.
  Tensor condition;
  Results carried;
  /// Stacked over the trips, along a new first axis.
  Results scanned;
};

/// Runs `body` on a rank-0 index, the condition and the carried values. A null
/// `count` or `condition` is no limit. Gives the carried values, then the
/// scanned ones.
Results buildLoop(
    Emitter &emitter, Tensor count, Tensor condition,
    llvm::ArrayRef<Tensor> initial,
    llvm::function_ref<Trip(Tensor, Tensor, llvm::ArrayRef<Tensor>)> body);

} // namespace mps::onnx

#endif // MPS_DIALECT_ONNX_FORMULAS_H
