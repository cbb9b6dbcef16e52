// The functions of an ML Program.

#ifndef MPS_DIALECT_IMPORT_COREML_PROGRAM_H
#define MPS_DIALECT_IMPORT_COREML_PROGRAM_H

#include "dialect/Import/CoreML/Features.h"
#include "dialect/Import/CoreML/Scope.h"

namespace mps::coreml {

/// Builds a function for each of the model's.
void buildProgram(Source &source, const ModelProto &model);

/// Converts the default function in place, and adds its outputs to `values`.
void inlineProgram(Source &source, const ModelProto &model, NamedTerms &values);

/// Of the model and its stages. A later conversion must not find files that
/// were replaced meanwhile.
void readAllWeights(const ModelProto &model, ConstantReader &constants);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_PROGRAM_H
