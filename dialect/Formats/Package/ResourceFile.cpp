#include "dialect/Formats/Package/ResourceFile.h"

#include "dialect/Formats/Bytecode/Cursor.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace mps {

Expected<ResourceFile> ResourceFile::open(StringRef folder) {
  std::string manifestPath = (folder + "/manifest.plist").str();
  std::string path = (folder + "/resources.bin").str();
  if (!sys::fs::exists(manifestPath))
    return makeInputError(
        "the model names weights but does not hold them; they are expected in "
        "a resources.bin beside it, with the manifest.plist that lists them");
  Expected<Manifest> manifest = readManifest(manifestPath);
  if (!manifest)
    return manifest.takeError();
  if (manifest->storageMode != 1)
    return makeUnsupportedError("the weights are kept in storage mode " +
                                Twine(manifest->storageMode) +
                                ", and only mode 1 is supported");
  if (!sys::fs::exists(path))
    return makeInputError("the weights are missing: they are expected in " +
                          path);
  Expected<std::unique_ptr<MemoryBuffer>> file = readFile(path);
  if (!file)
    return file.takeError();
  ResourceFile resources;
  resources.file = std::move(*file);
  resources.offsets = std::move(manifest->resourceOffsets);
  return resources;
}

Expected<mlir::AsmResourceBlob> ResourceFile::getWeight(StringRef key) const
    try {
  auto offset = offsets.find(key);
  if (offset == offsets.end())
    return makeInputError("manifest.plist has no offset for the weight '" +
                          key + "'");
  Cursor cursor(file->getBuffer());
  cursor.readBytes(offset->second);
  uint64_t size = cursor.readVarInt();
  // An alignment or the element size; either way no padding follows.
  cursor.readVarInt();
  StringRef data = cursor.readBytes(size);
  return mlir::UnmanagedAsmResourceBlob::allocateWithAlign(
      ArrayRef(data.data(), data.size()), /*align=*/1,
      [owner = file](void *, size_t, size_t) {});
} catch (const DamageError &error) {
  return makeInputError("resources.bin is too short for the weight '" + key +
                        "': " + error.what());
}

} // namespace mps
