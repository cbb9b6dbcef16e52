#ifndef MPS_DIALECT_REFERENCE_WINDOWS_H
#define MPS_DIALECT_REFERENCE_WINDOWS_H

#include "dialect/IR/Window.h"
#include "dialect/Reference/Grid.h"

namespace mps {

/// Visits the taps of the window at `output` in row-major order, each with the
/// index of its input cell, which may lie outside. It covers the last axes.
inline void forEachTap(
    llvm::ArrayRef<WindowAxis> window, const Index &output,
    llvm::function_ref<void(const Index &tap, const Index &cell)> visit) {
  size_t first = output.size() - window.size();
  Index cell = output;
  forEachIndex(collect(window, &WindowAxis::kernelExtent),
               [&](const Index &tap) {
                 for (auto [i, axis] : llvm::enumerate(window))
                   cell[first + i] = output[first + i] * axis.stride +
                                     tap[i] * axis.dilation - axis.padBefore;
                 visit(tap, cell);
               });
}

} // namespace mps

#endif // MPS_DIALECT_REFERENCE_WINDOWS_H
