// The parts of conversions that several op families share.

#ifndef MPS_DIALECT_IMPORT_ONNX_FORMULAS_H
#define MPS_DIALECT_IMPORT_ONNX_FORMULAS_H

#include "dialect/Import/Onnx/Node.h"

namespace mps::onnx {

Term logSoftmax(Term x, int64_t axis);
/// The two factors of a product and its optional bias, in f32 if they are
/// narrower floats, so that the op rounds only its result.
std::array<Term, 3> readWidened(Node &node);
/// A convolution without bias, under the node's attributes.
Term convolve(Node &node, Term input, Term weights);

Term averagePool(Node &node, Term input);

/// Rounds ties to even, adds any zero point, and saturates.
Term roundTo(mlir::Type type, Term scaled, Term zeroPoint);
/// The exact si32 product of two matrices of bytes, each less any zero point.
Term multiplyIntegers(Term a, Term aZero, Term b, Term bZero);
/// Gives the bytes, their scale and their zero point.
Terms quantizeDynamically(Term x);

/// The weight of a cell at this distance, under Keys's cubic kernel.
Term weighCubic(Term distance, double a);

/// An entry for each axis of `target`: `values` on the listed `axes`, and
/// `defaults` on the others. Null axes are the leading ones.
Term spreadOverAxes(Term values, Term axes, Term defaults, Term target);

} // namespace mps::onnx

#endif // MPS_DIALECT_IMPORT_ONNX_FORMULAS_H
