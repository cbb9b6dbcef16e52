// Convolutions and pooling, on a batch, channels and up to three spatial axes.

#ifndef MPS_DIALECT_IMPORT_WINDOWS_H
#define MPS_DIALECT_IMPORT_WINDOWS_H

#include "dialect/Import/Tensor.h"

namespace mps::importer {

/// How a window moves, with an entry for each spatial axis.
struct Sliding {
  Shape strides, dilations, before, after;
  PaddingStyle style = PaddingStyle::EXPLICIT;
};

int64_t getSpatialRank(Tensor x);

Tensor convolveWindows(Tensor x, Tensor weights, const Sliding &sliding,
                       int64_t groups);

/// `size` lists the result's spatial extents, or is null for the natural ones.
/// `extension` adds cells at the end of each axis before the padding comes off.
Tensor convolveTransposed(Tensor x, Tensor weights, const Sliding &sliding,
                          int64_t groups, Tensor size,
                          llvm::ArrayRef<int64_t> extension);

/// `bias` has an entry for each channel, or is null.
Tensor addBias(Tensor y, Tensor bias);

Results poolWindows(llvm::StringRef mnemonic, Tensor x, const Sliding &sliding,
                    const Shape &kernel, bool roundsUp, Attributes extra = {},
                    mlir::TypeRange moreResults = {});

/// Keeps the windows along a spatial axis of `pooled` that start before the
/// cell `end` of the padded input. mps keeps all when it rounds their count up.
Tensor keepWindowsBefore(Tensor pooled, int64_t axis, Tensor end,
                         const Sliding &sliding);

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_WINDOWS_H
