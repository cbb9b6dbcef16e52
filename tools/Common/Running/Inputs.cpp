#include "tools/Common/Running/Inputs.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "tools/Common/ImageFile.h"
#include "tools/Common/Literal.h"
#include "tools/Common/Running/Binding.h"
#include "tools/Common/Running/Generation.h"
#include "tools/Common/TensorFile.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mps {

/// Splits [NAME=]VALUE, where a literal has an equals sign of its own.
static std::pair<StringRef, StringRef> splitName(StringRef text) {
  if (text.starts_with("@"))
    return {"", text};
  size_t end = text.find("=@");
  if (end == StringRef::npos)
    end = text.rsplit('=').first.rfind('=');
  if (end == StringRef::npos)
    return {"", text};
  return {text.take_front(end), text.drop_front(end + 1)};
}

void InputOptions::addTo(OptionParser &parser) {
  auto appendTo = [](std::vector<std::string> &list) {
    return [&list](StringRef text) {
      list.push_back(text.str());
      return Error::success();
    };
  };
  parser.addList("--input", "[NAME=]VALUE",
                 "one input: @x.npy, @photo.jpg, 2x2xf32=1,2,3,4 or 4xf16=0.5",
                 appendTo(values));
  parser.addList("--inputs", "FILE",
                 "inputs by name, from .npz or .safetensors", appendTo(files));
  parser.addList("--shape", "NAME=DIMS",
                 "the shape of a generated input, such as x=2x3",
                 [this](StringRef text) -> Error {
                   if (!text.contains('='))
                     return makeInputError("expected NAME=DIMS, such as x=2x3");
                   auto [name, extents] = text.rsplit('=');
                   shapes.emplace_back().first = name;
                   return parseShape(extents).moveInto(shapes.back().second);
                 });
  parser.addInteger("--seed", "N", "the seed of generated inputs (default 0)",
                    0, UINT64_MAX, seed);
}

std::vector<std::string> InputOptions::getPaths() const {
  std::vector<std::string> paths = files;
  for (StringRef text : values)
    if (StringRef value = splitName(text).second; value.consume_front("@"))
      paths.push_back(value.str());
  return paths;
}

/// An image without a name goes to the first image that `earlier` leaves open.
static Expected<NamedTensor> readImageInput(StringRef name, StringRef path,
                                            const Signature &signature,
                                            ArrayRef<NamedTensor> earlier) {
  const Port *port = find_if(signature.arguments, [&](const Port &candidate) {
    return candidate.feature.isImage() &&
           std::ranges::count(earlier, candidate.name, &NamedTensor::name) == 0;
  });
  if (!name.empty()) {
    Expected<size_t> index = findArgument(signature, name);
    if (!index)
      return index.takeError();
    port = &signature.arguments[*index];
  }
  if (port == signature.arguments.end() || !port->feature.isImage())
    return makeInputError(
        path +
        ": this is an image, but the model takes a tensor here, and does not "
        "say how to scale or order the pixels; give a .npy");

  Expected<Tensor> image = readImage(path, port->feature.getKind());
  if (!image)
    return image.takeError();
  auto type = cast<mlir::TensorType>(port->type);
  const std::vector<int64_t> &shape = image->getSpec().shape;
  if (type.hasStaticShape() && type.getRank() == 4 &&
      !equal(type.getShape(), shape))
    return makeInputError(formatv(
        "{0}: the image is {1} wide and {2} high, but the input '{3}' takes "
        "one {4} wide and {5} high; resize it first",
        path, shape[3], shape[2], port->name, type.getDimSize(3),
        type.getDimSize(2)));
  return NamedTensor{port->name, std::move(*image)};
}

static Expected<NamedTensor> readValue(StringRef text,
                                       const Signature &signature,
                                       ArrayRef<NamedTensor> earlier) {
  auto [name, value] = splitName(text);
  if (!value.consume_front("@")) {
    Expected<Tensor> literal = parseLiteral(value);
    if (!literal)
      return prefixError("--input " + text, literal.takeError());
    return NamedTensor{name.str(), std::move(*literal)};
  }
  if (isImageFile(value))
    return readImageInput(name, value, signature, earlier);
  Expected<std::vector<NamedTensor>> arrays = readTensorFile(value);
  if (!arrays)
    return arrays.takeError();
  if (arrays->size() != 1)
    return makeInputError(value +
                          ": --input takes one array, but this file has " +
                          Twine(arrays->size()) + "; use --inputs");
  if (!name.empty())
    arrays->front().name = name;
  return std::move(arrays->front());
}

static Expected<std::vector<NamedTensor>>
readInputs(const InputOptions &options, const Signature &signature) {
  std::vector<NamedTensor> inputs;
  for (const std::string &path : options.files) {
    Expected<std::vector<NamedTensor>> arrays = readTensorFile(path);
    if (!arrays)
      return arrays.takeError();
    std::ranges::move(*arrays, std::back_inserter(inputs));
  }
  for (const std::string &text : options.values) {
    Expected<NamedTensor> input = readValue(text, signature, inputs);
    if (!input)
      return input.takeError();
    inputs.push_back(std::move(*input));
  }
  return inputs;
}

Expected<std::vector<Tensor>> getArguments(const InputOptions &options,
                                           const Signature &signature,
                                           Precision precision,
                                           Console &console) {
  if (options.hasInputs() && (!options.shapes.empty() || options.seed))
    return makeInputError("--shape and --seed are for generated inputs, and "
                          "cannot go with --input or --inputs");
  Expected<std::vector<NamedTensor>> inputs =
      options.hasInputs() ? readInputs(options, signature)
                          : generateInputs(signature, options.shapes,
                                           options.seed.value_or(0), console);
  if (!inputs)
    return inputs.takeError();
  return bindInputs(*inputs, signature, precision, console);
}

} // namespace mps
