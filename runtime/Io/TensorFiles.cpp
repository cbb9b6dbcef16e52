#include "runtime/Io/TensorFiles.h"

#include "kernels/Base/Allocation.h"
#include "runtime/Io/Elements.h"
#include "runtime/Io/Faults.h"
#include "runtime/Io/FileContent.h"
#include "runtime/Io/GitLfs.h"
#include "runtime/Io/Npy.h"
#include "runtime/Io/Safetensors.h"
#include "runtime/Io/TensorNames.h"
#include "runtime/Io/Zip.h"

#include <algorithm>
#include <list>
#include <set>

namespace mps {

static std::vector<NamedTensor> parseNpz(std::string_view content) {
  std::vector<NamedTensor> tensors;
  std::set<std::string> names;
  forEachZipEntry(content, [&](const ZipEntry &entry) {
    std::string name = entry.name;
    require(!name.ends_with(".pkl"), pickleFault);
    if (name.ends_with(".npy"))
      name.erase(name.rfind('.'));
    require(!name.empty() && names.insert(name).second,
            "the name '" + name + "' is empty or repeated");
    // The tensor is a copy of these bytes.
    checkMemory(2 * entry.size);
    std::string bytes;
    bytes.reserve(entry.size);
    entry.extract([&](std::string_view part) { bytes += part; });
    tensors.push_back({name, prefixFaults("'" + name + "'",
                                          [&] { return parseNpy(bytes); })});
  });
  return tensors;
}

static std::vector<NamedTensor> parseTensors(std::string_view content) {
  if (isNpy(content)) {
    std::vector<NamedTensor> tensors;
    tensors.push_back({"", parseNpy(content)});
    return tensors;
  }
  if (isZip(content))
    return parseNpz(content);
  if (isSafetensors(content))
    return parseSafetensors(content);
  require(!content.starts_with('\x80') || !content.ends_with('.'), pickleFault);
  throw std::invalid_argument("not a .npy, .npz or .safetensors file");
}

std::vector<NamedTensor> readTensors(const std::string &path) {
  FileContent file(path);
  refuseLfsPointer(path, file.getBytes());
  return prefixFaults(path, [&] { return parseTensors(file.getBytes()); });
}

static TensorFormat chooseFormat(const std::string &path) {
  std::string lower = path;
  for (char &letter : lower)
    if (letter >= 'A' && letter <= 'Z')
      letter += 'a' - 'A';
  if (lower.ends_with(".npy"))
    return TensorFormat::Npy;
  if (lower.ends_with(".npz"))
    return TensorFormat::Npz;
  require(lower.ends_with(".safetensors"),
          path + ": the name must end in .npy, .npz or .safetensors");
  return TensorFormat::Safetensors;
}

void checkTensorPath(const std::string &path,
                     std::span<const std::string> names) {
  TensorFormat format = chooseFormat(path);
  require(!names.empty(), path + ": there is nothing to write");
  if (format == TensorFormat::Npy)
    require(names.size() == 1,
            path + ": a .npy holds one array, but there are " +
                std::to_string(names.size()) + "; use .npz or .safetensors");
  else
    checkTensorNames(path, format, names);
  Destination::find(path);
}

void writeTensors(const std::string &path, std::vector<NamedView> tensors) {
  TensorFormat format = chooseFormat(path);
  std::vector<std::string> names;
  std::list<Tensor> standIns;
  for (auto &[name, view] : tensors) {
    names.push_back(name);
    const ElementFacts &facts = getFacts(view.type);
    if (format == TensorFormat::Safetensors ? facts.safetensors.empty()
                                            : facts.standIn != view.type)
      view = standIns.emplace_back(convertTensor(view, facts.standIn)).view();
  }
  checkTensorPath(path, names);

  PendingFile file(path);
  if (format == TensorFormat::Safetensors) {
    writeSafetensors(std::move(tensors), file);
  } else if (format == TensorFormat::Npz) {
    std::vector<ZipMember> members;
    for (const auto &[name, view] : tensors)
      members.push_back(
          {name + ".npy", formatNpyHeader(view), view.getBytes()});
    writeZip(members, file);
  } else {
    file.write(formatNpyHeader(tensors[0].view));
    file.write(tensors[0].view.getBytes());
  }
  file.sync();
  file.commit();
}

} // namespace mps
