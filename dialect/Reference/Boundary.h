// What lies beyond the border of a tensor.

#ifndef MPS_DIALECT_REFERENCE_BOUNDARY_H
#define MPS_DIALECT_REFERENCE_BOUNDARY_H

#include "dialect/Reference/Grid.h"

namespace mps {

/// The element of a real tensor at any index, however far outside. The modes
/// that read nothing there give `fill`, as do all modes on an empty tensor.
double readBeyond(const Grid &grid, Index index, PaddingMode mode, double fill);

} // namespace mps

#endif // MPS_DIALECT_REFERENCE_BOUNDARY_H
