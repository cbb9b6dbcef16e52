// Non-maximum suppression, as an op and as a kind of model.

#ifndef MPS_DIALECT_IMPORT_COREML_SUPPRESSION_H
#define MPS_DIALECT_IMPORT_COREML_SUPPRESSION_H

#include "dialect/Import/CoreML/Features.h"

namespace mps::coreml {

/// Adds the outputs of a `nonMaximumSuppression` model to `values`.
void convertSuppression(ImportBuilder &builder, const ModelProto &model,
                        NamedTerms &values);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_SUPPRESSION_H
