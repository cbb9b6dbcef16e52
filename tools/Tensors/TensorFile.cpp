#include "tools/Tensors/TensorFile.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Zip.h"
#include "tools/Tensors/Npy.h"
#include "tools/Tensors/Safetensors.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mps {

static Expected<std::vector<NamedArray>> parseNpz(StringRef content) {
  std::vector<NamedArray> arrays;
  StringSet<> names;
  auto parseFile = [&](StringRef name, uint64_t,
                       ZipExtractor extract) -> Error {
    if (name.ends_with(".pkl"))
      return makeInputError("this is a pickled checkpoint, which is never "
                            "loaded; save it as .safetensors or .npz");
    name.consume_back(".npy");
    if (name.empty() || !names.insert(name).second)
      return makeInputError("the name '" + name + "' is empty or repeated");
    std::string bytes;
    raw_string_ostream os(bytes);
    if (Error error = extract(os))
      return error;
    Expected<Array> array = parseNpy(bytes);
    if (!array)
      return prefixError("'" + name + "'", array.takeError());
    arrays.push_back({name.str(), std::move(*array)});
    return Error::success();
  };
  if (Error error = forEachZipFile(content, parseFile))
    return error;
  return arrays;
}

static Expected<std::vector<NamedArray>> parseTensorFile(StringRef content) {
  if (isNpy(content)) {
    Expected<Array> array = parseNpy(content);
    if (!array)
      return array.takeError();
    std::vector<NamedArray> arrays;
    arrays.push_back({"", std::move(*array)});
    return arrays;
  }
  if (isZip(content))
    return parseNpz(content);
  if (isSafetensors(content))
    return parseSafetensors(content);
  return makeInputError("not a .npy, .npz or .safetensors file");
}

Expected<std::vector<NamedArray>> readTensorFile(StringRef path) {
  Expected<std::unique_ptr<MemoryBuffer>> file = readFile(path);
  if (!file)
    return file.takeError();
  Expected<std::vector<NamedArray>> arrays =
      parseTensorFile((*file)->getBuffer());
  if (!arrays)
    return prefixError(path, arrays.takeError());
  return arrays;
}

static std::string getExtension(StringRef path) {
  return sys::path::extension(path).lower();
}

Error checkTensorFilePath(StringRef path, size_t count) {
  std::string extension = getExtension(path);
  if (!is_contained({".npy", ".npz", ".safetensors"}, extension))
    return makeInputError(path +
                          ": the name must end in .npy, .npz or .safetensors");
  if (count == 0)
    return makeInputError(path + ": there is nothing to write");
  if (extension == ".npy" && count > 1)
    return makeInputError(path + ": a .npy holds one array, but there are " +
                          Twine(count) + "; use .npz or .safetensors");
  return checkReplaceable(path);
}

Error writeTensorFile(StringRef path, ArrayRef<NamedView> arrays) {
  if (Error error = checkTensorFilePath(path, arrays.size()))
    return error;
  std::string extension = getExtension(path);
  if (extension == ".npz") {
    std::vector<ZipFile> files;
    for (const auto &[name, view] : arrays) {
      raw_string_ostream os(files.emplace_back(ZipFile{name + ".npy"}).content);
      writeNpy(view, os);
    }
    return writeZip(path, files);
  }
  return writeAtomically(path, [&](raw_ostream &os) {
    if (extension == ".npy")
      writeNpy(arrays.front().view, os);
    else
      writeSafetensors(arrays, os);
    return Error::success();
  });
}

} // namespace mps
