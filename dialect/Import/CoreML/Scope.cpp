#include "dialect/Import/CoreML/Scope.h"
#include "dialect/Support/Layers.h"

using namespace mlir;

namespace mps::coreml {

static constexpr int64_t maxOpCount = 1 << 22;

static const ConversionTable &getConversions() {
  static const ConversionTable table = [] {
    ConversionTable all;
    for (auto add :
         {addActivations, addCompression, addConvolutions, addElementwise,
          addIndexing, addLinearAlgebra, addLists, addMovement,
          addNormalization, addRandom, addRecurrent, addReductions, addRegions,
          addResampling, addSlicing, addStructure, addSuppression})
      add(all);
    return all;
  }();
  return table;
}

bool isKnownOp(StringRef type) {
  return type == "const" || getConversions().contains(type);
}

void Source::countOp() {
  if (++opCount > maxOpCount)
    refuse("more than " + Twine(maxOpCount) + " ops");
}

Terms invoke(Source &source, StringRef type, ArrayRef<Parameter> parameters,
             size_t resultCount) {
  Scope scope(source);
  Call call(scope, parameters, resultCount);
  return getConversions().at(type)(call);
}

void convertNamed(GraphBuilder &builder, StringRef kind, StringRef name,
                  function_ref<void()> convert) {
  Location outer = builder.getLoc();
  builder.setLoc(getLayerLocation(builder, name, kind));
  try {
    convert();
  } catch (BuildFailure &failure) {
    failure.message = (kind + " '" + name + "': " + failure.message).str();
    throw;
  }
  builder.setLoc(outer);
}

void Scope::define(StringRef name, Binding binding) {
  require(values.try_emplace(name, binding).second,
          "'" + name + "' is defined twice");
}

Binding Scope::lookup(StringRef name) const {
  for (const Scope *scope = this; scope; scope = scope->parent)
    if (auto found = scope->values.find(name); found != scope->values.end())
      return found->second;
  reject("'" + name + "' is used before it is defined");
}

Binding Scope::bind(const ValueProto &literal) {
  return {isSymbolic(literal.type()) ? Term() : source.constants.read(literal),
          &literal.type(), &literal};
}

static const ValueProto *findAttribute(const OperationProto &op,
                                       StringRef name) {
  for (const OperationProto::Attribute &attribute : op.attributes())
    if (attribute.key() == name)
      return &attribute.value();
  return nullptr;
}

static StringRef getName(const OperationProto &op) {
  const ValueProto *name = findAttribute(op, "name");
  if (name && name->immediate().tensor().strings().values_size() == 1)
    return name->immediate().tensor().strings().values(0);
  return op.outputs().empty() ? op.type() : op.outputs(0).name();
}

/// Rounds `x` to its declared type, checks its shape against that, and takes
/// from it the extents that could not be inferred.
static Term conform(Term x, TensorType declared) {
  Type element = declared.getElementType();
  require(x.isFloat() == isa<FloatType>(element) &&
              x.type().isInteger(1) == element.isInteger(1),
          "a result is not of its declared type");
  Term result = x.cast(element);
  if (!declared.hasRank())
    return result;
  Shape shape(declared.getShape());
  // coremltools declares a reshape's 0 as it is, if that copies a flexible
  // extent.
  llvm::replace(shape, int64_t{0}, dynamic);
  if (x.hasRank()) {
    // Core ML often has a vector of one element where a scalar is meant.
    if (x.rank() != declared.getRank() && multiplyExtents(x.shape()) == 1 &&
        multiplyExtents(shape) == 1)
      return result.reshape({x.getBuilder().ints(shape)});
    require(succeeded(verifyCompatibleShape(x.shape(), shape)),
            "gives " + formatShape(x.shape()) + ", but declares " +
                formatShape(declared.getShape()));
    for (auto [extent, inferred] : llvm::zip(shape, x.shape()))
      extent = std::max(extent, inferred);
    checkLimits(shape);
  }
  if (result.getValue().getDefiningOp() && result.getValue().use_empty())
    result.getValue().setType(RankedTensorType::get(shape, element));
  return result;
}

void Scope::convert(const OperationProto &op) {
  source.countOp();
  if (op.type() == "const") {
    const ValueProto *value = findAttribute(op, "val");
    require(value && op.outputs_size() == 1, "needs a value and one output");
    define(op.outputs(0).name(), bind(*value));
    return;
  }

  Call call(*this, op);
  Terms results = getConversions().at(op.type())(call);
  call.checkAllRead();
  require(std::ssize(results) == op.outputs_size(),
          "needs " + Twine(results.size()) + " outputs");
  for (auto [index, port] : llvm::enumerate(op.outputs()))
    define(port.name(),
           {op.type() == "classify"
                ? results[index]
                : conform(results[index], call.getResultType(index)),
            &port.type()});
}

Terms Scope::convert(const BlockProto &block) {
  for (const OperationProto &op : block.operations())
    convertNamed(source.builder, op.type(), getName(op), [&] { convert(op); });
  Terms results;
  for (const std::string &name : block.outputs()) {
    Binding output = lookup(name);
    if (!output.tensor || output.isState)
      refuse("the output '" + name + "', which is no tensor");
    results.push_back(output.tensor);
  }
  return results;
}

} // namespace mps::coreml
