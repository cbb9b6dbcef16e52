#ifndef MPS_KERNELS_ONEDNNSOFTMAX_H
#define MPS_KERNELS_ONEDNNSOFTMAX_H

#include "kernels/Primitive.h"

namespace mps {

/// Over the middle axis of `input`, by oneDNN.
std::unique_ptr<Primitive> createOneDnnSoftmax(const PrimitiveOperand &input);

} // namespace mps

#endif // MPS_KERNELS_ONEDNNSOFTMAX_H
