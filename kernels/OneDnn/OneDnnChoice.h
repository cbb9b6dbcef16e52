#ifndef MPS_KERNELS_ONEDNN_ONEDNNCHOICE_H
#define MPS_KERNELS_ONEDNN_ONEDNNCHOICE_H

#include "kernels/Primitive/Primitive.h"

namespace mps {

/// Whether oneDNN has tuned code here, within the limits.
bool mayUseOneDnn(CodeLimits limits);

/// Whether it also has been asked for, with MPS_KERNELS=onednn.
bool mustUseOneDnn(CodeLimits limits);

} // namespace mps

#endif // MPS_KERNELS_ONEDNN_ONEDNNCHOICE_H
