#include "dialect/Formats/Package/Package.h"

#include "dialect/Formats/Package/Manifest.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Nesting.h"
#include "runtime/Io/Zip.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mps {

/// The paths of what is in `folder` and not hidden, sorted.
static std::vector<std::string> listFolder(const Twine &folder) {
  std::vector<std::string> paths;
  std::error_code code;
  for (sys::fs::directory_iterator entry(folder, code), end;
       !code && entry != end; entry.increment(code))
    if (!sys::path::filename(entry->path()).starts_with("."))
      paths.push_back(entry->path());
  sort(paths);
  return paths;
}

static Expected<Package> openGraphPackage(StringRef folder, StringRef kind) {
  std::string manifestPath = (folder + "/manifest.plist").str();
  Expected<Manifest> manifest = readManifest(manifestPath);
  if (!manifest)
    return manifest.takeError();
  bool isSpecialized = manifest->portableGraph.empty();
  if (isSpecialized && manifest->specializedGraphs.empty())
    return makeInputError(manifestPath + ": no graph is named");
  Expected<std::string> graph =
      resolveInside(folder, isSpecialized ? manifest->specializedGraphs.front()
                                          : manifest->portableGraph);
  if (!graph)
    return graph.takeError();
  // Some packages are stripped of the portable graph that they name.
  if (!isSpecialized && !sys::fs::exists(*graph))
    for (StringRef name : manifest->specializedGraphs)
      if (auto other = expectedToOptional(resolveInside(folder, name));
          other && sys::fs::exists(*other))
        return Package{kind.str(), manifest->packageVersion, *other, true};
  return Package{kind.str(), manifest->packageVersion, *graph, isSpecialized};
}

static Expected<Package> openMetalPackage(StringRef folder) {
  std::string manifestPath = (folder + "/manifest.json").str();
  Expected<std::unique_ptr<MemoryBuffer>> file = readFile(manifestPath);
  if (!file)
    return file.takeError();
  Expected<json::Value> manifest = parseJSON((*file)->getBuffer());
  if (!manifest)
    return prefixError(manifestPath, manifest.takeError());
  const json::Object *object = manifest->getAsObject();
  for (StringRef key : {"mtlpackage", "content"})
    object = object ? object->getObject(key) : nullptr;
  std::optional<StringRef> name =
      object ? object->getString("mpspkgname") : std::nullopt;
  if (!name)
    return makeInputError(manifestPath +
                          ": mtlpackage.content.mpspkgname is missing");
  Expected<std::string> inner = resolveInside(folder, *name);
  if (!inner)
    return inner.takeError();
  return openGraphPackage(*inner, "mtlpackage");
}

/// The graph packages of an .aimodelc, those of its main function first.
static std::vector<std::string> findDelegates(StringRef folder) {
  std::vector<std::string> delegates = listFolder(folder);
  std::ranges::sort(delegates, {}, [](StringRef path) {
    return std::pair(!sys::path::filename(path).starts_with("main-"), path);
  });
  std::vector<std::string> packages;
  for (const std::string &delegate : delegates)
    if (delegate.ends_with("-delegates"))
      for (const std::string &package : listFolder(delegate + "/MPSGraph"))
        if (sys::fs::exists(package + "/manifest.plist"))
          packages.push_back(package);
  return packages;
}

Expected<Package> findPackage(StringRef folder) {
  if (folder.size() > 1)
    folder = folder.rtrim('/');
  if (sys::fs::exists(folder + "/manifest.plist"))
    return openGraphPackage(folder, "mpsgraphpackage");
  if (std::vector<std::string> inner = findDelegates(folder); !inner.empty()) {
    Expected<Package> package = openGraphPackage(inner.front(), "aimodelc");
    if (package) {
      package->alternatives.assign(inner.begin() + 1, inner.end());
      package->namesPath =
          StringRef(inner.front()).rsplit("-delegates/MPSGraph/").first.str() +
          ".mlirb";
    }
    return package;
  }
  if (sys::fs::exists(folder + "/manifest.json"))
    return openMetalPackage(folder);
  if (any_of(listFolder(folder),
             [](StringRef path) { return path.ends_with(".mlirb"); }))
    return makeUnsupportedError("this Core AI model has no MPSGraph delegate, "
                                "and its own dialect is not supported");
  return makeInputError("not a model package: it has no manifest.plist, "
                        "manifest.json or *-delegates/MPSGraph folder");
}

UnzippedPackage::~UnzippedPackage() {
  if (!root.empty())
    std::ignore = sys::fs::remove_directories(root);
}

Expected<std::string> UnzippedPackage::unzip(StringRef archive) {
  if (std::error_code code = sys::fs::createUniqueDirectory("mps-cpu", root))
    return makeInputError("cannot make a temporary folder: " + code.message());
  auto unzipFile = [&](const ZipEntry &entry) {
    Expected<std::string> path = resolveInside(root, entry.name);
    if (!path)
      throw std::invalid_argument(toString(path.takeError()));
    if (std::error_code code =
            sys::fs::create_directories(sys::path::parent_path(*path)))
      throw std::invalid_argument(*path + ": " + code.message());
    PendingFile file(*path);
    entry.extract([&](std::string_view part) { file.write(part); });
    file.sync();
    file.commit();
  };
  if (Error error =
          catchIntoError([&] { forEachZipEntry(archive, unzipFile); }))
    return error;
  // Finder zips the package's folder, where other tools may zip its content.
  std::vector<std::string> top = listFolder(root);
  if (top.size() == 1 && sys::fs::is_directory(top.front()))
    return top.front();
  return root.str().str();
}

} // namespace mps
