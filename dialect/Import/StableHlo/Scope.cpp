#include "dialect/Import/StableHlo/Scope.h"
#include "dialect/IR/ElementTypes.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Layers.h"
#include "dialect/Support/Rewriting.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mps::stablehlo {

/// As deep as regions may nest in bytecode, with room for the module.
static constexpr unsigned maxDepth = 60;
static constexpr int64_t maxOpCount = 1 << 20;

static const Rule *findRule(StringRef name) {
  static const RuleTable table = [] {
    RuleTable all;
    for (auto add :
         {addChecks, addControlFlow, addConvolutions, addElementwise,
          addIndexing, addLinearAlgebra, addMovement, addRandom, addReductions,
          addSorting, addSpecialFunctions, addWindows})
      add(all);
    return all;
  }();
  auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

const Rule *findRule(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (name != "stablehlo.custom_call")
    return findRule(name);
  auto target = dyn_cast_if_present<StringAttr>(
      getAllAttributes(op).get("call_target_name"));
  return target ? findRule(("@" + target.getValue()).str()) : nullptr;
}

Scope Scope::nest(bool seesOuterValues, bool onElements) const {
  if (depth == maxDepth)
    refuse("regions and calls nested more than " + Twine(maxDepth) + " deep");
  Scope inner(source);
  inner.parent = seesOuterValues ? this : nullptr;
  inner.depth = depth + 1;
  inner.isOnElements = isOnElements || onElements;
  return inner;
}

Terms Scope::lookup(ValueRange wanted) const {
  Terms tensors;
  for (Value value : wanted) {
    const Scope *scope = this;
    while (scope && !scope->values.contains(value))
      scope = scope->parent;
    require(scope, "uses a value before it is defined");
    tensors.append(scope->values.at(value));
  }
  return tensors;
}

Body Scope::getFunction(StringRef name) const {
  Operation *function = source.functions.lookup(name);
  require(function && function->getNumRegions() == 1,
          "there is no function '" + name + "'");
  return {*this, function->getRegion(0), /*seesOuterValues=*/false};
}

/// Rejects a tensor that is not of its declared type, and gives a new one the
/// extents that only the declaration knows.
static void adoptDeclared(Term x, RankedTensorType declared,
                          bool isOnElements) {
  require(x.type() == getStorageType(declared, x.getBuilder()),
          "a value is not of its declared element type");
  if (isOnElements)
    return;
  Shape shape(declared.getShape());
  if (x.hasRank()) {
    require(succeeded(verifyCompatibleShape(x.shape(), shape)),
            "a value has the shape " + formatShape(x.extents()) +
                ", not its declared one");
    for (auto [extent, own] : llvm::zip(shape, x.shape()))
      extent = own == dynamic ? extent : own;
  }
  RankedTensorType type = getCheckedType(shape, x.type(), "a value");
  if (Value value = x; value.getDefiningOp() && value.use_empty())
    value.setType(type);
}

void Scope::define(ValueRange defined, ArrayRef<Term> tensors) {
  require(listTensors(defined.getTypes()).size() == tensors.size(),
          "has the wrong number of results, or of arguments to a body");
  for (Value value : defined) {
    Terms &own = values[value];
    for (RankedTensorType declared : listTensors(value.getType()))
      adoptDeclared(own.emplace_back(tensors.consume_front()), declared,
                    isOnElements);
  }
}

/// The operand as a rule of this kind sees it.
static Term prepare(Term x, RankedTensorType declared, RuleKind kind) {
  if (kind != RuleKind::Moves && isQuantized(declared))
    return dequantize(x, declared);
  ElementType type = toElementType(x.type());
  if (kind == RuleKind::Moves || !isStorageOnly(type))
    return x;
  return x.cast(toMlirType(getFacts(type).standIn, x.type().getContext()));
}

void Scope::convert(Operation *op) {
  if (++source.opCount > maxOpCount)
    refuse("more than " + Twine(maxOpCount) + " ops after inlining");
  const Rule *rule = findRule(op);
  if (!rule)
    refuse("this op");
  Terms operands = lookup(op->getOperands());
  SmallVector<RankedTensorType> types = listTensors(op->getOperandTypes());
  for (auto [operand, type] : llvm::zip(operands, types))
    operand = prepare(operand, type, rule->kind);

  StringRef name = op->getName().stripDialect();
  if (isOnElements) {
    types.append(listTensors(op->getResultTypes()));
    bool changesNothing = name == "broadcast_in_dim" || name == "reshape";
    if (llvm::any_of(types,
                     [](RankedTensorType type) { return type.getRank(); }) ||
        (rule->kind != RuleKind::Elementwise && !changesNothing &&
         !llvm::is_contained<ArrayRef<StringRef>>(
             {"bitcast_convert", "call", "composite", "constant",
              "get_tuple_element", "tuple"},
             name)))
      refuse("this op in the body of a reduction, a sort or a scatter");
    if (changesNothing) {
      define(op->getResults(), operands);
      return;
    }
  }

  Instruction instruction(*this, op, std::move(operands));
  Terms results = rule->convert(instruction);
  instruction.checkAllRead();
  if (rule->kind != RuleKind::Moves)
    for (auto [result, type] : llvm::zip(results, instruction.getResultTypes()))
      result = isQuantized(type)
                   ? quantize(result, type)
                   : result.cast(getStorageType(type, source.builder));
  define(op->getResults(), results);
}

/// The name that JAX or TensorFlow gave the op, or else its place in the file.
static std::string nameLayer(Operation *op) {
  std::string name = getLocationName(op->getLoc());
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return name.empty() && place ? "line " + std::to_string(place.getLine())
                               : name;
}

Terms Scope::convert(Block &block, ArrayRef<Term> arguments,
                     ValueRange wanted) {
  define(block.getArguments(), arguments);
  GraphBuilder &builder = source.builder;
  Location outer = builder.getLoc();
  for (Operation &op : llvm::drop_end(block)) {
    std::string name = nameLayer(&op);
    if (!isOnElements)
      builder.setLoc(
          getLayerLocation(builder, name, op.getName().stripDialect()));
    try {
      convert(&op);
    } catch (BuildFailure &failure) {
      failure.message =
          (op.getName().getStringRef() + " '" + name + "': " + failure.message)
              .str();
      throw;
    }
  }
  builder.setLoc(outer);
  return lookup(wanted);
}

} // namespace mps::stablehlo
