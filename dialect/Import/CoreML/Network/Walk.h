// Converts a network's layers in turn, with its branches and loops.

#ifndef MPS_DIALECT_IMPORT_COREML_NETWORK_WALK_H
#define MPS_DIALECT_IMPORT_COREML_NETWORK_WALK_H

#include "dialect/Import/CoreML/Features.h"
#include "dialect/Import/CoreML/Scope.h"

namespace mps::coreml {

/// `blobs` has the inputs, in f32, and gains all that the layers write.
void convertLayers(Source &source, const NetworkProto &network,
                   NamedTerms &blobs);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_NETWORK_WALK_H
