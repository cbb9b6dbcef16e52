// The tensor files of runtime/Io behind LLVM's errors, sparing a tool's inputs.

#ifndef MPS_TOOLS_COMMON_TENSORFILE_H
#define MPS_TOOLS_COMMON_TENSORFILE_H

#include "runtime/Io/Tensor.h"
#include "llvm/Support/Error.h"

namespace mps {

llvm::Expected<std::vector<NamedTensor>> readTensorFile(llvm::StringRef path);
llvm::Error checkTensorFilePath(llvm::StringRef path,
                                llvm::ArrayRef<std::string> names);
llvm::Error writeTensorFile(llvm::StringRef path,
                            llvm::ArrayRef<NamedView> tensors);

} // namespace mps

#endif // MPS_TOOLS_COMMON_TENSORFILE_H
