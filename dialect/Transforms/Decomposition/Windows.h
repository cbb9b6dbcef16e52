// The cells of sliding windows, one axis at a time.

#ifndef MPS_DIALECT_TRANSFORMS_DECOMPOSITION_WINDOWS_H
#define MPS_DIALECT_TRANSFORMS_DECOMPOSITION_WINDOWS_H

#include "dialect/Builder/Formulas.h"
#include "dialect/IR/Window.h"

namespace mps {

/// The input cell under each tap of each window, as si64 [windows, taps].
Term getSources(GraphBuilder &builder, const WindowAxis &window);

/// Gives `axis` a new extent, adding each of its slices to the one that
/// `targets` names. A target out of range is dropped.
Term addSlices(Term slices, int64_t axis, Term targets, const Extent &extent);

/// Adds the cells of windows back where they lie. `axis` runs over the windows
/// and the next axis over their taps; the two become the input's axis.
Term foldWindows(Term cells, int64_t axis, const WindowAxis &window);

} // namespace mps

#endif // MPS_DIALECT_TRANSFORMS_DECOMPOSITION_WINDOWS_H
