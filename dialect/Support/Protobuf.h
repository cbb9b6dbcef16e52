// Parsing protocol buffers, with errors that tell a limit from damage.

#ifndef MPS_DIALECT_SUPPORT_PROTOBUF_H
#define MPS_DIALECT_SUPPORT_PROTOBUF_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace google::protobuf {
class MessageLite;
} // namespace google::protobuf

namespace mps {

/// False if `bytes` are damaged or past a limit.
bool mergeMessage(google::protobuf::MessageLite &message,
                  llvm::StringRef bytes);

/// Says why the file `bytes`, a model of `format`, could not be parsed.
llvm::Error explainBadMessage(llvm::StringRef bytes, llvm::StringRef format);

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_PROTOBUF_H
