// f32 functions as straight-line arithmetic, which vectorises and gives the
// same bits on every CPU. They hold over the whole range, subnormals included.

#ifndef MPS_LOWERING_CONVERSION_TRANSCENDENTALS_H
#define MPS_LOWERING_CONVERSION_TRANSCENDENTALS_H

#include "lowering/Conversion/Scalar.h"

namespace mps {

Scalar exp(Scalar x);
Scalar erf(Scalar x);
Scalar sigmoid(Scalar x);
Scalar swish(Scalar x);
Scalar gelu(Scalar x);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_TRANSCENDENTALS_H
