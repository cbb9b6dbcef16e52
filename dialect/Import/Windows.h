// Convolutions and pooling, on a batch, channels and up to three spatial axes.

#ifndef MPS_DIALECT_IMPORT_WINDOWS_H
#define MPS_DIALECT_IMPORT_WINDOWS_H

#include "dialect/Import/ImportBuilder.h"

namespace mps::importer {

/// How a window moves, with an entry for each spatial axis.
struct Sliding {
  Shape strides, dilations, before, after;
  PaddingStyle style = PaddingStyle::EXPLICIT;
};

int64_t getSpatialRank(Term x);

Term convolveWindows(Term x, Term weights, const Sliding &sliding,
                     int64_t groups);

/// `size` lists the result's spatial extents, or is null for the natural ones.
/// `extension` adds cells at the end of each axis before the padding comes off.
Term convolveTransposed(Term x, Term weights, const Sliding &sliding,
                        int64_t groups, Term size,
                        llvm::ArrayRef<int64_t> extension);

/// `bias` has an entry for each channel, or is null.
Term addBias(Term y, Term bias);

Terms poolWindows(llvm::StringRef mnemonic, Term x, const Sliding &sliding,
                  const Shape &kernel, bool roundsUp, Attributes extra = {},
                  mlir::TypeRange moreResults = {});

/// Keeps the windows along a spatial axis of `pooled` that start before the
/// cell `end` of the padded input. mps keeps all when it rounds their count up.
Term keepWindowsBefore(Term pooled, int64_t axis, Term end,
                       const Sliding &sliding);

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_WINDOWS_H
