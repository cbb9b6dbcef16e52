// The text of an ML Program, as a compiled model holds it in `model.mil`.

#ifndef MPS_DIALECT_IMPORT_COREML_PROGRAMTEXT_H
#define MPS_DIALECT_IMPORT_COREML_PROGRAMTEXT_H

#include "dialect/Import/CoreML/Schema.pb.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mps::coreml {

llvm::Error parseProgram(llvm::StringRef content, ProgramProto &program);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_PROGRAMTEXT_H
