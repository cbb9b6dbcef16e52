#ifndef MPS_LOWERING_AOT_ENTRYOBJECT_H
#define MPS_LOWERING_AOT_ENTRYOBJECT_H

#include "lowering/Driver/Target.h"
#include "runtime/Aot/Artifact.h"

namespace mps {

/// An ELF object that ties `artifact` and its kernels to the runtime. It
/// defines the symbols of runtime/Api/Handles.h, and `openSymbol`, unless that
/// is empty, as another name of the OpenFunction.
std::string emitEntryObject(const Artifact &artifact, const Target &target,
                            llvm::StringRef openSymbol);

} // namespace mps

#endif // MPS_LOWERING_AOT_ENTRYOBJECT_H
