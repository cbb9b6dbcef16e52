#ifndef MPS_KERNELS_ROWMAP_H
#define MPS_KERNELS_ROWMAP_H

#include "kernels/ConvolutionShape.h"

#include <algorithm>

namespace mps {

struct RowRange {
  int64_t begin = 0, end = 0;

  int64_t size() const { return end - begin; }
};

/// Which rows of a contraction's input each row of its result reads. A row is
/// the last axis. Rows form lines, and lines lie along `axis` in each image.
struct RowMap {
  int64_t rowCount, inputColumns, resultColumns;
  ConvolutionAxis axis;
  int64_t inputLineRows = 1, resultLineRows = 1;

  /// Each row reads the row at its own place.
  static RowMap pointwise(int64_t rows, int64_t depth, int64_t columns) {
    return {rows, depth, columns, {.inputExtent = rows, .outputExtent = rows}};
  }

  /// For a convolution that is not transposed.
  static RowMap of(const ConvolutionShape &shape) {
    RowMap map = pointwise(shape.getResultCells(), shape.inputChannels,
                           shape.outputChannels);
    if (std::ranges::all_of(shape.axes, &ConvolutionAxis::isPointwise))
      return map;
    map.axis = shape.axes.front();
    map.inputLineRows =
        shape.getSourceCells() / shape.batch / map.axis.inputExtent;
    map.resultLineRows = map.rowCount / shape.batch / map.axis.outputExtent;
    return map;
  }

  /// Neither end of it moves back as those of `rows` move on.
  RowRange getInputRows(RowRange rows) const {
    auto locate = [&](int64_t row, int64_t offset) {
      int64_t line = row / resultLineRows;
      int64_t start = line % axis.outputExtent * axis.stride - axis.padBefore;
      return (line / axis.outputExtent * axis.inputExtent +
              std::clamp<int64_t>(start + offset, 0, axis.inputExtent)) *
             inputLineRows;
    };
    return {locate(rows.begin, 0),
            locate(rows.end - 1, (axis.kernelExtent - 1) * axis.dilation + 1)};
  }
};

} // namespace mps

#endif // MPS_KERNELS_ROWMAP_H
