// Files of tensors: .npy, .npz and .safetensors.

#ifndef MPS_TOOLS_COMMON_TENSORS_TENSORFILE_H
#define MPS_TOOLS_COMMON_TENSORS_TENSORFILE_H

#include "tools/Common/Tensors/Array.h"

namespace mps {

/// Tells the formats apart by content. The one array of a .npy has no name.
llvm::Expected<std::vector<NamedArray>> readTensorFile(llvm::StringRef path);

/// Checks, before the work is done, that `path` can take `count` arrays.
llvm::Error checkTensorFilePath(llvm::StringRef path, size_t count);

/// Writes atomically, in the format that the extension names.
llvm::Error writeTensorFile(llvm::StringRef path,
                            llvm::ArrayRef<NamedView> arrays);

} // namespace mps

#endif // MPS_TOOLS_COMMON_TENSORS_TENSORFILE_H
