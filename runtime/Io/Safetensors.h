// The .safetensors format: a JSON header, then the data.

#ifndef MPS_RUNTIME_IO_SAFETENSORS_H
#define MPS_RUNTIME_IO_SAFETENSORS_H

#include "runtime/Io/PendingFile.h"
#include "runtime/Io/Tensor.h"

namespace mps {

bool isSafetensors(std::string_view content);

/// Takes what isSafetensors does, and gives the tensors sorted by name.
std::vector<NamedTensor> parseSafetensors(std::string_view content);

/// The format must have the types.
void writeSafetensors(std::vector<NamedView> tensors, PendingFile &file);

} // namespace mps

#endif // MPS_RUNTIME_IO_SAFETENSORS_H
