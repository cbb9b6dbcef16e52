// The C header that goes with a compiled model.

#ifndef MPS_LOWERING_AOT_HEADER_H
#define MPS_LOWERING_AOT_HEADER_H

#include "runtime/Aot/Artifact.h"
#include "llvm/Support/raw_ostream.h"

namespace mps {

/// Opens every such header, and marks it as safe to replace.
inline constexpr llvm::StringLiteral headerMark = "/* Written by mps-compile.";

/// `api` is the text of mps_cpu.h, so that no other header is needed.
void writeHeader(const Artifact &artifact, llvm::StringRef openSymbol,
                 llvm::StringRef api, llvm::raw_ostream &os);

} // namespace mps

#endif // MPS_LOWERING_AOT_HEADER_H
