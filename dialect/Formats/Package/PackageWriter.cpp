#include "dialect/Formats/Package/PackageWriter.h"

#include "dialect/Formats/Package/Manifest.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/OutputFile.h"
#include "dialect/Support/Spelling.h"
#include "runtime/Io/FileContent.h"
#include "runtime/Io/PendingFile.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdio>
#include <fcntl.h>

using namespace llvm;

namespace mps {

/// Each weight's data starts on a cache line.
static constexpr uint64_t weightAlignment = 64;
static constexpr const char *graphName = "model_0.mpsgraph";

/// MLIR's varint, for values below 2^56.
static void appendVarInt(std::string &bytes, uint64_t value) {
  unsigned size = std::max(1U, divideCeil<unsigned>(bit_width(value), 7));
  uint64_t encoded = ((value << 1) | 1) << (size - 1);
  for (; size > 0; --size, encoded >>= 8)
    bytes.push_back(static_cast<char>(encoded));
}

static void writeResources(raw_ostream &os, ArrayRef<PackagedWeight> weights,
                           Manifest &manifest) {
  for (const PackagedWeight &weight : weights) {
    std::string header;
    appendVarInt(header, weight.bytes.size());
    appendVarInt(header, weight.elementSize);
    os.write_zeros(
        offsetToAlignment(os.tell() + header.size(), Align(weightAlignment)));
    manifest.resourceOffsets[weight.key] = os.tell();
    os << header << StringRef(weight.bytes.data(), weight.bytes.size());
  }
}

static Error writeFile(const Twine &path,
                       function_ref<void(raw_ostream &)> write) {
  return writeAtomically(path.str(), [&](raw_ostream &os) {
    write(os);
    return Error::success();
  });
}

static Error fillFolder(StringRef folder, StringRef packageVersion,
                        StringRef graph, ArrayRef<PackagedWeight> weights) {
  Manifest manifest{.packageVersion = packageVersion.str(),
                    .portableGraph = graphName};
  if (Error error = writeFile(folder + "/" + manifest.portableGraph,
                              [&](raw_ostream &os) { os << graph; }))
    return error;
  if (!weights.empty())
    if (Error error =
            writeFile(folder + "/resources.bin", [&](raw_ostream &os) {
              writeResources(os, weights, manifest);
            }))
      return error;
  return writeFile(folder + "/manifest.plist",
                   [&](raw_ostream &os) { writeManifest(manifest, os); });
}

/// The names of the files that the package in `folder` may have. A damaged one
/// is known by its graph.
static std::vector<std::string> listParts(const std::string &folder) {
  std::vector<std::string> parts{"manifest.plist", "resources.bin",
                                 "reflection.fb"};
  // readManifest would count the file as an input, which is never replaced.
  std::optional<Manifest> manifest;
  std::string path = folder + "/manifest.plist";
  consumeError(catchIntoError([&] {
    manifest =
        expectedToOptional(parseManifest(path, FileContent(path).getBytes()));
  }));
  if (manifest) {
    parts.push_back(manifest->portableGraph);
    append_range(parts, manifest->specializedGraphs);
    return parts;
  }
  if (!sys::fs::exists(folder + "/" + graphName))
    return {};
  parts.emplace_back(graphName);
  return parts;
}

/// Replacing a folder deletes all that it holds.
static Error checkHoldsOnlyAPackage(const std::string &folder) {
  if (!sys::fs::is_directory(folder))
    return Error::success();
  if (isReadOnly(folder))
    return makeInputError("the folder is read-only");
  std::vector<std::string> parts = listParts(folder), others;
  std::error_code code;
  for (sys::fs::directory_iterator
           entry(folder, code, /*follow_symlinks=*/false),
       end;
       entry != end && !code; entry.increment(code)) {
    std::string name = sys::path::filename(entry->path()).str();
    if (!is_contained(parts, name))
      others.push_back(name);
    else if (sys::fs::get_file_type(entry->path(), /*Follow=*/false) !=
             sys::fs::file_type::regular_file)
      return makeInputError("its '" + name + "' is a link, or no regular file");
    else if (isReadOnly(entry->path()))
      return makeInputError("its '" + name + "' is read-only");
  }
  if (others.empty())
    return errorCodeToError(code);
  sort(others);
  return makeInputError(
      "only a package can be replaced, and this would delete " +
      quoteNames(others));
}

Error checkPackageReplaceable(StringRef folder) {
  return prefixError(folder, checkHoldsOnlyAPackage(folder.str()));
}

/// Whatever was at `folder` ends up at `staged`.
static std::error_code moveIntoPlace(const std::string &staged,
                                     const std::string &folder) {
  if (!sys::fs::exists(folder + "/manifest.plist"))
    return sys::fs::rename(staged, folder);
  if (renameat2(AT_FDCWD, staged.c_str(), AT_FDCWD, folder.c_str(),
                RENAME_EXCHANGE) == 0)
    return {};
  // Not every file system can exchange two names.
  std::string old = staged + ".old";
  if (std::error_code code = sys::fs::rename(folder, old))
    return code;
  std::error_code code = sys::fs::rename(staged, folder);
  std::ignore = sys::fs::rename(old, code ? folder : staged);
  return code;
}

Error writePackage(StringRef folder, StringRef packageVersion, StringRef graph,
                   ArrayRef<PackagedWeight> weights) {
  if (Error error = checkNotInput(folder))
    return error;
  // Through a link, the package that it names is replaced and the link stays.
  SmallString<256> resolved;
  std::string target = sys::fs::real_path(folder, resolved)
                           ? folder.rtrim('/').str()
                           : resolved.str().str();
  std::string staged = makeTemporaryName(target);
  if (std::error_code code = sys::fs::create_directory(
          staged, /*IgnoreExisting=*/false, sys::fs::all_all))
    return makeInputError(folder + ": " + code.message());
  scope_exit removeStaged(
      [&] { std::ignore = sys::fs::remove_directories(staged); });
  if (Error error = fillFolder(staged, packageVersion, graph, weights))
    return error;
  if (Error error = checkPackageReplaceable(folder))
    return error;
  // A private package stays private.
  if (ErrorOr<sys::fs::perms> old = sys::fs::getPermissions(target);
      old && sys::fs::is_directory(target))
    std::ignore = sys::fs::setPermissions(staged, *old);
  if (std::error_code code = moveIntoPlace(staged, target))
    return makeInputError(
        folder + ": only a package can be replaced: " + code.message());
  return Error::success();
}

} // namespace mps
