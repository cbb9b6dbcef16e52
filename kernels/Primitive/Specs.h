// What the compiler asks of each primitive. Operands are dense and row-major,
// and come in the order that each comment names them.

#ifndef MPS_KERNELS_PRIMITIVE_SPECS_H
#define MPS_KERNELS_PRIMITIVE_SPECS_H

#include "kernels/Base/ElementType.h"
#include "kernels/Base/Fields.h"
#include "kernels/Base/InstructionSet.h"

#include <variant>
#include <vector>

namespace mps {

struct ContractionInput {
  ElementType type = ElementType::F32;
  std::vector<int64_t> shape;
  /// It is the same in every run, and is given to `pack` alone.
  bool isPacked = false;

  size_t getByteCount() const;
  MPS_FIELDS(type, shape, isPacked)
};

/// Weights that are held as codes. The operand then has a byte for each, as
/// [column, depth], and a convolution's depth is [spatial..., channel].
/// Parameters of f32 follow them.
struct WeightCoding {
  enum class Kind : uint8_t {
    None,
    /// A weight is scale * (code - zero), rounded. The parameters are the
    /// scales [column, block], and then any zeros likewise.
    Affine,
    /// The parameters are [palette, entry], and are rounded already.
    Palette,
    /// As Affine, but each block of an input row is first rounded to multiples
    /// of 1/127 of its largest magnitude. The codes have 4 bits, and nothing
    /// else is rounded.
    Blocks,
    /// The input is ui8, and the sums are the si32 of (input - zero) * (code -
    /// its column's zero). The parameters are the latter zeros.
    Integer,
  };

  Kind kind = Kind::None;
  /// 4 or 8.
  int64_t bits = 8;
  /// The steps of depth that share a scale: all, or a multiple of 8. Or the
  /// columns that share a palette.
  int64_t blockSize = 1;
  int64_t paletteSize = 0;
  ElementType rounding = ElementType::F32;
  bool hasZeros = false;
  /// That of all codes unless `hasZeros`, or that of an integer input.
  int64_t zero = 0;

  explicit operator bool() const { return kind != Kind::None; }
  MPS_FIELDS(kind, bits, blockSize, paletteSize, rounding, hasZeros, zero)
};

/// What a matmul and a convolution share. The operands are the input, the
/// weights, and either the f32 sums or an EpilogueFunction and its operands.
struct Contraction {
  static constexpr size_t epiloguePosition = 2;

  /// Of f32, unless the coding says otherwise.
  ContractionInput input;
  /// Of f32, f16 or bf16, or with a coding of ui8.
  ContractionInput weights;
  std::vector<int64_t> sumsShape;
  /// 0 without an epilogue.
  size_t epilogueOperandCount = 0;
  /// Only for one matrix of weights: no batch, no groups and no transposed
  /// convolution.
  WeightCoding coding;

  size_t getOperandCount() const { return 3 + epilogueOperandCount; }
  MPS_FIELDS(input, weights, sumsShape, epilogueOperandCount, coding)
};

/// The shapes have one rank, and batch axes broadcast from 1 on either side.
struct MatmulSpec {
  Contraction contraction;
  bool transposeLhs = false;
  bool transposeRhs = false;
  /// An f32, by which each element of f32 weights is multiplied first.
  double rhsScale = 1;
  /// Each element of the input was widened from bf16.
  bool holdsBF16 = false;

  MPS_FIELDS(contraction, transposeLhs, transposeRhs, rhsScale, holdsBF16)
};

/// How the forward convolution's window moves along one spatial axis.
struct WindowSpec {
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t padBefore = 0;
  int64_t padAfter = 0;
  MPS_FIELDS(stride, dilation, padBefore, padAfter)
};

/// Takes [N, spatial..., C] to [N, spatial..., O], or if transposed the other
/// way. The weights are [O, C / groups, spatial...] in both.
struct ConvolutionSpec {
  Contraction contraction;
  std::vector<WindowSpec> windows;
  int64_t groups = 1;
  bool isTransposed = false;
  /// Products are summed as they stand, so sums of integers are exact.
  bool isExact = false;
  MPS_FIELDS(contraction, windows, groups, isTransposed, isExact)
};

/// softmax(scores) times values, along the scores' last axis. Neither product
/// packs an input or transposes its left one, and the second does not broadcast
/// that. The operands are the queries, the keys and the values; the inputs of
/// the three epilogues in turn; the three EpilogueFunctions, each of which may
/// be null; and the result. The first two epilogues give f32.
struct AttentionSpec {
  MatmulSpec scores, context;
  /// Of the epilogue after the softmax, as in a Contraction.
  size_t weightsEpilogueOperandCount = 0;
  /// The scores' epilogue may hide keys, and takes each score one way only: as
  /// a sum grows, its result never both rises and falls.
  bool hasMask = false;

  MPS_FIELDS(scores, context, weightsEpilogueOperandCount, hasMask)
};

/// An input and a result [outer, length, inner], with lines along the middle.
struct Lines {
  int64_t outer = 1, length = 1, inner = 1;
  MPS_FIELDS(outer, length, inner)
};

/// Normalises lines of f32.
struct SoftmaxSpec {
  Lines lines;
  MPS_FIELDS(lines)
};

/// From lines of si64 keys, the si32 positions that sort each, stably.
struct SortSpec {
  Lines lines;
  MPS_FIELDS(lines)
};

/// Transforms lines of f32 pairs, without scaling.
struct FourierSpec {
  Lines lines;
  bool isInverse = false;
  MPS_FIELDS(lines, isInverse)
};

/// Inverts f32 matrices [batch, order, order].
struct InverseSpec {
  int64_t batch = 1, order = 1;
  MPS_FIELDS(batch, order)
};

/// Copies a strided view of the input to the result.
struct TransposeSpec {
  /// 2 or 4.
  int64_t elementBytes = 4;
  int64_t inputElements = 0;
  /// Of the view, in elements.
  std::vector<int64_t> shape, strides;
  int64_t offset = 0;
  MPS_FIELDS(elementBytes, inputElements, shape, strides, offset)
};

/// Non-maximum suppression. From f32 boxes [images, boxes, 4], f32 scores
/// [images, boxes, classes] and si64 labels [images, boxes], which count only
/// with one class, it gives the si32 positions to keep, then -1s.
struct SuppressionSpec {
  int64_t imageCount = 1, boxCount = 1, classCount = 1;
  double maxOverlap = 0, minScore = 0;
  bool isPerClass = false;
  /// A box is a centre and a size, not two corners.
  bool hasCenters = false;
  MPS_FIELDS(imageCount, boxCount, classCount, maxOverlap, minScore, isPerClass,
             hasCenters)
};

using PrimitiveSpec = std::variant<MatmulSpec, ConvolutionSpec, AttentionSpec,
                                   SoftmaxSpec, SortSpec, FourierSpec,
                                   InverseSpec, TransposeSpec, SuppressionSpec>;

/// As a profile shows it.
std::string_view getName(const PrimitiveSpec &spec);

/// Null for other primitives, which pack nothing.
const Contraction *getContraction(const PrimitiveSpec &spec);
size_t getPackedBytes(const PrimitiveSpec &spec);

/// What the code of any primitive must keep to.
struct CodeLimits {
  /// It uses no more than this, nor than the CPU has.
  InstructionSet maxInstructionSet = InstructionSet::Any;
  /// The results have the same bits on any CPU and at any thread count.
  bool isDeterministic = false;
  MPS_FIELDS(maxInstructionSet, isDeterministic)
};

} // namespace mps

#endif // MPS_KERNELS_PRIMITIVE_SPECS_H
