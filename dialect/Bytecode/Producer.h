// Who wrote a bytecode file.

#ifndef MPS_DIALECT_BYTECODE_PRODUCER_H
#define MPS_DIALECT_BYTECODE_PRODUCER_H

#include "dialect/Bytecode/Version.h"
#include "llvm/ADT/StringRef.h"

namespace mps {

/// The revision of our guesses at the format. Raise it when one is corrected,
/// and keep reading the older ones.
inline constexpr uint64_t formatRevision = 1;

inline constexpr llvm::StringLiteral ownProducerPrefix = "mps-cpu format ";

inline std::string getOwnProducer() {
  return ownProducerPrefix.str() + std::to_string(formatRevision);
}

/// Nothing unless we wrote the file.
inline std::optional<uint64_t> getFormatRevision(llvm::StringRef producer) {
  uint64_t revision = 0;
  if (!producer.consume_front(ownProducerPrefix) ||
      producer.consumeInteger(10, revision))
    return std::nullopt;
  return revision;
}

/// Only Apple's tools and ours know the dialect, and so give it a version.
inline bool isAppleWritten(llvm::StringRef producer,
                           std::optional<Version> dialectVersion) {
  return dialectVersion && !getFormatRevision(producer);
}

} // namespace mps

#endif // MPS_DIALECT_BYTECODE_PRODUCER_H
