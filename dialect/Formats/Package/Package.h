// Finding the graph in the folders that Apple's tools write.

#ifndef MPS_DIALECT_FORMATS_PACKAGE_PACKAGE_H
#define MPS_DIALECT_FORMATS_PACKAGE_PACKAGE_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"

namespace mps {

struct Package {
  /// "mpsgraphpackage", "mtlpackage" or "aimodelc".
  std::string kind;
  std::string version;
  std::string graphPath;
  /// The package has no portable graph, so `graphPath` is one for a device.
  bool isSpecialized = false;
  /// Further packages in the same folder, which are not read.
  std::vector<std::string> alternatives;
  /// Of an .aimodelc: the file that names the ports, which may be absent.
  std::string namesPath = {};
};

/// Tells the kinds apart by what the folder holds, not by its name.
llvm::Expected<Package> findPackage(llvm::StringRef folder);

/// A zipped package, unpacked into a temporary folder for as long as this
/// lives. Files that were mapped from there stay valid afterwards.
class UnzippedPackage {
public:
  UnzippedPackage() = default;
  UnzippedPackage(const UnzippedPackage &) = delete;
  UnzippedPackage &operator=(const UnzippedPackage &) = delete;
  ~UnzippedPackage();

  /// Gives the folder of the package.
  llvm::Expected<std::string> unzip(llvm::StringRef archive);

private:
  llvm::SmallString<128> root;
};

} // namespace mps

#endif // MPS_DIALECT_FORMATS_PACKAGE_PACKAGE_H
