// Models that are one function of their features: pipelines, and each kind that
// may be a stage of one.

#ifndef MPS_DIALECT_IMPORT_COREML_PIPELINE_H
#define MPS_DIALECT_IMPORT_COREML_PIPELINE_H

#include "dialect/Import/CoreML/Scope.h"

namespace mps::coreml {

void buildPipeline(Source &source, const ModelProto &model);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_PIPELINE_H
