// Copies that transpose or widen.

#ifndef MPS_KERNELS_SIMD_COPY_H
#define MPS_KERNELS_SIMD_COPY_H

#include "kernels/Simd/Routines.h"
#include "kernels/Simd/Vector.h"

#include <utility>

namespace mps::simd {

/// Alternates the lanes of `a` and `b`, from lane `First` of each.
template <int First, typename Row, int... Lane>
MPS_INLINE Row interleave(Row a, Row b, std::integer_sequence<int, Lane...>) {
  return __builtin_shufflevector(
      a, b, (First + Lane / 2 + Lane % 2 * sizeof...(Lane))...);
}

/// Interleaving the two halves log2(n) times transposes a square.
template <int Lanes, typename Bits>
MPS_INLINE void transposeSquare(const Bits *source, int64_t sourceStride,
                                Bits *target, int64_t targetStride) {
  using Row = Vector<Bits, Lanes>;
  constexpr auto lanes = std::make_integer_sequence<int, Lanes>();
  Row rows[Lanes], next[Lanes];
#pragma unroll
  for (int i = 0; i < Lanes; ++i) {
    rows[i] = load<Row>(source + i * sourceStride);
    __builtin_prefetch(source + (i + Lanes) * sourceStride, /*rw=*/0,
                       /*locality=*/2);
  }
#pragma unroll
  for (int done = 1; done < Lanes; done *= 2) {
#pragma unroll
    for (int i = 0; i < Lanes / 2; ++i) {
      next[2 * i] = interleave<0>(rows[i], rows[i + Lanes / 2], lanes);
      next[2 * i + 1] =
          interleave<Lanes / 2>(rows[i], rows[i + Lanes / 2], lanes);
    }
#pragma unroll
    for (int i = 0; i < Lanes; ++i)
      rows[i] = next[i];
  }
#pragma unroll
  for (int i = 0; i < Lanes; ++i)
    store(target + i * targetStride, rows[i]);
}

/// The start of the vector that covers `position`; the last one overlaps.
template <int Lanes>
MPS_INLINE int64_t clampToFit(int64_t position, int64_t extent) {
  return position + Lanes <= extent ? position : extent - Lanes;
}

template <typename Bits>
MPS_INLINE void copyLine(const Bits *source, int64_t sourceStride, Bits *target,
                         int64_t targetStride, int64_t count) {
#pragma clang loop vectorize(disable)
  for (int64_t i = 0; i < count; ++i)
    store(target + i * targetStride, load<Bits>(source + i * sourceStride));
}

template <typename Target, typename Bits>
void copyElements(MatrixCopy copy) {
  constexpr int lanes = Target::lanes;
  // Rows are too short for the processor's own prefetcher.
  constexpr int64_t rowsAhead = 8;
  const auto *source = static_cast<const Bits *>(copy.source);
  auto *target = static_cast<Bits *>(copy.target);
  if (copy.columnStride == 1 && copy.columns >= lanes) {
    for (int64_t row = 0; row < copy.rows; ++row)
      for (int64_t next = 0; next < copy.columns; next += lanes) {
        int64_t column = clampToFit<lanes>(next, copy.columns);
        __builtin_prefetch(source + (row + rowsAhead) * copy.rowStride + column,
                           /*rw=*/0, /*locality=*/2);

        store(
            target + row * copy.targetStride + column,
            load<Vector<Bits, lanes>>(source + row * copy.rowStride + column));
      }
  } else if (copy.rowStride == 1 && copy.rows >= lanes &&
             copy.columns >= lanes) {
    for (int64_t nextColumn = 0; nextColumn < copy.columns; nextColumn += lanes)
      for (int64_t nextRow = 0; nextRow < copy.rows; nextRow += lanes) {
        int64_t row = clampToFit<lanes>(nextRow, copy.rows);
        int64_t column = clampToFit<lanes>(nextColumn, copy.columns);
        transposeSquare<lanes>(
            source + row + column * copy.columnStride, copy.columnStride,
            target + row * copy.targetStride + column, copy.targetStride);
      }
  } else if (copy.rows <= copy.columns || copy.columns >= lanes) {
    for (int64_t row = 0; row < copy.rows; ++row)
      copyLine(source + row * copy.rowStride, copy.columnStride,
               target + row * copy.targetStride, 1, copy.columns);
  } else {
    for (int64_t column = 0; column < copy.columns; ++column)
      copyLine(source + column * copy.columnStride, copy.rowStride,
               target + column, copy.targetStride, copy.rows);
  }
}

template <typename Target>
void copyMatrix(const MatrixCopy &copy) {
  if (copy.elementBytes == 2)
    copyElements<Target, uint16_t>(copy);
  else
    copyElements<Target, uint32_t>(copy);
}

template <typename Target>
void stream(const std::byte *source, size_t byteCount, std::byte *target) {
  constexpr size_t lineBytes = 64;
  using Line = Vector<uint32_t, lineBytes / 4>;
  size_t done = -reinterpret_cast<uintptr_t>(target) % lineBytes;
  done = done < byteCount ? done : byteCount;
  __builtin_memcpy(target, source, done);
  for (; done + lineBytes <= byteCount; done += lineBytes)
    __builtin_nontemporal_store(load<Line>(source + done),
                                reinterpret_cast<Line *>(target + done));
  __builtin_memcpy(target + done, source + done, byteCount - done);
}

template <typename Target, typename Format>
void widenElements(const void *source, int64_t count, float *target) {
  constexpr int lanes = Target::lanes;
  const auto *bits = static_cast<const Format::Bits *>(source);
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes)
    store(target + i, loadWidened<Target, lanes>(Format(), bits + i));
  for (; i < count; ++i)
    store(target + i, loadWidened<Target, 1>(Format(), bits + i));
}

template <typename Target>
void widen(ElementType type, const void *source, int64_t count, float *target) {
  if (type == ElementType::F16)
    widenElements<Target, F16>(source, count, target);
  else if (type == ElementType::BF16)
    widenElements<Target, BF16>(source, count, target);
  else
    widenElements<Target, F32>(source, count, target);
}

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_COPY_H
