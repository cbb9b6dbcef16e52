#include "dialect/Import/Onnx/Scope.h"

#include "dialect/IR/StructureOps.h"
#include "dialect/Import/Onnx/NodeOrder.h"
#include "dialect/Support/Layers.h"

using namespace mlir;

namespace mps::onnx {

static constexpr int64_t newestOpset = 29;
/// Before this, many ops had other forms, so a node that does not fit ours may
/// still be valid.
static constexpr int64_t oldestCheckedOpset = 7;
/// As deep as regions may nest in bytecode, with room for the module.
static constexpr unsigned maxDepth = 60;
static constexpr int64_t maxNodeCount = 1 << 20;

static bool isDefaultDomain(StringRef domain) {
  return domain.empty() || domain == "ai.onnx";
}

const Conversion *findConversion(const NodeProto &node) {
  static const ConversionTable table = [] {
    ConversionTable all;
    for (auto add : {addActivations,  addAttention,        addAttentionContrib,
                     addControlFlow,  addConvolutions,     addDetection,
                     addElementwise,  addFusedContrib,     addGenerators,
                     addGridSampling, addIndexing,         addLinearAlgebra,
                     addMovement,     addNormalization,    addPacking,
                     addQuantization, addQuantizedContrib, addRandom,
                     addRecurrent,    addReductions,       addRegions,
                     addResampling,   addSequences,        addSets,
                     addSignal})
      add(all);
    return all;
  }();
  auto found = table.find(isDefaultDomain(node.domain())
                              ? node.op_type()
                              : node.domain() + "::" + node.op_type());
  return found != table.end() && !StringRef(node.op_type()).contains("::")
             ? &found->second
             : nullptr;
}

static bool takesSequences(StringRef op) {
  return op.starts_with("Sequence") || op.starts_with("Optional") ||
         op == "ConcatFromSequence" || op == "Identity" || op == "Loop";
}

const FunctionProto *findFunction(const ModelProto &model,
                                  const NodeProto &node) {
  for (const FunctionProto &function : model.functions())
    if (function.name() == node.op_type() &&
        function.domain() == node.domain() &&
        function.overload() == node.overload())
      return &function;
  return nullptr;
}

int64_t findOpset(const Repeated<OpsetProto> &imports, int64_t fallback) {
  for (const OpsetProto &opset : imports) {
    if (!isDefaultDomain(opset.domain()))
      continue;
    if (opset.version() > newestOpset)
      refuse("opset " + Twine(opset.version()) + "; the newest known is " +
             Twine(newestOpset));
    return opset.version();
  }
  return fallback;
}

SmallVector<const ValueInfoProto *> listInputs(const GraphProto &graph) {
  llvm::StringSet<> initialized;
  for (const TensorProto &initializer : graph.initializer())
    initialized.insert(initializer.name());
  SmallVector<const ValueInfoProto *> inputs;
  for (const ValueInfoProto &input : graph.input())
    if (!initialized.contains(input.name()))
      inputs.push_back(&input);
  return inputs;
}

Term Source::read(const TensorProto &tensor) {
  if (auto known = readTensors.find(&tensor); known != readTensors.end())
    return builder.constant(known->second);
  Term constant = constants.read(tensor);
  readTensors[&tensor] =
      constant.getValue().getDefiningOp<ConstantOp>().getValue();
  return constant;
}

Scope Scope::nest() const {
  if (depth == maxDepth)
    refuse("graphs and calls nested more than " + Twine(maxDepth) + " deep");
  Scope inner(source, opset);
  inner.parent = this;
  inner.depth = depth + 1;
  inner.parameters = parameters;
  return inner;
}

void Scope::define(StringRef name, Term value) {
  require(values.try_emplace(name, value).second,
          "'" + name + "' is defined twice");
}

Term Scope::lookup(StringRef name) const {
  for (const Scope *scope = this; scope; scope = scope->parent)
    if (auto found = scope->values.find(name); found != scope->values.end())
      return found->second;
  reject("'" + name + "' is used before it is defined");
}

AttributeMap Scope::resolveAttributes(const NodeProto &node) const {
  AttributeMap attributes;
  for (const AttributeProto &attribute : node.attribute()) {
    if (attribute.ref_attr_name().empty()) {
      attributes[attribute.name()] = &attribute;
    } else if (auto *given = parameters.lookup(attribute.ref_attr_name())) {
      // Its names would have to be looked up in the caller.
      if (given->has_g())
        refuse("a graph that is passed to a function");
      attributes[attribute.name()] = given;
    }
  }
  return attributes;
}

Terms Scope::call(const FunctionProto &function, ArrayRef<Term> arguments,
                  AttributeMap attributes) const {
  Scope body = nest();
  body.parent = nullptr;
  body.opset = findOpset(function.opset_import(), opset);
  body.parameters = std::move(attributes);
  for (const AttributeProto &fallback : function.attribute_proto())
    body.parameters.try_emplace(fallback.name(), &fallback);
  require(std::ssize(arguments) <= function.input_size(),
          "has too many inputs");
  for (auto [index, name] : llvm::enumerate(function.input()))
    body.define(name, index < arguments.size() ? arguments[index] : Term());
  body.convert(function.node());
  Terms results;
  for (const std::string &name : function.output())
    results.push_back(body.lookup(name));
  return results;
}

/// Declared extents are not used: exporters often leave those of one trace.
void Scope::adoptDeclaredRank(StringRef name, Term value) const {
  auto found = declaredRanks.find(name);
  if (found != declaredRanks.end() && !value.hasRank() &&
      value.getValue().getDefiningOp() && value.getValue().use_empty())
    value.getValue().setType(
        RankedTensorType::get(Shape(found->second, dynamic), value.type()));
}

void Scope::convert(const NodeProto &proto) {
  if (++source.nodeCount > maxNodeCount)
    refuse("more than " + Twine(maxNodeCount) + " nodes after inlining");
  Terms operands;
  for (const std::string &name : proto.input())
    operands.push_back(name.empty() ? Term() : lookup(name));

  Terms results;
  if (const FunctionProto *function = findFunction(source.model, proto)) {
    results = call(*function, operands, resolveAttributes(proto));
  } else {
    const Conversion *conversion = findConversion(proto);
    if (!conversion)
      refuse("this op");
    require(opset > 0, "the model imports no opset for this op");
    require(llvm::none_of(operands, Sequence::isHeldBy) ||
                takesSequences(proto.op_type()),
            "cannot take a sequence");
    SmallVector<bool> wanted;
    for (const std::string &name : proto.output())
      wanted.push_back(!name.empty());
    Node node(*this, operands, resolveAttributes(proto), wanted);
    // A hint of the first opsets, on reusing memory.
    node.ignore("consumed_inputs");
    try {
      results = (*conversion)(node);
    } catch (const BuildFailure &failure) {
      if (opset >= oldestCheckedOpset || failure.isUnsupported)
        throw;
      refuse("its form in opset " + Twine(opset) + " (" + failure.message +
             ")");
    }
    node.checkAllRead();
  }

  for (auto [index, name] : llvm::enumerate(proto.output())) {
    if (name.empty())
      continue;
    if (index >= results.size() || !results[index])
      refuse("output " + Twine(index));
    adoptDeclaredRank(name, results[index]);
    define(name, results[index]);
  }
}

void Scope::convert(const Repeated<NodeProto> &nodes) {
  GraphBuilder &builder = source.builder;
  Location outer = builder.getLoc();
  for (const NodeProto *next : sortNodes(nodes)) {
    const NodeProto &node = *next;
    const std::string &name = node.name().empty() && node.output_size() > 0
                                  ? node.output(0)
                                  : node.name();
    builder.setLoc(getLayerLocation(builder, name, node.op_type()));
    try {
      convert(node);
    } catch (BuildFailure &failure) {
      failure.message = node.op_type() + " '" + name + "': " + failure.message;
      throw;
    }
  }
  builder.setLoc(outer);
}

Terms Scope::convert(const GraphProto &graph) {
  for (const auto *infos : {&graph.value_info(), &graph.output()})
    for (const ValueInfoProto &info : *infos)
      if (const auto &type = info.type().tensor_type(); type.has_shape())
        declaredRanks[info.name()] = type.shape().dim_size();
  for (const TensorProto &initializer : graph.initializer()) {
    Term weight = source.read(initializer);
    weight.getValue().setLoc(
        getLayerLocation(source.builder, initializer.name(), "initializer"));
    define(initializer.name(), weight);
  }
  convert(graph.node());
  Terms results;
  for (const ValueInfoProto &output : graph.output()) {
    results.push_back(lookup(output.name()));
    require(!!results.back(), "the output '" + output.name() + "' is absent");
  }
  return results;
}

} // namespace mps::onnx
