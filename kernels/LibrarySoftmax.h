#ifndef MPS_KERNELS_LIBRARYSOFTMAX_H
#define MPS_KERNELS_LIBRARYSOFTMAX_H

#include "kernels/Primitive.h"

namespace mps {

/// Over the middle axis of `input`, by oneDNN.
std::unique_ptr<Primitive> createLibrarySoftmax(const PrimitiveOperand &input);

} // namespace mps

#endif // MPS_KERNELS_LIBRARYSOFTMAX_H
