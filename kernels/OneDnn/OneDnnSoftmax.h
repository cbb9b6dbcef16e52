#ifndef MPS_KERNELS_ONEDNN_ONEDNNSOFTMAX_H
#define MPS_KERNELS_ONEDNN_ONEDNNSOFTMAX_H

#include "kernels/Primitive/Primitive.h"

namespace mps {

std::unique_ptr<Primitive> createOneDnnSoftmax(Lines lines);

} // namespace mps

#endif // MPS_KERNELS_ONEDNN_ONEDNNSOFTMAX_H
