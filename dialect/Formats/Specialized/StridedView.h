#ifndef MPS_DIALECT_FORMATS_SPECIALIZED_STRIDEDVIEW_H
#define MPS_DIALECT_FORMATS_SPECIALIZED_STRIDEDVIEW_H

#include "dialect/Builder/GraphBuilder.h"

namespace mps {

/// What an mps_spi.strided_array_view shows of `stored`, the tensor of static
/// shape that its source holds. Offset and strides count elements.
mlir::FailureOr<mlir::Value> readStridedView(GraphBuilder &builder,
                                             mlir::Operation *view,
                                             mlir::Value stored);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_SPECIALIZED_STRIDEDVIEW_H
