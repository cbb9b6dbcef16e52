#include "tools/Common/Running/Binding.h"

#include "dialect/IR/ElementTypes.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Spelling.h"
#include "lowering/Driver/Arguments.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mps {

Expected<size_t> findArgument(const Signature &signature, StringRef name) {
  auto names = map_to_vector(signature.arguments,
                             [](const Port &port) { return port.name; });
  auto *found = find(names, name);
  if (found == names.end())
    return makeInputError("the model has no input '" + name + "'" +
                          offerNames(name, names));
  return found - names.begin();
}

/// The input for each argument, or null for one that takes its default.
static Expected<std::vector<const Array *>>
assignInputs(ArrayRef<NamedArray> inputs, const Signature &signature) {
  std::vector<const Array *> assigned(signature.arguments.size());
  for (const NamedArray &input : inputs) {
    if (input.name.empty())
      continue;
    Expected<size_t> index = findArgument(signature, input.name);
    if (!index)
      return index.takeError();
    if (std::exchange(assigned[*index], &input.array))
      return makeInputError("the input '" + input.name + "' is given twice");
  }
  for (const NamedArray &input : inputs) {
    if (!input.name.empty())
      continue;
    auto vacant = find(assigned, nullptr);
    if (vacant == assigned.end())
      return makeInputError("too many inputs: the model takes " +
                            Twine(assigned.size()) + ", but is given " +
                            Twine(inputs.size()));
    *vacant = &input.array;
  }

  std::vector<std::string> missing;
  for (auto [array, port] : zip(assigned, signature.arguments))
    if (!array && !port.defaultValue)
      missing.push_back(formatv("'{0}' ({1})", port.name, port.type));
  if (!missing.empty())
    return makeInputError("missing inputs: " + join(missing, ", ") +
                          "; give all inputs, or none to have them generated");
  return assigned;
}

static Expected<Tensor> bindInput(ArrayView input, const Port &port,
                                  Precision precision, Console &console) {
  auto declared = cast<mlir::TensorType>(port.type);
  auto makeMismatch = [&](StringRef what) {
    return makeInputError(
        formatv("the input '{0}' has the wrong {1}: expected {2}, but got "
                "tensor<{3}>",
                port.name, what, port.type, input.getTypeName()));
  };
  if (declared.hasRank() &&
      failed(mlir::verifyCompatibleShape(declared.getShape(), input.shape)))
    return makeMismatch("shape");

  ElementType type = toElementType(port.type);
  ScalarType scalar = ScalarType::get(type);
  input = input.resolveOpaque(scalar);
  bool isWidened =
      precision == Precision::Wide && scalar.isFloat() && scalar.bitWidth == 16;
  ElementType wideType =
      scalar.isComplex ? ElementType::ComplexF32 : ElementType::F32;
  // So that the results and state of one wide run can feed the next.
  if (isWidened && input.type == ScalarType::get(wideType))
    return convert(input, wideType);

  bool isConverted = input.type != scalar;
  bool isNumPyDefault =
      is_contained({"f64", "si64"}, input.type.str()) ||
      (scalar.isComplex && input.type.str() == "complex<f64>");
  if (isConverted && !isNumPyDefault && input.type != scalar.getStandIn())
    return makeMismatch("element type");
  Expected<Tensor> tensor = convert(input, type);
  if (!tensor)
    return prefixError("the input '" + port.name + "'", tensor.takeError());
  if (isConverted)
    console.note(formatv("converted the input '{0}' from {1} to {2}", port.name,
                         input.type.str(), getName(type)));
  if (isWidened && port.isState)
    return convert(ArrayView::of(*tensor), wideType);
  return tensor;
}

Expected<std::vector<Tensor>> bindInputs(ArrayRef<NamedArray> inputs,
                                         const Signature &signature,
                                         Precision precision,
                                         Console &console) {
  Expected<std::vector<const Array *>> assigned =
      assignInputs(inputs, signature);
  if (!assigned)
    return assigned.takeError();
  std::vector<Tensor> arguments;
  for (auto [array, port] : zip(*assigned, signature.arguments)) {
    if (!array) {
      console.note("the optional input '" + port.name + "' has its default");
      arguments.push_back(
          getPortSpec(port, precision, /*isResult=*/false).makeDefault());
      continue;
    }
    Expected<Tensor> tensor =
        bindInput(array->view(), port, precision, console);
    if (!tensor)
      return tensor.takeError();
    arguments.push_back(std::move(*tensor));
  }
  return arguments;
}

} // namespace mps
