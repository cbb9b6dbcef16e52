// What the bytecode of a package says, read without our guesses at its ops.

#ifndef MPS_TOOLS_MPS_DEBUG_CAPTURE_LISTING_H
#define MPS_TOOLS_MPS_DEBUG_CAPTURE_LISTING_H

#include "tools/mps-debug/Capture/Kit.h"

#include <set>

namespace mps {
struct Signature;
} // namespace mps

namespace mps::debug::capture {

struct Listing {
  std::string dialectVersion;
  /// False if mps-cpu wrote it, or a tool that does not know the dialect.
  bool isFromApple = false;
  /// The names as they are spelled, and those of them that we do not know.
  std::set<std::string> ops, unknownOps;
  /// Each op, with its operands, types and the slots of its record.
  std::vector<std::string> lines;
  /// Of the first function.
  std::vector<std::string> argumentNames, resultNames;
};

/// Fails only if the package is damaged.
llvm::Expected<Listing> listPackage(llvm::StringRef folder);

/// run_package.m passes tensors by position. If Apple's converter has put the
/// ports in another order than `signature`, the values are of no use.
void dropIfReordered(Run &run, const Listing &listing,
                     const Signature &signature);

} // namespace mps::debug::capture

#endif // MPS_TOOLS_MPS_DEBUG_CAPTURE_LISTING_H
