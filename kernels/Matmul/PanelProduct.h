#ifndef MPS_KERNELS_MATMUL_PANELPRODUCT_H
#define MPS_KERNELS_MATMUL_PANELPRODUCT_H

#include "kernels/Simd/Routines.h"

#include <algorithm>
#include <array>

namespace mps {

/// Multiplies a block of rows by one panel, a register tile at a time.
class PanelProduct {
public:
  PanelProduct(const simd::Routines &routines, ElementType panelType,
               int64_t columns)
      : width((columns + routines.lanes - 1) / routines.lanes * routines.lanes),
        stepBytes(width * static_cast<int64_t>(getByteWidth(panelType))),
        maxRows(routines.getMaxTileRows(width / routines.lanes)) {
    for (int64_t rows = 1; rows <= maxRows; ++rows)
      tiles[rows] =
          routines.getTileFunction(panelType, rows, width / routines.lanes);
  }

  /// The columns, padded to whole vectors.
  int64_t getWidth() const { return width; }
  int64_t getPanelBytes(int64_t depth) const { return depth * stepBytes; }

  /// `tile` describes the first row, and its prefetch is set here: the tiles
  /// fetch between them the memory that follows the panel, where the next one
  /// lies. After each, `finish(sums, firstRow, rowCount)` is called. With
  /// `reusesSums` every tile writes to the same place.
  template <typename Finish>
  void run(simd::TileProduct tile, int64_t rows, bool reusesSums,
           Finish finish) const {
    constexpr int64_t cacheLineBytes = 64;
    // Tiles of nearly one height leave no thin one, which would be slow.
    int64_t count = (rows + maxRows - 1) / maxRows;
    int64_t height = rows / count, tallCount = rows % count;
    tile.prefetch =
        static_cast<const std::byte *>(tile.panel) + getPanelBytes(tile.depth);
    tile.prefetchStep =
        std::min((stepBytes + count - 1) / count, cacheLineBytes);
    if (stepBytes > count * cacheLineBytes) {
      // Too few tiles for that: the processor's own prefetcher does better.
      tile.prefetch = static_cast<const std::byte *>(tile.panel);
      tile.prefetchStep = 0;
    }
    for (int64_t i = 0, row = 0; i < count; ++i) {
      int64_t tileRows = height + (i < tallCount ? 1 : 0);
      tiles[tileRows](tile);
      finish(tile.sums, row, tileRows);
      row += tileRows;
      tile.lhs += tileRows * tile.lhsStride;
      tile.sums += reusesSums ? 0 : tileRows * tile.sumsStride;
      tile.prefetch += tile.depth * tile.prefetchStep;
    }
  }

private:
  int64_t width, stepBytes, maxRows;
  std::array<simd::TileFunction, 9> tiles{};
};

} // namespace mps

#endif // MPS_KERNELS_MATMUL_PANELPRODUCT_H
