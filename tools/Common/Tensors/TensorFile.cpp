#include "tools/Common/Tensors/TensorFile.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/OutputFile.h"
#include "dialect/Support/Zip.h"
#include "kernels/Base/Allocation.h"
#include "runtime/Io/TensorNames.h"
#include "tools/Common/Tensors/Npy.h"
#include "tools/Common/Tensors/Safetensors.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

#include <list>

using namespace llvm;

namespace mps {

static Error refusePickle() {
  return makeInputError("this holds pickled Python objects, which are never "
                        "loaded; save it as .safetensors or .npz");
}

static Expected<std::vector<NamedArray>> parseNpz(StringRef content) {
  std::vector<NamedArray> arrays;
  StringSet<> names;
  auto parseFile = [&](StringRef name, uint64_t size,
                       ZipExtractor extract) -> Error {
    if (name.ends_with(".pkl"))
      return refusePickle();
    name.consume_back(".npy");
    if (name.empty() || !names.insert(name).second)
      return makeInputError("the name '" + name + "' is empty or repeated");
    // The array is a copy of these bytes.
    checkMemory(2 * size);
    std::string bytes;
    bytes.reserve(size);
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
  if (content.starts_with("\x80") && content.ends_with("."))
    return refusePickle();
  return makeInputError("not a .npy, .npz or .safetensors file");
}

Expected<std::vector<NamedArray>> readTensorFile(StringRef path) try {
  Expected<std::unique_ptr<MemoryBuffer>> file = readFile(path);
  if (!file)
    return file.takeError();
  Expected<std::vector<NamedArray>> arrays =
      parseTensorFile((*file)->getBuffer());
  if (!arrays)
    return prefixError(path, arrays.takeError());
  return arrays;
} catch (const std::runtime_error &error) {
  return makeInputError(path + ": " + error.what());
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
  if (extension != ".npy")
    if (Error error = catchFileError([&] {
          checkTensorNames(
              path.str(),
              extension == ".npz" ? NamedFormat::Npz : NamedFormat::Safetensors,
              to_vector_of<std::string_view>(
                  map_range(arrays, std::mem_fn(&NamedView::name))));
        }))
      return error;
  if (extension == ".safetensors")
    return writeAtomically(path, [&](raw_ostream &os) {
      writeSafetensors(arrays, os);
      return Error::success();
    });

  std::list<Array> standIns;
  std::list<std::string> headers;
  std::vector<ZipFile> files;
  for (auto [name, view] : arrays) {
    if (view.type != view.type.getStandIn())
      view = standIns.emplace_back(convertToStandIn(view)).view();
    files.push_back(
        {name + ".npy",
         {headers.emplace_back(formatNpyHeader(view)), view.getBytes()}});
  }
  if (extension == ".npz")
    return writeZip(path, files);
  return writeAtomically(path, [&](raw_ostream &os) {
    for (StringRef part : files.front().parts)
      os << part;
    return Error::success();
  });
}

} // namespace mps
