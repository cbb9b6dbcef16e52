// Matching arrays to the arguments of a function.

#ifndef MPS_TOOLS_COMMON_RUNNING_BINDING_H
#define MPS_TOOLS_COMMON_RUNNING_BINDING_H

#include "dialect/IR/Signature.h"
#include "lowering/Driver/Engine.h"
#include "runtime/Io/Tensor.h"
#include "tools/Common/Console.h"

namespace mps {

/// The index of the argument with this name.
llvm::Expected<size_t> findArgument(const Signature &signature,
                                    llvm::StringRef name);

/// Gives what Engine::run takes. Inputs without a name go, in order, to the
/// arguments that no input names, and an optional one that is left over takes
/// its default. NumPy's default types, f64 and si64, are
/// converted with a note, as is f32 for f16; any other must be the argument's
/// own.
llvm::Expected<std::vector<Tensor>>
bindInputs(llvm::ArrayRef<NamedTensor> inputs, const Signature &signature,
           Precision precision, Console &console);

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_BINDING_H
