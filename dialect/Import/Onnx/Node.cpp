#include "dialect/Import/Onnx/Node.h"

#include "dialect/Import/Onnx/Scope.h"

using namespace mlir;

namespace mps::onnx {

/// Numbered as in the file.
enum class Node::Kind {
  Float = 1,
  Int,
  String,
  Tensor,
  Graph,
  Floats,
  Ints,
  Strings
};

Node::Node(Scope &scope, Terms operands, AttributeMap attributes,
           SmallVector<bool> wantedOutputs)
    : builder(scope.getSource().builder), opset(scope.getOpset()), scope(scope),
      operands(std::move(operands)), attributes(std::move(attributes)),
      wantedOutputs(std::move(wantedOutputs)) {}

Term Node::optional(size_t index) {
  readInputCount = std::max(readInputCount, index + 1);
  return index < operands.size() ? operands[index] : Term();
}

Term Node::input(size_t index) {
  require(!!optional(index), "input " + Twine(index) + " is missing");
  return operands[index];
}

ArrayRef<Term> Node::inputs(size_t first) {
  for (size_t i = first; i < operands.size(); ++i)
    input(i);
  return ArrayRef<Term>(operands).drop_front(std::min(first, operands.size()));
}

Term Node::inputOrInts(size_t index, StringRef name) {
  return has(name) ? builder.ints(getInts(name)) : optional(index);
}

const AttributeProto *Node::find(StringRef name, Kind kind, bool isRequired) {
  readAttributes.insert(name);
  const AttributeProto *attribute = attributes.lookup(name);
  require(attribute || !isRequired, "the attribute '" + name + "' is missing");
  require(!attribute || attribute->type() == llvm::to_underlying(kind),
          "the attribute '" + name + "' has the wrong type");
  return attribute;
}

int64_t Node::getInt(StringRef name, std::optional<int64_t> fallback) {
  const AttributeProto *attribute = find(name, Kind::Int, !fallback);
  return attribute ? attribute->i() : *fallback;
}

int64_t Node::getCount(StringRef name, std::optional<int64_t> fallback) {
  int64_t count = getInt(name, fallback);
  require(count >= 1 && count <= INT32_MAX,
          "the attribute '" + name + "' is out of range");
  return count;
}

float Node::getFloat(StringRef name, std::optional<float> fallback) {
  const AttributeProto *attribute = find(name, Kind::Float, !fallback);
  return attribute ? attribute->f() : *fallback;
}

Shape Node::getInts(StringRef name, ArrayRef<int64_t> fallback) {
  const AttributeProto *attribute = find(name, Kind::Ints, false);
  return attribute ? llvm::to_vector_of<int64_t>(attribute->ints())
                   : Shape(fallback);
}

Shape Node::getSizes(StringRef name, size_t count, int64_t lowest) {
  Shape sizes = getInts(name, Shape(count, lowest));
  require(sizes.size() == count,
          "the attribute '" + name + "' needs " + Twine(count) + " entries");
  for (int64_t size : sizes)
    require(size >= lowest && size <= INT32_MAX,
            "the attribute '" + name + "' is out of range");
  return sizes;
}

StringRef Node::getString(StringRef name) {
  return find(name, Kind::String, true)->s();
}

SmallVector<float> Node::getFloats(StringRef name) {
  const AttributeProto *attribute = find(name, Kind::Floats, false);
  return attribute ? llvm::to_vector_of<float>(attribute->floats())
                   : SmallVector<float>();
}

SmallVector<StringRef> Node::getStrings(StringRef name) {
  const AttributeProto *attribute = find(name, Kind::Strings, false);
  return attribute ? llvm::to_vector_of<StringRef>(attribute->strings())
                   : SmallVector<StringRef>();
}

StringRef Node::getChoice(StringRef name, ArrayRef<StringRef> choices) {
  // Some exporters write an empty string for the default.
  StringRef choice =
      has(name) && !getString(name).empty() ? getString(name) : choices.front();
  if (!llvm::is_contained(choices, choice))
    refuse(name + " '" + choice + "'");
  return choice;
}

Type Node::getType(StringRef name, Type fallback) {
  const AttributeProto *attribute = find(name, Kind::Int, !fallback);
  if (fallback && (!attribute || attribute->i() == 0))
    return fallback;
  return getElementType(attribute->i(), builder);
}

Term Node::getTensor(StringRef name) {
  Kind kind = has(name) ? Kind(attributes[name]->type()) : Kind::Tensor;
  if (kind == Kind::Int)
    return builder.ints(getInt(name)).reshape({});
  if (kind == Kind::Ints)
    return builder.ints(getInts(name));
  if (kind == Kind::Float)
    return builder.scalar(getFloat(name), builder.getF32Type());
  if (kind != Kind::Floats)
    return scope.getSource().read(find(name, Kind::Tensor, true)->t());
  SmallVector<float> numbers = getFloats(name);
  return builder.constant(DenseElementsAttr::get(
      RankedTensorType::get(std::ssize(numbers), builder.getF32Type()),
      ArrayRef(numbers)));
}

Terms Node::inlineGraph(StringRef name, ArrayRef<Term> arguments) {
  const GraphProto &graph = find(name, Kind::Graph, true)->g();
  SmallVector<const ValueInfoProto *> inputs = listInputs(graph);
  require(arguments.size() == inputs.size(), "the graph '" + name + "' needs " +
                                                 Twine(arguments.size()) +
                                                 " inputs");
  Scope inner = scope.nest();
  for (auto [input, argument] : llvm::zip(inputs, arguments))
    inner.define(input->name(), argument);
  return inner.convert(graph);
}

Source &Node::getSource() const { return scope.getSource(); }

void Node::refuseInputs(size_t first) {
  for (size_t i = first; i < operands.size(); ++i)
    if (operands[i])
      refuse("input " + Twine(i));
}

void Node::checkAllRead() const {
  for (StringRef name : attributes.keys())
    if (!readAttributes.contains(name))
      refuse("the attribute '" + name + "'");
  for (size_t i = readInputCount; i < operands.size(); ++i)
    require(!operands[i], "has too many inputs");
}

} // namespace mps::onnx
