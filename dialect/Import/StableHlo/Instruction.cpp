#include "dialect/Import/StableHlo/Instruction.h"
#include "dialect/Import/StableHlo/Scope.h"
#include "dialect/Support/Rewriting.h"

using namespace mlir;

namespace mps::stablehlo {

/// No list of an op has more entries.
static constexpr int64_t maxListSize = 2 * maxRank;

Instruction::Instruction(const Scope &scope, Operation *op, Terms operands)
    : builder(scope.getSource().builder), source(scope.getSource()), op(op),
      scope(scope), operands(std::move(operands)),
      resultTypes(listTensors(op->getResultTypes())),
      attributes(getAllAttributes(op).getDictionary(op->getContext())) {}

Term Instruction::input(size_t index) const {
  require(index < operands.size(), "has too few operands");
  return operands[index];
}

ArrayRef<Term> Instruction::inputs(size_t first) const {
  require(first <= operands.size(), "has too few operands");
  return ArrayRef<Term>(operands).drop_front(first);
}

static std::optional<Shape> readList(Attribute attribute) {
  if (auto array = dyn_cast<DenseI64ArrayAttr>(attribute))
    return Shape(array.asArrayRef());
  if (auto array = dyn_cast<DenseBoolArrayAttr>(attribute))
    return llvm::to_vector_of<int64_t>(array.asArrayRef());
  auto dense = dyn_cast<DenseIntElementsAttr>(attribute);
  if (dense && dense.size() <= maxListSize &&
      (dense.getElementType().isIndex() ||
       dense.getElementType().getIntOrFloatBitWidth() <= 64))
    return getInt64s(dense);
  return std::nullopt;
}

/// The builder folds only vectors, and a padding is a matrix made of them.
static Shape evaluate(const Scope &scope, Value value, int depth) {
  if (std::optional<Shape> known = scope.lookup(value).front().getIntegers())
    return *known;
  Operation *op = value.getDefiningOp();
  StringRef name = op && depth > 0 ? op->getName().stripDialect() : "";
  NamedAttrList attributes = op ? getAllAttributes(op) : NamedAttrList();
  if (name == "constant")
    if (std::optional<Shape> list = readList(attributes.get("value")))
      return *list;
  auto axis = dyn_cast_if_present<IntegerAttr>(attributes.get("dimension"));
  if (name != "reshape" &&
      (name != "concatenate" || !axis || !axis.getValue().isZero() ||
       op->getNumOperands() > maxRank))
    refuseUnknown("an operand that the inputs' shapes do not yet decide");
  Shape all;
  for (Value operand : op->getOperands())
    all.append(evaluate(scope, operand, depth - 1));
  return all;
}

Shape Instruction::getKnownInput(size_t index) const {
  require(index < op->getNumOperands() &&
              isa<RankedTensorType>(op->getOperand(index).getType()),
          "has too few operands");
  return evaluate(scope, op->getOperand(index), /*depth=*/3);
}

ArrayRef<int64_t> Instruction::getResultShape(size_t index) const {
  require(index < resultTypes.size(), "has too few results");
  return resultTypes[index].getShape();
}

Shape Instruction::getStaticResultShape(size_t index) const {
  require(!llvm::is_contained(getResultShape(index), dynamic),
          "needs a result of static shape");
  return Shape(getResultShape(index));
}

Type Instruction::getResultElement(size_t index) const {
  require(index < resultTypes.size(), "has too few results");
  return getExpressedType(resultTypes[index], builder);
}

Attribute Instruction::getAttribute(StringRef name) {
  readAttributes.insert(name);
  return attributes.get(name);
}

[[noreturn]] static void rejectAttribute(StringRef name) {
  reject("the attribute '" + name + "' is missing or not valid");
}

int64_t Instruction::getInt(StringRef name, std::optional<int64_t> fallback) {
  Attribute attribute = getAttribute(name);
  if (!attribute && fallback)
    return *fallback;
  auto integer = dyn_cast_if_present<IntegerAttr>(attribute);
  if (!integer || integer.getValue().getBitWidth() > 64 ||
      integer.getValue().getBitWidth() == 0)
    rejectAttribute(name);
  return getInt64(integer);
}

float Instruction::getFloat(StringRef name) {
  auto number = dyn_cast_if_present<FloatAttr>(getAttribute(name));
  if (!number || !number.getType().isF32())
    rejectAttribute(name);
  return number.getValue().convertToFloat();
}

StringRef Instruction::getWord(StringRef name,
                               std::optional<StringRef> fallback) {
  Attribute attribute = getAttribute(name);
  if (!attribute && fallback)
    return *fallback;
  if (auto list = dyn_cast_if_present<ArrayAttr>(attribute);
      list && list.size() == 1)
    attribute = list[0];
  if (auto text = dyn_cast_if_present<StringAttr>(attribute))
    return text;
  if (auto symbol = dyn_cast_if_present<FlatSymbolRefAttr>(attribute))
    return symbol.getValue();
  auto opaque = dyn_cast_if_present<OpaqueAttr>(attribute);
  if (!opaque)
    rejectAttribute(name);
  StringRef text = opaque.getAttrData().rtrim("> \t\r\n");
  return text.substr(text.find_last_of("< \t\r\n") + 1);
}

Shape Instruction::getInts(StringRef name, int64_t count, int64_t lowest,
                           std::optional<int64_t> fallback) {
  Attribute attribute = getAttribute(name);
  std::optional<Shape> list = attribute ? readList(attribute) : Shape();
  if (list && list->empty() && fallback)
    return Shape(count, *fallback);
  if (!list || std::ssize(*list) != count ||
      llvm::any_of(*list, [&](int64_t entry) {
        return entry < lowest || entry > INT32_MAX;
      }))
    rejectAttribute(name);
  return *list;
}

Shape checkAxes(Shape axes, int64_t rank) {
  require(std::ssize(axes) <= rank, "names too many axes");
  for (int64_t axis : axes)
    require(axis >= 0 && axis < rank && llvm::count(axes, axis) == 1,
            "axis " + Twine(axis) + " is repeated, or outside rank " +
                Twine(rank));
  return axes;
}

Shape Instruction::getAxes(StringRef name, int64_t rank) {
  Attribute attribute = getAttribute(name);
  std::optional<Shape> list = attribute ? readList(attribute) : std::nullopt;
  if (!list)
    rejectAttribute(name);
  return checkAxes(*list, rank);
}

StringRef Instruction::getStruct(StringRef name) {
  auto opaque = dyn_cast_if_present<OpaqueAttr>(getAttribute(name));
  if (!opaque)
    rejectAttribute(name);
  return opaque.getAttrData().split('<').second.rsplit('>').first;
}

Shape getField(StringRef text, StringRef key) {
  while (!(text = text.ltrim(", \t\r\n")).empty()) {
    auto [name, rest] = text.split('=');
    rest = rest.ltrim();
    StringRef list;
    char end = rest.consume_front("[") ? ']' : ',';
    std::tie(list, text) = rest.split(end);
    if (name.trim() != key)
      continue;
    Shape numbers;
    for (StringRef entry : llvm::split(list, ','))
      require(list.trim().empty() ||
                  !entry.trim().getAsInteger(10, numbers.emplace_back()),
              "'" + key + "' is not a list of integers");
    return numbers;
  }
  return {};
}

void Instruction::checkAllRead() const {
  // Hints and promises, and what serves only to call foreign code.
  static constexpr StringLiteral harmless[] = {"api_version",
                                               "has_side_effect",
                                               "indices_are_sorted",
                                               "is_stable",
                                               "known_expanding_dimensions",
                                               "known_nonexpanding_dimensions",
                                               "no_inline",
                                               "precision_config",
                                               "result_accuracy",
                                               "unique_indices",
                                               "backend_config",
                                               "called_computations",
                                               "operand_layouts",
                                               "result_layouts",
                                               "call_target_name",
                                               "output_operand_aliases",
                                               "result_layout",
                                               "xla_shape"};
  for (NamedAttribute attribute : attributes) {
    StringRef name = attribute.getName();
    // Other tools' notes have a dialect's prefix, or an underscore.
    if (!readAttributes.contains(name) && !name.contains('.') &&
        !name.starts_with('_') && !llvm::is_contained(harmless, name))
      refuse("the attribute '" + name + "'");
  }
}

Body Instruction::getRegion(unsigned index) const {
  require(index < op->getNumRegions(), "has too few regions");
  return {scope, op->getRegion(index), /*seesOuterValues=*/true};
}

Body Instruction::getFunction(StringRef name) const {
  return scope.getFunction(name);
}

} // namespace mps::stablehlo
