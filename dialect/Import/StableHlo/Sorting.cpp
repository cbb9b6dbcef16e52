#include "dialect/Import/StableHlo/Formulas.h"
#include "dialect/Support/Rewriting.h"

using namespace mlir;

namespace mps::stablehlo {

namespace {

/// A value of the comparator, which it computes from its left arguments.
struct Key {
  Value value;
  bool isDescending, isTotal;
};

/// Recognises a comparator that orders by some keys, the first foremost.
class KeyFinder {
public:
  explicit KeyFinder(Block &comparator) : comparator(comparator) {}

  /// Empty for any other comparator.
  SmallVector<Key> find();

private:
  std::optional<Key> findComparison(Value value,
                                    ArrayRef<StringRef> directions);
  bool mirrors(Value left, Value right);

  Block &comparator;
  DenseSet<std::pair<Value, Value>> mirrored;
};

} // namespace

/// Whether `right` is of the right arguments what `left` is of the left ones.
bool KeyFinder::mirrors(Value left, Value right) {
  if (left.getParentBlock() != &comparator)
    return left == right;
  if (auto argument = dyn_cast<BlockArgument>(left))
    return argument.getArgNumber() % 2 == 0 &&
           argument.getArgNumber() + 1 < comparator.getNumArguments() &&
           right == comparator.getArgument(argument.getArgNumber() + 1);
  // A pair that is met again has passed, or the search would have ended.
  if (!mirrored.insert({left, right}).second)
    return true;
  Operation *a = left.getDefiningOp(), *b = right.getDefiningOp();
  return b && a->getName() == b->getName() && a->getNumResults() == 1 &&
         a->getNumRegions() == 0 && left.getType() == right.getType() &&
         getAllAttributes(a) == getAllAttributes(b) &&
         llvm::equal(a->getOperands(), b->getOperands(),
                     [&](Value x, Value y) { return mirrors(x, y); });
}

static Operation *findBinary(Value value, StringRef name) {
  Operation *op = value.getDefiningOp();
  return op && op->getName().getStringRef() == name && op->getNumOperands() == 2
             ? op
             : nullptr;
}

std::optional<Key> KeyFinder::findComparison(Value value,
                                             ArrayRef<StringRef> directions) {
  Operation *op = findBinary(value, "stablehlo.compare");
  if (!op)
    return std::nullopt;
  auto says = [&](StringRef name, StringRef word) {
    auto text = dyn_cast_if_present<OpaqueAttr>(getAllAttributes(op).get(name));
    return text && text.getAttrData().contains(word);
  };
  mirrored.clear();
  if (!mirrors(op->getOperand(0), op->getOperand(1)) ||
      llvm::none_of(directions, [&](StringRef direction) {
        return says("comparison_direction", direction);
      }))
    return std::nullopt;
  return Key{op->getOperand(0), says("comparison_direction", "GT"),
             says("compare_type", "TOTALORDER")};
}

SmallVector<Key> KeyFinder::find() {
  // This bounds the depth of `mirrors`.
  constexpr size_t maxOpCount = 512;
  if (comparator.getOperations().size() > maxOpCount ||
      comparator.back().getNumOperands() != 1)
    return {};
  SmallVector<Key> keys;
  Value rest = comparator.back().getOperand(0);
  // less(key) or (equal(key) and the rest)
  while (Operation *either = findBinary(rest, "stablehlo.or")) {
    Operation *both = findBinary(either->getOperand(1), "stablehlo.and");
    std::optional<Key> key =
                           findComparison(either->getOperand(0), {"LT", "GT"}),
                       same = both ? findComparison(both->getOperand(0), {"EQ"})
                                   : std::nullopt;
    if (!key || !same || key->value != same->value ||
        key->isTotal != same->isTotal || keys.size() == maxOpCount)
      return {};
    keys.push_back(*key);
    rest = both->getOperand(1);
  }
  std::optional<Key> last = findComparison(rest, {"LT", "GT"});
  if (!last)
    return {};
  keys.push_back(*last);
  return keys;
}

static Terms interleave(ArrayRef<Term> left, ArrayRef<Term> right) {
  Terms arguments;
  for (auto [x, y] : llvm::zip(left, right))
    arguments.append({x, y});
  return arguments;
}

static Term findOrder(Term key, int64_t axis, bool isDescending) {
  GraphBuilder &builder = key.getBuilder();
  return key.apply("arg_sort", builder.ints(axis),
                   builder.flag("descending", isDescending));
}

/// For any comparator, in quadratic time: counts what comes before each
/// element.
static Term findOrderByCounting(const Body &body, ArrayRef<Term> inputs,
                                int64_t axis) {
  auto spread = [&](int64_t place) {
    return llvm::map_to_vector(inputs,
                               [&](Term x) { return x.unsqueeze(place); });
  };
  Terms own = spread(axis + 1), others = spread(axis);
  Terms isLess = body.map(interleave(others, own)),
        isGreater = body.map(interleave(own, others));
  require(isLess.size() == 1, "its comparator needs one result");
  Term isEarlier = others[0].positions(axis + 1) < own[0].positions(axis);
  Term isBefore = isLess[0] | (isGreater[0].apply("not") & isEarlier);
  Term ranks = isBefore.broadcast({own[0].dims()}).toIndex().sum(axis + 1);
  return findOrder(ranks.squeeze(axis + 1), axis, /*isDescending=*/false);
}

static Terms convertSort(Instruction &op) {
  int64_t axis = op.input(0).normalize(op.getInt("dimension", -1));
  Body body = op.getRegion(0);
  SmallVector<Key> keys = KeyFinder(body.getBlock()).find();
  Term order;
  if (keys.empty()) {
    order = findOrderByCounting(body, op.inputs(), axis);
  } else {
    Terms values =
        body.map(interleave(op.inputs(), op.inputs()),
                 llvm::map_to_vector(keys, [](Key key) { return key.value; }));
    require(values.size() == keys.size(), "its comparator needs tensors");
    // Each sort is stable, and so keeps the order of the lesser keys.
    for (size_t i : llvm::reverse(llvm::seq(keys.size()))) {
      Key key = keys[i];
      Term value = values[i];
      Term x = (key.isTotal && value.isFloat() ? getTotalOrder(value) : value)
                   .broadcast({op.input(0).dims()});
      Term next = findOrder(order ? x.gatherAlong(order, axis) : x, axis,
                            key.isDescending);
      order = order ? order.gatherAlong(next, axis) : next;
    }
  }
  return llvm::map_to_vector(
      op.inputs(), [&](Term x) { return x.gatherAlong(order, axis); });
}

static Terms takeLargest(Term x, Term count) {
  Term order = findOrder(x.isFloat() ? getTotalOrder(x) : x, -1,
                         /*isDescending=*/true)
                   .slice(-1, 0, count);
  return {x.gatherAlong(order, -1), order};
}

void addSorting(RuleTable &table) {
  table["@stablehlo.dynamic_top_k"] = {
      [](Instruction &op) { return takeLargest(op.input(0), op.input(1)); }};
  table["chlo.top_k"] = {[](Instruction &op) {
    require(op.getInt("k") >= 0, "k is negative");
    return takeLargest(op.input(0), op.builder.ints(op.getInt("k")));
  }};
  table["stablehlo.sort"] = {convertSort};
}

} // namespace mps::stablehlo
