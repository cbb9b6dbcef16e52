#include "dialect/Import/CoreML/Call.h"

#include "dialect/Import/CoreML/Scope.h"

using namespace mlir;

namespace mps::coreml {

Call::Call(Scope &scope, const OperationProto &proto)
    : builder(scope.getSource().builder), scope(scope), proto(&proto),
      resultCount(proto.outputs_size()) {
  for (const OperationProto::Input &input : proto.inputs())
    for (const OperationProto::Binding &binding : input.value().bindings())
      arguments[input.key()].push_back(binding.has_value()
                                           ? scope.bind(binding.value())
                                           : scope.lookup(binding.name()));
  // Before iOS 18 these hold their operands as attributes.
  if (StringRef(proto.type()).starts_with("constexpr_"))
    for (const OperationProto::Attribute &attribute : proto.attributes())
      if (attribute.key() != "name")
        arguments[attribute.key()].push_back(scope.bind(attribute.value()));
}

Call::Call(Scope &scope, ArrayRef<Parameter> parameters, size_t resultCount)
    : builder(scope.getSource().builder), scope(scope),
      resultCount(resultCount) {
  for (const auto &[name, value] : parameters) {
    if (const auto *text = std::get_if<StringRef>(&value))
      arguments[name].push_back({.text = *text});
    else if (const auto *numbers = std::get_if<Shape>(&value))
      arguments[name].push_back({builder.ints(*numbers)});
    else if (const auto *number = std::get_if<double>(&value))
      arguments[name].push_back(
          {builder.scalar(*number, builder.getF32Type())});
    else
      for (Term tensor : std::get<Terms>(value))
        arguments[name].push_back({tensor});
  }
}

ArrayRef<Binding> Call::findAll(StringRef name) {
  require(has(name), "'" + name + "' is missing");
  readNames.insert(name);
  return arguments[name];
}

const Binding &Call::find(StringRef name) {
  ArrayRef<Binding> all = findAll(name);
  require(all.size() == 1, "'" + name + "' takes one value");
  return all.front();
}

static Term getTensor(const Binding &binding, StringRef name) {
  require(binding.tensor && !binding.isState,
          "'" + name + "' must be a tensor");
  return binding.tensor;
}

Term Call::input(StringRef name) { return getTensor(find(name), name); }

Term Call::optionalLike(StringRef name, Term other,
                        std::optional<double> fallback) {
  if (has(name))
    return inputLike(name, other);
  return fallback ? other.constant(*fallback) : Term();
}

Terms Call::inputs(StringRef name) {
  Terms tensors;
  for (const Binding &binding : findAll(name))
    tensors.push_back(getTensor(binding, name));
  return tensors;
}

TensorType Call::getDeclaredType(StringRef name) {
  const TypeProto *type = find(name).type;
  return type ? getTensorType(*type, builder)
              : cast<TensorType>(input(name).getValue().getType());
}

Term Call::getVariable(StringRef name) {
  require(find(name).isState, "'" + name + "' must be a state");
  return find(name).tensor;
}

Term Call::getPacked(StringRef name, ArrayRef<int64_t> shape, unsigned width) {
  if (!find(name).literal)
    refuse("'" + name + "' that is not a constant");
  return scope.getSource().constants.readPacked(*find(name).literal, shape,
                                                width);
}

Shape Call::getInts(StringRef name, std::optional<Shape> fallback) {
  if (fallback && !has(name))
    return *fallback;
  Shape numbers;
  for (Term part : inputs(name)) {
    require(!part.isFloat(), "'" + name + "' must be of integers");
    if (!isConstantInts(part))
      refuse("'" + name + "' that is not a constant");
    for (int64_t number : getConstantInts(part))
      numbers.push_back(part.type().isInteger(1) ? number != 0 : number);
  }
  return numbers;
}

int64_t Call::getInt(StringRef name, std::optional<int64_t> fallback) {
  if (fallback && !has(name))
    return *fallback;
  Shape numbers = getInts(name);
  require(numbers.size() == 1, "'" + name + "' must be one number");
  return numbers.front();
}

Shape Call::getSizes(StringRef name, size_t count, int64_t lowest) {
  Shape sizes = getInts(name, Shape(count, lowest));
  require(sizes.size() == count,
          "'" + name + "' needs " + Twine(count) + " entries");
  for (int64_t size : sizes)
    require(size >= lowest && size <= INT32_MAX,
            "'" + name + "' is out of range");
  return sizes;
}

double Call::getNumber(StringRef name, std::optional<double> fallback) {
  if (fallback && !has(name))
    return *fallback;
  if (!input(name).isFloat())
    return getInt(name);
  std::optional<SmallVector<double>> numbers = input(name).getFloats();
  if (!numbers)
    refuse("'" + name + "' that is not a constant");
  require(numbers->size() == 1, "'" + name + "' must be one number");
  return numbers->front();
}

StringRef Call::getString(StringRef name) {
  if (!find(name).text.empty())
    return find(name).text;
  const ValueProto *literal = find(name).literal;
  require(literal && literal->immediate().tensor().strings().values_size() == 1,
          "'" + name + "' must be a string");
  return literal->immediate().tensor().strings().values(0);
}

StringRef Call::getChoice(StringRef name, ArrayRef<StringRef> choices) {
  if (!has(name))
    return choices.front();
  for (StringRef choice : choices)
    if (choice.equals_insensitive(getString(name)))
      return choice;
  refuse(name + " '" + getString(name) + "'");
}

int64_t Call::getOrdinal() const { return scope.getSource().opCount; }

TensorType Call::getResultType(int index) const {
  if (!proto)
    return UnrankedTensorType::get(builder.getF32Type());
  require(index < proto->outputs_size(), "has too few outputs");
  return getTensorType(proto->outputs(index).type(), builder);
}

Terms Call::inlineBlock(int index, ArrayRef<Term> values) {
  require(proto && index < proto->blocks_size(), "has too few blocks");
  const BlockProto &block = proto->blocks(index);
  require(std::ssize(values) == block.inputs_size(),
          "a block needs " + Twine(values.size()) + " inputs");
  Scope inner(scope.getSource(), &scope);
  for (auto [port, value] : llvm::zip(block.inputs(), values))
    inner.define(port.name(), {value, &port.type()});
  return inner.convert(block);
}

void Call::checkAllRead() const {
  for (StringRef name : arguments.keys())
    if (!readNames.contains(name))
      refuse("the parameter '" + name + "'");
}

} // namespace mps::coreml
