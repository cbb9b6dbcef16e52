// The inner loops on weights that are held as codes.

#ifndef MPS_KERNELS_SIMD_CODEROUTINES_H
#define MPS_KERNELS_SIMD_CODEROUTINES_H

#include "kernels/Base/ElementType.h"
#include "kernels/Base/InstructionSet.h"

namespace mps::simd {

/// A strip holds the codes of this many columns. Each column has a word of 32
/// bits for every 4 or 8 steps of depth, and the words of one step lie side by
/// side. Step i of a word is in its byte i % 4, in the low half before the
/// high.
inline constexpr int64_t stripColumns = 16;
inline constexpr int64_t stripRowBytes = 4 * stripColumns;

/// The most strips that one call takes, and the most entries that a palette is
/// read past its start.
inline constexpr int64_t maxStrips = 4, paletteReach = 256;

/// Consecutive strips.
struct Strips {
  const std::byte *first;
  int64_t count, bytesEach;
  /// Where in each its parameters lie, in rows of a word for each column. They
  /// are: for each block its scales and then any zeros; or each column's first
  /// entry in `palettes`; or, for integers, what the sums start at and then the
  /// zeros, and then any WordList.
  int64_t parametersOffset;
  int64_t blockDepth;
  bool hasZeros;
  float zero;
  const float *palettes;
};

/// For some steps of depth, which start at a word.
struct CodeRun {
  Strips strips;
  int64_t firstStep, depth;
  /// Null to write the weights as [step, column], up to the end of the last
  /// word. Otherwise a row of whole words, which is multiplied as by a
  /// RowProduct.
  const float *lhs;
  float *target;
  int64_t targetStride;
  bool accumulates;
};

using CodeFunction = void (*)(const CodeRun &);

struct CodeFormat {
  int64_t bits;
  ElementType rounding;
  /// How many entries the palettes of one strip span. 0 for scales.
  int64_t paletteSpan;
};

/// Some CPUs add byte products only in 16 bits, which large codes would
/// saturate. So the words of a strip are sorted by what they allow. This is
/// followed by the first step of each word, as a uint32_t, in that order.
struct WordList {
  /// Before this, a sum may take two products each of two words in a row.
  uint32_t smallEnd;
  /// Before this, it may take two products. The rest need wider products.
  uint32_t mediumEnd;
};

/// Rows of bytes times strips. The depth fills whole words.
struct IntegerProduct {
  Strips strips;
  const uint8_t *lhs;
  int64_t lhsStride, rows, depth;
  /// Of each row's bytes. Null if all the zeros are 0.
  const uint32_t *rowSums;
  /// si32, or f32 for blocks. Its rows are `maxStrips` strips apart.
  void *sums;
};

/// A row of f32 becomes its signed bytes, and for each block a BlockFacts.
struct BlockFacts {
  float scale, sum;
};

struct IntegerRoutines {
  const char *name;
  /// What is taken off a code of 8 bits, for the dot product to read it
  /// rightly.
  int codeOffset;
  bool needsWordList;
  void (*multiply)(const IntegerProduct &);
  uint32_t (*sumBytes)(const uint8_t *bytes, int64_t count);
  /// The blocks fill whole vectors of 16.
  void (*roundRow)(const float *row, int64_t depth, int64_t blockDepth,
                   uint8_t *target);
  /// On rows from roundRow, and codes of 4 bits.
  void (*multiplyBlocks)(const IntegerProduct &);
};

/// All give the same bits. Dot-product instructions are used only if there is
/// no limit.
const IntegerRoutines &getIntegerRoutines(InstructionSet limit);

extern const IntegerRoutines baselineIntegerRoutines;
#ifdef __x86_64__
extern const IntegerRoutines avx2IntegerRoutines, avxVnniRoutines,
    avx512IntegerRoutines, avx512VnniRoutines;
#else
extern const IntegerRoutines neonDotRoutines;
#endif

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_CODEROUTINES_H
