#include "dialect/Import/KnownIntegers.h"

#include "dialect/IR/MovementOps.h"
#include "dialect/IR/SliceGeometry.h"
#include "dialect/IR/SliceOps.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace mps::importer {

using Elements = KnownIntegers::Elements;
using X = ArrayRef<int64_t>;
using Rule = uint64_t (*)(X);

static bool isTracked(Value value) {
  auto type = cast<TensorType>(value.getType());
  Type element = type.getElementType();
  return type.hasStaticShape() && type.getRank() <= 1 &&
         type.getNumElements() <= 2 * maxRank &&
         (element.isInteger(1) || element.isSignedInteger(32) ||
          element.isSignedInteger(64));
}

static Rule findRule(StringRef mnemonic) {
  // Unsigned arithmetic wraps, as the ops do.
  using U = uint64_t;
  return StringSwitch<Rule>(mnemonic)
      .Cases({"cast", "reshape", "expand_dims", "squeeze", "broadcast_to"},
             [](X x) -> U { return x[0]; })
      .Case("negative", [](X x) { return -U(x[0]); })
      .Case("add", [](X x) { return U(x[0]) + x[1]; })
      .Case("subtract", [](X x) { return U(x[0]) - x[1]; })
      .Case("multiply", [](X x) { return U(x[0]) * x[1]; })
      .Case("divide",
            [](X x) -> U {
              return x[1] == 0 || x[1] == -1 ? U(x[0]) * x[1] : x[0] / x[1];
            })
      .Case("modulo",
            [](X x) -> U { return x[1] == 0 || x[1] == -1 ? 0 : x[0] % x[1]; })
      .Case("minimum", [](X x) -> U { return std::min(x[0], x[1]); })
      .Case("maximum", [](X x) -> U { return std::max(x[0], x[1]); })
      .Case("equal", [](X x) -> U { return x[0] == x[1]; })
      .Case("less", [](X x) -> U { return x[0] < x[1]; })
      .Case("greater", [](X x) -> U { return x[0] > x[1]; })
      .Case("not_equal", [](X x) -> U { return x[0] != x[1]; })
      .Case("less_equal", [](X x) -> U { return x[0] <= x[1]; })
      .Case("greater_equal", [](X x) -> U { return x[0] >= x[1]; })
      .Case("not", [](X x) -> U { return !x[0]; })
      .Case("and", [](X x) -> U { return x[0] && x[1]; })
      .Case("or", [](X x) -> U { return x[0] || x[1]; })
      .Default(nullptr);
}

static std::optional<int64_t> getBroadcast(const Elements &elements,
                                           int64_t index) {
  return elements[elements.size() == 1 ? 0 : index];
}

static Elements applyRule(Rule rule, ArrayRef<Elements> operands,
                          Value result) {
  unsigned width = getBitWidth(elementTypeOf(result));
  Elements elements(elementCountOf(result));
  for (auto [index, element] : llvm::enumerate(elements)) {
    Shape arguments;
    for (const Elements &operand : operands)
      if (std::optional<int64_t> argument = getBroadcast(operand, index))
        arguments.push_back(*argument);
    if (arguments.size() != operands.size())
      continue;
    uint64_t bits = rule(arguments);
    element = width == 1 ? bits != 0 : llvm::SignExtend64(bits, width);
  }
  return elements;
}

std::optional<Elements> KnownIntegers::lookup(Value value) const {
  if (!isTracked(value))
    return std::nullopt;
  if (auto found = values.find(value); found != values.end())
    return found->second;
  Elements elements(elementCountOf(value));
  if (isConstantInts(value))
    for (auto [element, number] : llvm::zip(elements, getConstantInts(value)))
      element = elementTypeOf(value).isInteger(1) ? number != 0 : number;
  return elements;
}

std::optional<Shape> KnownIntegers::lookupAll(Value value) const {
  std::optional<Elements> elements = lookup(value);
  if (!elements || llvm::is_contained(*elements, std::nullopt))
    return std::nullopt;
  return Shape(llvm::map_range(*elements, [](auto number) { return *number; }));
}

std::optional<Elements> KnownIntegers::evaluate(Operation *op) const {
  StringRef mnemonic = op->getName().stripDialect();
  Value result = op->getResult(0);
  Elements elements;
  if (mnemonic == "shape") {
    for (int64_t extent : shapeOf(op->getOperand(0)))
      elements.push_back(ShapedType::isDynamic(extent) ? std::nullopt
                                                       : std::optional(extent));
    return elements;
  }

  SmallVector<Elements> operands;
  for (Value operand : op->getOperands()) {
    std::optional<Elements> known = lookup(operand);
    if (!known)
      return std::nullopt;
    operands.push_back(*known);
  }
  if (Rule rule = findRule(mnemonic)) {
    operands.pop_back_n(cast<GraphOp>(op).getShapeOperands().size());
    return applyRule(rule, operands, result);
  }
  if (auto concat = dyn_cast<ConcatOp>(op); concat && !concat.getInterleave()) {
    for (const Elements &piece : ArrayRef(operands).drop_back())
      elements.append(piece);
  } else if (mnemonic == "reduction_product" && elementCountOf(result) == 1) {
    elements = {1};
    for (std::optional<int64_t> factor : operands[0])
      elements = applyRule(findRule("multiply"), {elements, {factor}}, result);
  } else if (mnemonic == "select") {
    for (int64_t i = 0; i < elementCountOf(result); ++i) {
      std::optional<int64_t> condition = getBroadcast(operands[0], i);
      elements.push_back(condition
                             ? getBroadcast(operands[*condition ? 1 : 2], i)
                             : std::nullopt);
    }
  } else if (mnemonic == "gather") {
    for (std::optional<int64_t> index : operands[1])
      elements.push_back(index >= 0 && index < std::ssize(operands[0])
                             ? operands[0][*index]
                             : std::nullopt);
  } else if (auto slice = dyn_cast<StridedSliceOp>(op);
             slice && rankOf(slice.getInput()) == 1 &&
             llvm::all_of(op->getOperands().drop_front(), isConstantInts)) {
    SliceAxis axis =
        getSliceGeometry(op, shapeOf(slice.getInput()), SliceBounds::of(slice))
            ->front();
    for (int64_t i = 0; i < axis.size; ++i)
      elements.push_back(operands[0][axis.start + i * axis.stride]);
  } else {
    return std::nullopt;
  }
  return elements;
}

void KnownIntegers::propagate(Operation *op) {
  if (op->getNumResults() != 1 || !isTracked(op->getResult(0)))
    return;
  if (std::optional<Elements> elements = evaluate(op))
    values[op->getResult(0)] = *elements;
}

} // namespace mps::importer
