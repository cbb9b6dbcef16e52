// PNG and JPEG files, for the ports that a model calls images.

#ifndef MPS_TOOLS_COMMON_IMAGEFILE_H
#define MPS_TOOLS_COMMON_IMAGEFILE_H

#include "runtime/Io/Tensor.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mps {

/// Tells by the file's first bytes.
bool isImageFile(llvm::StringRef path);

/// Gives f32 [1, C, H, W] with values from 0 to 255, turned upright and without
/// alpha. `colors` is a Feature's kind.
llvm::Expected<Tensor> readImage(llvm::StringRef path, llvm::StringRef colors);

/// The inverse of readImage. Values are rounded, and limited to that range.
llvm::Error writePng(llvm::StringRef path, TensorView image,
                     llvm::StringRef colors);

} // namespace mps

#endif // MPS_TOOLS_COMMON_IMAGEFILE_H
