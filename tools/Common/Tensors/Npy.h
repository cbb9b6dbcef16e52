// NumPy's .npy format, versions 1 to 3.

#ifndef MPS_TOOLS_COMMON_TENSORS_NPY_H
#define MPS_TOOLS_COMMON_TENSORS_NPY_H

#include "tools/Common/Tensors/Array.h"

namespace mps {

bool isNpy(llvm::StringRef content);

/// Takes either byte order and either axis order. Two opaque bytes are read as
/// bf16, which is how ml_dtypes saves it.
llvm::Expected<Array> parseNpy(llvm::StringRef content);

/// What comes before the bytes of `array`, whose type must be its own stand-in.
std::string formatNpyHeader(ArrayView array);

} // namespace mps

#endif // MPS_TOOLS_COMMON_TENSORS_NPY_H
