// The parts of conversions that several op families share.

#ifndef MPS_DIALECT_IMPORT_ONNX_FORMULAS_H
#define MPS_DIALECT_IMPORT_ONNX_FORMULAS_H

#include "dialect/Import/Onnx/Node.h"
#include "dialect/Import/Windows.h"

namespace mps::onnx {

Term logSoftmax(Term x, int64_t axis);
/// The two factors of a product and its optional bias, in f32 if they are
/// narrower floats, so that the op rounds only its result.
std::array<Term, 3> readWidened(Node &node);
Sliding readSliding(Node &node, size_t rank);
/// A convolution without bias, under the node's attributes.
Term convolve(Node &node, Term input, Term weights);

Term averagePool(Node &node, Term input);

inline bool isF8(mlir::Type type) {
  return type.isFloat() && getBitWidth(type) == 8;
}
/// To a float type, with its largest number in place of any beyond.
Term saturateTo(mlir::Type type, Term x);
/// Rounds ties to even, adds any zero point, and saturates.
Term roundTo(mlir::Type type, Term scaled, Term zeroPoint);
/// The exact si32 product of two matrices of bytes, each less any zero point.
Term multiplyIntegers(Term a, Term aZero, Term b, Term bZero);
/// Gives the bytes, their scale and their zero point.
Terms quantizeDynamically(Term x);

/// From [batch, length, heads * size] to [batch, heads, length, size], and
/// back.
Term splitHeads(Term x, const IntList &headCount);
Term mergeHeads(Term x);
/// The node's `scale`, or where that is 0 the inverse root of a head's size.
Term getScoreScale(Node &node, Term heads);
/// Turns the first `width` numbers of each head in pairs. `cos` and `sin` are
/// [batch, length, at least width / 2].
Term rotateHeads(Term x, Term cos, Term sin, Term width, bool isInterleaved);
Term normalizeByRms(Term x, Term scale, llvm::ArrayRef<int64_t> axes,
                    float epsilon);

/// A recurrent layer whose options the mps ops lack. Gives the states of every
/// step, and then an LSTM's cells. `x` goes forwards in every direction.
bool needsRecurrentLoop(Node &node, llvm::StringRef mnemonic);
Terms runRecurrentLoop(Node &node, llvm::StringRef mnemonic, Term x,
                       int64_t direction, llvm::ArrayRef<Term> initial);

/// The weight of a cell at this distance, under Keys's cubic kernel.
Term weighCubic(Term distance, double a);

/// An entry for each axis of `target`: `values` on the listed `axes`, and
/// `defaults` on the others. Null axes are the leading ones.
Term spreadOverAxes(Term values, Term axes, Term defaults, Term target);

} // namespace mps::onnx

#endif // MPS_DIALECT_IMPORT_ONNX_FORMULAS_H
