#ifndef MPS_KERNELS_PRIMITIVE_ROWMAP_H
#define MPS_KERNELS_PRIMITIVE_ROWMAP_H

#include "kernels/Primitive/ConvolutionShape.h"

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
  bool isTransposed = false;

  /// Each row reads the row at its own place.
  static RowMap pointwise(int64_t rows, int64_t depth, int64_t columns) {
    return {rows, depth, columns, {.inputExtent = rows, .outputExtent = rows}};
  }

  static RowMap of(const ConvolutionShape &shape) {
    RowMap map = pointwise(shape.getResultCells(), shape.getSourceChannels(),
                           shape.getResultChannels());
    if (std::ranges::all_of(shape.axes, &ConvolutionAxis::isPointwise))
      return map;
    map.axis = shape.axes.front();
    map.isTransposed = shape.isTransposed;
    map.inputLineRows =
        shape.getSourceCells() / shape.batch / map.getInputLines();
    map.resultLineRows = map.rowCount / shape.batch / map.getResultLines();
    return map;
  }

  // Of one image.
  int64_t getInputLines() const {
    return isTransposed ? axis.outputExtent : axis.inputExtent;
  }
  int64_t getResultLines() const {
    return isTransposed ? axis.inputExtent : axis.outputExtent;
  }

  /// The input's lines that one of the result reads, padding included.
  RowRange getReach(int64_t line) const {
    int64_t span = (axis.kernelExtent - 1) * axis.dilation;
    if (!isTransposed) {
      int64_t start = line * axis.stride - axis.padBefore;
      return {start, start + span + 1};
    }
    int64_t padded = line + axis.padBefore;
    return {(padded - span + axis.stride - 1) / axis.stride,
            padded / axis.stride + 1};
  }

  /// Neither end of it moves back as those of `rows` move on.
  RowRange getInputRows(RowRange rows) const {
    auto locate = [&](int64_t row, int64_t RowRange::*end) {
      int64_t line = row / resultLineRows;
      int64_t reached = getReach(line % getResultLines()).*end;
      return (line / getResultLines() * getInputLines() +
              std::clamp<int64_t>(reached, 0, getInputLines())) *
             inputLineRows;
    };
    return {locate(rows.begin, &RowRange::begin),
            locate(rows.end - 1, &RowRange::end)};
  }
};

} // namespace mps

#endif // MPS_KERNELS_PRIMITIVE_ROWMAP_H
