#ifndef MPS_DIALECT_FORMATS_PACKAGE_PACKAGEWRITER_H
#define MPS_DIALECT_FORMATS_PACKAGE_PACKAGEWRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mps {

struct PackagedWeight {
  llvm::StringRef key;
  llvm::ArrayRef<char> bytes;
  uint64_t elementSize;
};

/// Refuses a folder that holds anything but a package, or that is read-only in
/// whole or in part.
llvm::Error checkPackageReplaceable(llvm::StringRef folder);

/// Writes a .mpsgraphpackage around the bytecode `graph`. An existing one that
/// passes that check is replaced in one step.
llvm::Error writePackage(llvm::StringRef folder, llvm::StringRef packageVersion,
                         llvm::StringRef graph,
                         llvm::ArrayRef<PackagedWeight> weights);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_PACKAGE_PACKAGEWRITER_H
