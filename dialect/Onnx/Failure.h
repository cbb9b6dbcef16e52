// How the importer gives up. Any step of a conversion's formula can meet a bad
// operand, so failures are thrown, and importModel turns them into errors. They
// must not pass through a callback of MLIR, which is built without exceptions.

#ifndef MPS_DIALECT_ONNX_FAILURE_H
#define MPS_DIALECT_ONNX_FAILURE_H

#include "llvm/ADT/Twine.h"

namespace mps::onnx {

struct Failure {
  std::string message;
  bool isUnsupported = false;
};

/// The model breaks ONNX's rules.
[[noreturn]] inline void reject(const llvm::Twine &message) {
  throw Failure{message.str()};
}

inline void require(bool condition, const llvm::Twine &message) {
  if (!condition)
    reject(message);
}

/// The model may be valid, but we do not convert `feature`.
[[noreturn]] inline void refuse(const llvm::Twine &feature) {
  throw Failure{("unsupported: " + feature).str(), true};
}

} // namespace mps::onnx

#endif // MPS_DIALECT_ONNX_FAILURE_H
