// Neural networks of the older format.

#ifndef MPS_DIALECT_IMPORT_COREML_NETWORK_NETWORK_H
#define MPS_DIALECT_IMPORT_COREML_NETWORK_NETWORK_H

#include "dialect/Import/CoreML/Features.h"
#include "dialect/Import/CoreML/Scope.h"

namespace mps::coreml {

/// Adds the outputs of the network to `values`, from which it takes its inputs.
void convertNetwork(Source &source, const ModelProto &model,
                    NamedTerms &values);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_NETWORK_NETWORK_H
