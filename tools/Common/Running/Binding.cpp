#include "tools/Common/Running/Binding.h"

#include "dialect/IR/Dialect.h"
#include "dialect/IR/ElementTypes.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "lowering/Driver/Arguments.h"
#include "mlir/IR/TypeUtilities.h"
#include "runtime/Io/Elements.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mps {

Expected<size_t> findArgument(const Signature &signature, StringRef name) {
  auto names = map_to_vector(signature.arguments,
                             [](const Port &port) { return port.name; });
  auto *found = find(names, resolveAlias(signature.arguments, name));
  if (found == names.end())
    return makeInputError("the model has no input '" + name + "'" +
                          offerNames(name, names));
  return found - names.begin();
}

/// The input for each argument, or null for one that takes its default.
static Expected<std::vector<const Tensor *>>
assignInputs(ArrayRef<NamedTensor> inputs, const Signature &signature) {
  std::vector<const Tensor *> assigned(signature.arguments.size());
  for (const NamedTensor &input : inputs) {
    if (input.name.empty())
      continue;
    Expected<size_t> index = findArgument(signature, input.name);
    if (!index)
      return index.takeError();
    if (std::exchange(assigned[*index], &input.tensor))
      return makeInputError("the input '" + input.name + "' is given twice");
  }
  for (const NamedTensor &input : inputs) {
    if (!input.name.empty())
      continue;
    auto vacant = find(assigned, nullptr);
    if (vacant == assigned.end())
      return makeInputError("too many inputs: the model takes " +
                            Twine(assigned.size()) + ", but is given " +
                            Twine(inputs.size()));
    *vacant = &input.tensor;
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

static Expected<Tensor> bindInput(TensorView input, const Port &port,
                                  Precision precision, Console &console) try {
  auto declared = cast<mlir::TensorType>(port.type);
  auto makeMismatch = [&](StringRef what) {
    return makeInputError(
        formatv("the input '{0}' has the wrong {1}: expected {2}, but got "
                "tensor<{3}>",
                port.name, what, port.type, input.getSpec().str()));
  };
  if (declared.hasRank() &&
      failed(mlir::verifyCompatibleShape(declared.getShape(), input.shape)))
    return makeMismatch("shape");

  ElementType type = toElementType(port.type);
  input = resolveOpaque(input, type);
  ElementType wideType =
      precision == Precision::Wide
          ? toElementType(getWideType(declared.getElementType()))
          : type;
  // So that the results and state of one wide run can feed the next.
  if (input.type == wideType)
    return convertTensor(input, wideType);

  if (!isAcceptedAs(input.type, type))
    return makeMismatch("element type");
  Tensor tensor = convertTensor(input, type);
  if (input.type != type)
    console.note(formatv("converted the input '{0}' from {1} to {2}", port.name,
                         getName(input.type), getName(type)));
  if (wideType != type && port.isState)
    return convertTensor(tensor.view(), wideType);
  return tensor;
} catch (const std::invalid_argument &error) {
  return makeInputError("the input '" + port.name + "': " + error.what());
}

Expected<std::vector<Tensor>> bindInputs(ArrayRef<NamedTensor> inputs,
                                         const Signature &signature,
                                         Precision precision,
                                         Console &console) {
  Expected<std::vector<const Tensor *>> assigned =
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
