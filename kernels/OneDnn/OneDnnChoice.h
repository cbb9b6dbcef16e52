#ifndef MPS_KERNELS_ONEDNN_ONEDNNCHOICE_H
#define MPS_KERNELS_ONEDNN_ONEDNNCHOICE_H

#include "kernels/Primitive/Primitive.h"

namespace mps {

/// Whether oneDNN has tuned code here, within the limits of `spec`.
bool mayUseOneDnn(const PrimitiveSpec &spec);

/// Whether it also has been asked for, with MPS_KERNELS=onednn.
bool mustUseOneDnn(const PrimitiveSpec &spec);

} // namespace mps

#endif // MPS_KERNELS_ONEDNN_ONEDNNCHOICE_H
