// Names for content: what has the same fingerprint is taken to be the same.

#ifndef MPS_LOWERING_DRIVER_FINGERPRINT_H
#define MPS_LOWERING_DRIVER_FINGERPRINT_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mps {

/// A cryptographic hash, as 32 hexadecimal digits.
std::string getFingerprint(llvm::StringRef bytes);

/// Fingerprints IR of one context, alike in every process.
class Fingerprinter {
public:
  /// Covers all but the function's name, its locations, and the bytes of large
  /// weights that lie outside the IR.
  std::string get(mlir::FunctionOpInterface function);

private:
  using Numbering = llvm::DenseMap<const void *, size_t>;

  void append(mlir::Region &region, Numbering &numbers, std::string &text);
  void append(mlir::Operation &op, Numbering &numbers, std::string &text);
  const std::string &get(mlir::Type type);
  const std::string &get(mlir::Attribute attribute);

  /// Printing is slow, and types and attributes are never freed.
  llvm::DenseMap<const void *, std::string> known;
};

} // namespace mps

#endif // MPS_LOWERING_DRIVER_FINGERPRINT_H
