// NumPy's .npy format, versions 1 to 3.

#ifndef MPS_RUNTIME_IO_NPY_H
#define MPS_RUNTIME_IO_NPY_H

#include "runtime/Io/Tensor.h"

namespace mps {

inline constexpr std::string_view pickleFault =
    "this holds pickled Python objects, which are never loaded; save numeric "
    "arrays as .npz or .safetensors";

bool isNpy(std::string_view content);

/// Takes either byte order and either axis order. Two opaque bytes are read as
/// bf16, which is how ml_dtypes saves it.
Tensor parseNpy(std::string_view content);

/// What comes before the bytes of `tensor`, whose type is its own stand-in.
std::string formatNpyHeader(TensorView tensor);

} // namespace mps

#endif // MPS_RUNTIME_IO_NPY_H
