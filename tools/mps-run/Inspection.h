#ifndef MPS_TOOLS_MPS_RUN_INSPECTION_H
#define MPS_TOOLS_MPS_RUN_INSPECTION_H

#include "dialect/IR/Signature.h"
#include "tools/Common/Loading.h"

namespace mps {

/// Describes a model, or only its `function` if that is not empty. A model that
/// is unsupported or lacks its weights is described with the reason; only one
/// that is damaged or invalid is an error.
llvm::Error inspectModel(llvm::StringRef path, llvm::StringRef function,
                         LoadOptions options, Tool &tool);

/// Of a compiled model, only the signature is known.
void inspectCompiled(const Signature &signature, Tool &tool);

} // namespace mps

#endif // MPS_TOOLS_MPS_RUN_INSPECTION_H
