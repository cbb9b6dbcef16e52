// The .safetensors format: a JSON header, then the data.

#ifndef MPS_TOOLS_COMMON_TENSORS_SAFETENSORS_H
#define MPS_TOOLS_COMMON_TENSORS_SAFETENSORS_H

#include "tools/Common/Tensors/Array.h"

namespace mps {

bool isSafetensors(llvm::StringRef content);

/// Gives the arrays sorted by name.
llvm::Expected<std::vector<NamedArray>>
parseSafetensors(llvm::StringRef content);

/// A type that the format lacks is written as its stand-in.
void writeSafetensors(llvm::ArrayRef<NamedView> arrays, llvm::raw_ostream &os);

} // namespace mps

#endif // MPS_TOOLS_COMMON_TENSORS_SAFETENSORS_H
