// Tensors and shapes as they are typed on a command line.

#ifndef MPS_TOOLS_COMMON_LITERAL_H
#define MPS_TOOLS_COMMON_LITERAL_H

#include "runtime/Io/Tensor.h"
#include "llvm/Support/Error.h"

namespace mps {

/// Reads IREE's spelling: "2x2xf32=1,2,3,4", "2x2xi32=[1 2][3 4]", the splat
/// "4xf16=0.5", the scalar "f32=1" or "2xcomplex<f32>=1+2j,3".
llvm::Expected<Tensor> parseLiteral(llvm::StringRef text);

/// Reads "2x3" or "2,3". The empty string is the shape of a scalar. Where an
/// extent may be open, "?" gives MPS_DYNAMIC.
llvm::Expected<std::vector<int64_t>> parseShape(llvm::StringRef text,
                                                bool mayBeOpen = false);

} // namespace mps

#endif // MPS_TOOLS_COMMON_LITERAL_H
