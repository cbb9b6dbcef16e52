#ifndef MPS_LOWERING_AOT_WEIGHTSFILE_H
#define MPS_LOWERING_AOT_WEIGHTSFILE_H

#include "lowering/Aot/StaticProgram.h"
#include "runtime/Aot/Artifact.h"

namespace mps {

WeightsDescription layOutWeights(const StaticProgram &compiled,
                                 llvm::StringRef fileName);

void writeWeights(const StaticProgram &compiled,
                  const WeightsDescription &description, llvm::raw_ostream &os);

} // namespace mps

#endif // MPS_LOWERING_AOT_WEIGHTSFILE_H
