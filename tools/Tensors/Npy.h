// NumPy's .npy format, versions 1 to 3.

#ifndef MPS_TOOLS_TENSORS_NPY_H
#define MPS_TOOLS_TENSORS_NPY_H

#include "tools/Tensors/Array.h"

namespace mps {

bool isNpy(llvm::StringRef content);

/// Takes either byte order and either axis order. Two opaque bytes are read as
/// bf16, which is how ml_dtypes saves it.
llvm::Expected<Array> parseNpy(llvm::StringRef content);

/// A type that NumPy lacks, other than bf16, is written as its stand-in.
void writeNpy(ArrayView array, llvm::raw_ostream &os);

} // namespace mps

#endif // MPS_TOOLS_TENSORS_NPY_H
