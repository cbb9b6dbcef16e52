// Who wrote a bytecode file.

#ifndef MPS_DIALECT_FORMATS_BYTECODE_PRODUCER_H
#define MPS_DIALECT_FORMATS_BYTECODE_PRODUCER_H

#include "dialect/Formats/Bytecode/Version.h"
#include "llvm/ADT/StringRef.h"

namespace mps {

/// The revision of our guesses at the format. Raise it when one is corrected,
/// and keep reading the older ones; see dialect/Formats/Migration.h.
inline constexpr uint64_t formatRevision = 2;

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

inline std::string describeNewerRevision(uint64_t revision) {
  return "the file is in format revision " + std::to_string(revision) +
         " of a newer mps-cpu, and this one reads up to revision " +
         std::to_string(formatRevision) + "; update it";
}

/// Only Apple's tools and ours know the dialect, and so give it a version.
inline bool isAppleWritten(llvm::StringRef producer,
                           std::optional<Version> dialectVersion) {
  return dialectVersion && !getFormatRevision(producer);
}

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_PRODUCER_H
