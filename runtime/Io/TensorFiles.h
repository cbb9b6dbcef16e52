// Files of tensors: .npy, .npz and .safetensors. A fault is thrown with the
// path, as std::invalid_argument, or as std::runtime_error for lack of memory.

#ifndef MPS_RUNTIME_IO_TENSORFILES_H
#define MPS_RUNTIME_IO_TENSORFILES_H

#include "runtime/Io/Tensor.h"

namespace mps {

/// Tells the formats apart by content. The one tensor of a .npy has no name.
std::vector<NamedTensor> readTensors(const std::string &path);

/// Checks, before the work is done, that `path` can take tensors of these
/// names.
void checkTensorPath(const std::string &path,
                     std::span<const std::string> names);

/// Replaces `path` only once all of the new content is on disk. The extension
/// names the format, and a type that this lacks is written as its stand-in.
void writeTensors(const std::string &path, std::vector<NamedView> tensors);

} // namespace mps

#endif // MPS_RUNTIME_IO_TENSORFILES_H
