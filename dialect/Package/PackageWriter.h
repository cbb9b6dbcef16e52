#ifndef MPS_DIALECT_PACKAGE_PACKAGEWRITER_H
#define MPS_DIALECT_PACKAGE_PACKAGEWRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mps {

struct PackagedWeight {
  llvm::StringRef key;
  llvm::ArrayRef<char> bytes;
  uint64_t elementSize;
};

/// Writes a .mpsgraphpackage around the bytecode `graph`. An existing package
/// is replaced in one step; any other folder that holds files is refused.
llvm::Error writePackage(llvm::StringRef folder, llvm::StringRef packageVersion,
                         llvm::StringRef graph,
                         llvm::ArrayRef<PackagedWeight> weights);

} // namespace mps

#endif // MPS_DIALECT_PACKAGE_PACKAGEWRITER_H
