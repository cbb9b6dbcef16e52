// Errors that tell a bad input from a valid one that we cannot run.

#ifndef MPS_DIALECT_SUPPORT_ERRORS_H
#define MPS_DIALECT_SUPPORT_ERRORS_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Error.h"

namespace mps {

/// The model is valid but uses something that is not implemented. Every other
/// llvm::Error means bad usage or a bad file.
class UnsupportedError : public llvm::ErrorInfo<UnsupportedError> {
public:
  static char ID; // NOLINT(readability-identifier-naming): ErrorInfo's name.

  explicit UnsupportedError(std::string message)
      : message(std::move(message)) {}
  void log(llvm::raw_ostream &os) const override { os << message; }
  std::error_code convertToErrorCode() const override {
    return std::make_error_code(std::errc::not_supported);
  }

private:
  std::string message;
};

llvm::Error makeInputError(const llvm::Twine &message);
llvm::Error makeUnsupportedError(const llvm::Twine &message);

// The runtime throws std::invalid_argument for bad input, and other exceptions
// for what it cannot do. These three translate. No exception may pass through
// LLVM's own code.

void throwIfFailed(llvm::Error error);

template <typename T>
T takeOrThrow(llvm::Expected<T> value) {
  throwIfFailed(value.takeError());
  return std::move(*value);
}

llvm::Error catchIntoError(llvm::function_ref<void()> work);

/// Like emitError and emitOpError, but collected as an UnsupportedError.
mlir::InFlightDiagnostic emitUnsupported(mlir::Location loc);
mlir::InFlightDiagnostic emitUnsupported(mlir::Operation *op);
bool isUnsupported(mlir::Diagnostic &diagnostic);

/// The name that the file gives to an op, or its path of PyTorch modules. Empty
/// if there is none.
std::string getLocationName(mlir::Location loc);

/// Says where an op came from: its name and the source position that the file
/// records. Empty if there is neither.
std::string describeLocation(mlir::Location loc);

/// Gathers the errors that are emitted in a context while it lives.
class DiagnosticCollector {
public:
  explicit DiagnosticCollector(mlir::MLIRContext *context);

  /// One error with every message, or with `fallback` if none was emitted. It
  /// is an UnsupportedError only if all the messages are of that kind.
  llvm::Error takeError(const llvm::Twine &fallback);

private:
  llvm::SmallVector<std::string> messages;
  bool sawBadInput = false;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_ERRORS_H
