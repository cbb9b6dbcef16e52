// How a formula gives up. Any of its steps can meet a bad operand, so failures
// are thrown, and whoever runs formulas turns them into errors. They must not
// pass through a callback of MLIR, which is built without exceptions.

#ifndef MPS_DIALECT_BUILDER_FAILURE_H
#define MPS_DIALECT_BUILDER_FAILURE_H

#include "llvm/ADT/Twine.h"

namespace mps {

struct BuildFailure {
  std::string message;
  bool isUnsupported = false;
  /// It may go away once the shapes of the model's inputs are known.
  bool dependsOnShapes = false;
};

/// The model breaks its format's rules.
[[noreturn]] inline void reject(const llvm::Twine &message) {
  throw BuildFailure{message.str()};
}

inline void require(bool condition, const llvm::Twine &message) {
  if (!condition)
    reject(message);
}

/// The model may be valid, but we do not convert `feature`.
[[noreturn]] inline void refuse(const llvm::Twine &feature) {
  throw BuildFailure{("unsupported: " + feature).str(), true};
}

/// Likewise, where `feature` is a rank or an extent that is not known.
[[noreturn]] inline void refuseUnknown(const llvm::Twine &feature) {
  throw BuildFailure{("unsupported: " + feature).str(), true, true};
}

} // namespace mps

#endif // MPS_DIALECT_BUILDER_FAILURE_H
