#include "dialect/IR/Signature.h"

#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace mps {

static constexpr StringLiteral stateIndicesName = "mps.stateInputIndices";
static constexpr StringLiteral defaultName = "mps.default";

/// The indices in any of the ways that MLIR can spell a list of integers, or
/// nothing if it is no list of argument indices.
static std::optional<SmallVector<int64_t>>
getListedState(Attribute list, int64_t argumentCount) {
  SmallVector<int64_t> indices;
  if (!list)
    return indices;
  if (auto dense = dyn_cast<DenseIntElementsAttr>(list);
      dense && dense.size() <= argumentCount)
    indices = getInt64s(dense);
  else if (auto wide = dyn_cast<DenseI64ArrayAttr>(list))
    llvm::append_range(indices, wide.asArrayRef());
  else if (auto narrow = dyn_cast<DenseI32ArrayAttr>(list))
    llvm::append_range(indices, narrow.asArrayRef());
  else if (auto array = dyn_cast<ArrayAttr>(list);
           array && llvm::all_of(array, isInt64Attr))
    for (auto index : array.getAsRange<IntegerAttr>())
      indices.push_back(getInt64(index));
  else
    return std::nullopt;

  for (int64_t index : indices)
    if (index < 0 || index >= argumentCount)
      return std::nullopt;
  return indices;
}

static SmallVector<Port, 0> getPorts(ArrayRef<Type> types, Attribute attributes,
                                     StringRef namingKey, StringRef fallback) {
  auto list = dyn_cast_or_null<ArrayAttr>(attributes);
  SmallVector<Port, 0> ports;
  for (auto [index, type] : llvm::enumerate(types)) {
    Port &port = ports.emplace_back((fallback + Twine(index)).str(), type);
    auto entry = list && index < list.size()
                     ? dyn_cast<DictionaryAttr>(list[index])
                     : nullptr;
    if (!entry)
      continue;
    if (auto name = entry.getAs<StringAttr>((namingKey + Twine(index)).str());
        name && !name.empty())
      port.name = name.str();
    port.defaultValue = entry.getAs<SplatElementsAttr>(defaultName);
    port.feature = Feature(entry.getAs<DictionaryAttr>(Feature::attrName));
  }
  return ports;
}

Signature getDeclaredSignature(StringRef name, FunctionType type,
                               DictionaryAttr attributes) {
  Signature signature{
      name.str(),
      getPorts(type.getInputs(), attributes.get("arg_attrs"), "mps.arg", "arg"),
      getPorts(type.getResults(), attributes.get("res_attrs"), "mps.output",
               "out")};
  if (auto state =
          getListedState(attributes.get(stateIndicesName), type.getNumInputs()))
    for (int64_t index : *state)
      signature.arguments[index].isState = true;
  return signature;
}

Signature getSignature(FunctionOpInterface function) {
  Signature signature = getDeclaredSignature(
      function.getName(), cast<FunctionType>(function.getFunctionType()),
      function->getAttrDictionary());
  function.walk([&](AssignVariableOp assign) {
    auto variable = assign.getVariable().getDefiningOp<VariableFromTensorOp>();
    if (!variable)
      return;
    auto argument = dyn_cast<BlockArgument>(variable.getInput());
    if (argument && argument.getOwner() == &function.front())
      signature.arguments[argument.getArgNumber()].isState = true;
  });
  return signature;
}

std::string resolveAlias(ArrayRef<Port> ports, StringRef name) {
  const Port *found = llvm::find_if(
      ports, [&](const Port &port) { return port.feature.getAlias() == name; });
  if (name.empty() || found == ports.end() ||
      llvm::any_of(ports, [&](const Port &port) { return port.name == name; }))
    return name.str();
  return found->name;
}

void setDefault(FunctionOpInterface function, unsigned index,
                SplatElementsAttr value) {
  function.setArgAttr(index, defaultName, value);
}

SmallVector<unsigned> getStateArguments(FunctionOpInterface function) {
  Signature signature = getSignature(function);
  SmallVector<unsigned> indices;
  for (auto [index, argument] : llvm::enumerate(signature.arguments))
    if (argument.isState)
      indices.push_back(index);
  return indices;
}

static bool isDialectTensor(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return tensor && isDialectElement(tensor.getElementType());
}

static LogicalResult verifyPorts(Operation *function, ArrayRef<Port> ports,
                                 StringRef role) {
  llvm::StringSet<> names;
  for (const Port &port : ports) {
    if (!names.insert(port.name).second)
      return function->emitOpError()
             << "has two " << role << "s called '" << port.name << "'";
    if (!isDialectTensor(port.type))
      return function->emitOpError()
             << role << " '" << port.name << "' is " << port.type
             << ", but must be a tensor of f16, bf16, f32, their complex "
                "types, f8, i1, si2 to si64 or ui2 to ui64";
    if (failed(verifyTensorLimits(port.type,
                                  [&] { return function->emitOpError(); })))
      return failure();
  }
  return success();
}

static LogicalResult verifyDefaults(FunctionOpInterface function,
                                    ArrayRef<Port> arguments) {
  for (auto [index, port] : llvm::enumerate(arguments)) {
    if (!function.getArgAttr(index, defaultName))
      continue;
    auto type = port.defaultValue
                    ? dyn_cast<RankedTensorType>(port.defaultValue.getType())
                    : nullptr;
    if (!type || port.isState ||
        type.getElementType() != getElementTypeOrSelf(port.type) ||
        !type.getElementType().isIntOrFloat() ||
        failed(verifyCompatibleShape(type, port.type)))
      return function.emitOpError()
             << "argument '" << port.name << "' has an " << defaultName
             << ", so it must be no state, and that must be one real number "
                "in a tensor that fits "
             << port.type;
    if (failed(
            verifyTensorLimits(type, [&] { return function.emitOpError(); })))
      return failure();
  }
  return success();
}

LogicalResult verifySignature(FunctionOpInterface function) {
  Attribute state = function->getAttr(stateIndicesName);
  if (!getListedState(state, function.getNumArguments()))
    return function.emitOpError()
           << "has " << function.getNumArguments() << " arguments, but "
           << stateIndicesName << " is " << state;
  Signature signature = getSignature(function);
  // Updated state is reported among the results.
  for (const Port &argument : signature.arguments)
    if (argument.isState)
      signature.results.push_back(argument);
  return success(
      succeeded(verifyPorts(function, signature.arguments, "argument")) &&
      succeeded(verifyPorts(function, signature.results, "result")) &&
      succeeded(verifyDefaults(function, signature.arguments)));
}

llvm::Expected<size_t> chooseEntry(ArrayRef<std::string> names,
                                   StringRef requested) {
  if (names.empty())
    return makeInputError("the model has no function");
  const auto *named = llvm::find(names, requested.empty() ? "main" : requested);
  if (named != names.end())
    return named - names.begin();
  if (!requested.empty())
    return makeInputError("the model has no function '" + requested + "'" +
                          offerNames(requested, names));
  auto isMain = [](StringRef name) { return name.starts_with("main_"); };
  if (llvm::count_if(names, isMain) == 1)
    return llvm::find_if(names, isMain) - names.begin();
  if (names.size() == 1)
    return 0;
  return makeInputError("choose one of the model's functions: " +
                        quoteNames(names));
}

} // namespace mps
