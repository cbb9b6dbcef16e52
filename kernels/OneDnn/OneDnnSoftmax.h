#ifndef MPS_KERNELS_ONEDNN_ONEDNNSOFTMAX_H
#define MPS_KERNELS_ONEDNN_ONEDNNSOFTMAX_H

#include "kernels/Primitive/Primitive.h"

namespace mps {

/// Over the middle axis of `input`, by oneDNN.
std::unique_ptr<Primitive> createOneDnnSoftmax(const PrimitiveOperand &input);

} // namespace mps

#endif // MPS_KERNELS_ONEDNN_ONEDNNSOFTMAX_H
