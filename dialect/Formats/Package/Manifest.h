#ifndef MPS_DIALECT_FORMATS_PACKAGE_MANIFEST_H
#define MPS_DIALECT_FORMATS_PACKAGE_MANIFEST_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace mps {

/// What we use of the manifest.plist of a .mpsgraphpackage.
struct Manifest {
  std::string packageVersion;
  /// The file of the portable graph. Empty if there is none.
  std::string portableGraph;
  /// The files of the graphs that were specialized for a device.
  std::vector<std::string> specializedGraphs;
  /// Where each weight's entry starts in resources.bin.
  llvm::StringMap<uint64_t> resourceOffsets;
  uint64_t storageMode = 1;
};

/// Reads an XML or binary property list. Of several package versions it takes
/// the newest that has a portable graph.
llvm::Expected<Manifest> readManifest(llvm::StringRef path);

/// The same, from the file's bytes.
llvm::Expected<Manifest> parseManifest(llvm::StringRef path,
                                       llvm::StringRef bytes);

/// Writes XML with the keys of Apple's manifests, for the portable graph alone.
void writeManifest(const Manifest &manifest, llvm::raw_ostream &os);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_PACKAGE_MANIFEST_H
