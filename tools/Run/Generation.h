#ifndef MPS_TOOLS_RUN_GENERATION_H
#define MPS_TOOLS_RUN_GENERATION_H

#include "dialect/Model/Signature.h"
#include "tools/Support/Console.h"
#include "tools/Tensors/Array.h"

namespace mps {

using NamedShape = std::pair<std::string, std::vector<int64_t>>;

/// An input for each argument, the same on every machine: floats from -1 to 1,
/// and integers that are 0 or 1, so that they are valid as indices. A dynamic
/// extent that `shapes` does not give is 1.
llvm::Expected<std::vector<NamedArray>>
generateInputs(const Signature &signature, llvm::ArrayRef<NamedShape> shapes,
               uint64_t seed, Console &console);

} // namespace mps

#endif // MPS_TOOLS_RUN_GENERATION_H
