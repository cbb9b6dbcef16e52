#include "dialect/Formats/Package/Manifest.h"

#include "dialect/Formats/Package/PlistScan.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"

#include <plist/plist.h>

using namespace llvm;

namespace mps {

static constexpr size_t maxManifestBytes = size_t{256} << 20;

static bool isKind(plist_t node, plist_type kind) {
  return node && plist_get_node_type(node) == kind;
}

static plist_t lookup(plist_t dictionary, const char *key) {
  return isKind(dictionary, PLIST_DICT) ? plist_dict_get_item(dictionary, key)
                                        : nullptr;
}

static std::string getString(plist_t node) {
  return isKind(node, PLIST_STRING) ? plist_get_string_ptr(node, nullptr) : "";
}

static std::optional<uint64_t> getInteger(plist_t node) {
  if (!isKind(node, PLIST_UINT))
    return std::nullopt;
  uint64_t value = 0;
  plist_get_uint_val(node, &value);
  return value;
}

static std::vector<std::pair<std::string, plist_t>> getItems(plist_t node) {
  std::vector<std::pair<std::string, plist_t>> items;
  if (!isKind(node, PLIST_DICT))
    return items;
  plist_dict_iter iterator = nullptr;
  plist_dict_new_iter(node, &iterator);
  for (uint32_t left = plist_dict_get_size(node); left > 0; --left) {
    char *key = nullptr;
    plist_t value = nullptr;
    plist_dict_next_item(node, iterator, &key, &value);
    if (key)
      items.emplace_back(key, value);
    std::free(key);
  }
  std::free(iterator);
  return items;
}

static Manifest decode(StringRef version, plist_t package) {
  Manifest manifest;
  manifest.packageVersion = version;
  manifest.portableGraph = getString(lookup(package, "Original"));
  manifest.storageMode =
      getInteger(lookup(package, "Resource Storage Mode")).value_or(1);
  for (const char *list : {"Optimized Modules", "Optimized No Device Modules"})
    for (const auto &[key, module] : getItems(lookup(package, list)))
      manifest.specializedGraphs.push_back(getString(
          isKind(module, PLIST_DICT) ? lookup(module, "File Name") : module));
  for (const auto &[key, node] : getItems(lookup(package, "Resource Offsets")))
    if (std::optional<uint64_t> offset = getInteger(node))
      manifest.resourceOffsets[key] = *offset;
  return manifest;
}

Expected<Manifest> readManifest(StringRef path) {
  Expected<std::unique_ptr<MemoryBuffer>> file = readFile(path);
  if (!file)
    return file.takeError();
  return parseManifest(path, (*file)->getBuffer());
}

Expected<Manifest> parseManifest(StringRef path, StringRef bytes) {
  if (bytes.size() > maxManifestBytes)
    return makeInputError(path + ": larger than the limit of " +
                          Twine(maxManifestBytes >> 20) + " MiB");
  // A copy, as libplist's number parsers rely on a terminating null.
  std::string content = decodeText(bytes);
  if (Error error = scanPlist(content))
    return prefixError(path, std::move(error));
  plist_t node = nullptr;
  plist_from_memory(content.data(), content.size(), &node);
  std::unique_ptr<void, decltype(&plist_free)> root(node, plist_free);
  if (!root)
    return makeInputError(path + ": not a valid property list");

  auto versions = getItems(lookup(root.get(), "Package Version"));
  if (versions.empty())
    return makeInputError(path + ": 'Package Version' is missing or empty");
  auto best = max_element(versions, [](const auto &a, const auto &b) {
    bool isPortable = lookup(b.second, "Original") != nullptr;
    if (isPortable != (lookup(a.second, "Original") != nullptr))
      return isPortable;
    return StringRef(a.first).compare_numeric(b.first) < 0;
  });
  return decode(best->first, best->second);
}

static plist_t makeDictionary(const char *key, plist_t value) {
  plist_t dictionary = plist_new_dict();
  plist_dict_set_item(dictionary, key, value);
  return dictionary;
}

void writeManifest(const Manifest &manifest, raw_ostream &os) {
  plist_t used = plist_new_array();
  plist_t offsets = plist_new_dict();
  auto keys = to_vector(manifest.resourceOffsets.keys());
  sort(keys);
  for (StringRef key : keys) {
    plist_array_append_item(used, plist_new_string(key.str().c_str()));
    plist_dict_set_item(offsets, key.str().c_str(),
                        plist_new_uint(manifest.resourceOffsets.at(key)));
  }
  plist_t package = makeDictionary(
      "Original", plist_new_string(manifest.portableGraph.c_str()));
  plist_dict_set_item(package, "Original Resources Used", used);
  plist_dict_set_item(package, "Resource Offsets", offsets);
  plist_dict_set_item(package, "Resource Storage Mode",
                      plist_new_uint(manifest.storageMode));
  plist_dict_set_item(package, "Data File Names", plist_new_array());
  for (const char *key :
       {"Adapters by rank", "Binary File Resources", "Callables",
        "Optimized Modules", "Optimized No Device Modules",
        "Optimized No Device Resources Used", "Optimized Resources Used",
        "RDFFMap"})
    plist_dict_set_item(package, key, plist_new_dict());
  plist_t root =
      makeDictionary("Package Version",
                     makeDictionary(manifest.packageVersion.c_str(), package));
  char *xml = nullptr;
  uint32_t size = 0;
  plist_to_xml(root, &xml, &size);
  os << StringRef(xml, size);
  std::free(xml);
  plist_free(root);
}

} // namespace mps
