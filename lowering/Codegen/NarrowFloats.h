// Conversions between f32 and the bits of narrower floats. Spelling them out
// keeps LLVM from instructions that flush subnormals, and from library calls.

#ifndef MPS_LOWERING_CODEGEN_NARROWFLOATS_H
#define MPS_LOWERING_CODEGEN_NARROWFLOATS_H

#include "lowering/Conversion/Scalar.h"

namespace mps {

Scalar widenBits(Scalar bits, mlir::FloatType narrow);

/// Rounds to nearest, with ties to even.
Scalar roundToBits(Scalar x, mlir::FloatType narrow);

} // namespace mps

#endif // MPS_LOWERING_CODEGEN_NARROWFLOATS_H
