// The inner loops of our own kernels. They are written once, in the headers of
// this folder, and compiled for each instruction set.

#ifndef MPS_KERNELS_SIMD_ROUTINES_H
#define MPS_KERNELS_SIMD_ROUTINES_H

#include "kernels/Simd/CodeRoutines.h"

namespace mps::simd {

/// sums = lhs * panel, for a few rows. Each sum is one chain of multiply-adds
/// in order of depth, so the size of a tile never changes its bits.
struct TileProduct {
  const float *lhs;
  int64_t lhsStride;
  /// [depth, width], where the width is a whole number of vectors.
  const void *panel;
  int64_t depth;
  float *sums;
  int64_t sumsStride;
  /// Adds the finished chain to what `sums` holds.
  bool accumulates;
  /// Memory that a later tile reads, and how far to move in it at each step.
  const std::byte *prefetch;
  int64_t prefetchStep;
};

using TileFunction = void (*)(const TileProduct &);

/// sums = lhs * panels, for one row and `rowVectors` vectors of whole panels.
/// One narrow panel would leave each multiply-add waiting for the last.
struct RowProduct {
  const float *lhs;
  const std::byte *panels;
  size_t panelBytes;
  int64_t depth;
  float *sums;
  bool accumulates;
};

inline constexpr int rowVectors = 8;

/// sums = lhs * rhs, for one row and a matrix that is read a row at a time,
/// where it lies.
struct RowSweep {
  const float *lhs;
  const void *rhs;
  /// The columns fill whole vectors.
  int64_t rhsStride, depth, columns;
  float *sums;
};

/// Copies a matrix with any strides into rows. Strides count elements.
struct MatrixCopy {
  const void *source;
  int64_t rowStride, columnStride;
  int64_t rows, columns;
  void *target;
  int64_t targetStride;
  /// 2 or 4.
  size_t elementBytes;
};

/// Distances in floats, in the source and in the weights.
struct TapOffset {
  int64_t source = 0;
  int64_t weights = 0;
};

/// For each channel of a run of cells, the sum over a box of taps.
struct TapRun {
  /// Both point at the first tap. Without weights, the source holds products.
  const float *source, *weights;
  int64_t counts[3];
  TapOffset steps[3];
  int64_t cells, cellStride, channels;
  /// [cells, channels].
  float *sums;
  int64_t sumsStride;
  /// Above 1, each channel sums all those of its group, and a tap has a row of
  /// weights for each of them. It is 2, 4 or 8, and the channels fill
  /// `fixedLanes`.
  int64_t groupSize = 1;
};

/// One tile of a Winograd convolution, whose side is 2 more than its output's.
struct WinogradInput {
  /// The channels of each cell, row by row.
  const float *const *cells;
  int64_t channels;
  float *transformed;
  int64_t positionStride;
};

struct WinogradOutput {
  const float *products;
  int64_t positionStride;
  int64_t channels;
  /// [row, column, channels].
  float *sums;
};

/// Normalises `length` elements that lie `stride` apart, for `count`
/// neighbours.
struct SoftmaxRun {
  const float *input;
  float *result;
  int64_t length, stride, count;
  /// How far on the row lies that will be normalised next.
  int64_t nextDistance = 0;
};

/// The finite interpolation points of F(4, 3) are 0 and these with both signs.
/// They give a third of the error of the usual 1 and 2.
inline constexpr float winogradNear = 0.625F, winogradFar = 1.5F;

/// Sums in the lanes of a vector are the same everywhere if the lanes are.
inline constexpr int fixedLanes = 16;

struct Routines {
  const char *name;
  int64_t lanes;
  /// The most columns in a panel; a multiple of `fixedLanes`.
  int64_t panelWidth;

  int64_t (*getMaxTileRows)(int64_t vectors);
  TileFunction (*getTileFunction)(ElementType panelType, int64_t rows,
                                  int64_t vectors);
  void (*multiplyRow)(ElementType panelType, const RowProduct &);
  void (*sweepRows)(ElementType rhsType, const RowSweep &);
  CodeFunction (*getCodeFunction)(CodeFormat);
  void (*copyMatrix)(const MatrixCopy &);
  /// Copies past the cache, which spares reading the target first. Other
  /// threads see the bytes only after a fence.
  void (*stream)(const std::byte *source, size_t byteCount, std::byte *target);
  /// Converts f32, f16 or bf16 elements.
  void (*widen)(ElementType type, const void *source, int64_t count,
                float *target);
  void (*sumTaps)(const TapRun &);
  /// For outputs of side 2 or 4. Channels must fill whole vectors.
  void (*transformInput)(int64_t side, const WinogradInput &);
  /// Returns whether all the sums are finite.
  bool (*transformOutput)(int64_t side, const WinogradOutput &);
  void (*softmax)(const SoftmaxRun &);
};

/// The best that both `limit` and this CPU allow. All give the same bits,
/// except that SSE2 rounds each product unless `isDeterministic`.
const Routines &getRoutines(InstructionSet limit, bool isDeterministic);

extern const Routines baselineRoutines;
#ifdef __x86_64__
extern const Routines fusedSse2Routines, avx2Routines, avx512Routines;
#endif

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_ROUTINES_H
