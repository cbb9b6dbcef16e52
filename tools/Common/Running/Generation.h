#ifndef MPS_TOOLS_COMMON_RUNNING_GENERATION_H
#define MPS_TOOLS_COMMON_RUNNING_GENERATION_H

#include "dialect/IR/Signature.h"
#include "runtime/Io/Tensor.h"
#include "tools/Common/Console.h"

namespace mps {

using NamedShape = std::pair<std::string, std::vector<int64_t>>;

/// An input for each argument, the same on every machine: floats from -1 to 1,
/// and integers that are 0 or 1, so that they are valid as indices. A dynamic
/// extent that `shapes` does not give is 1.
llvm::Expected<std::vector<NamedTensor>>
generateInputs(const Signature &signature, llvm::ArrayRef<NamedShape> shapes,
               uint64_t seed, Console &console);

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_GENERATION_H
