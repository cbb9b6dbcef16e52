#include "dialect/IR/OrderingOps.h"
#include "dialect/Reference/Evaluators.h"

#include <set>

using namespace mlir;

namespace mps {

/// NaN comes after every number.
static bool precedes(Element x, Element y) {
  return !x.isNaN() && (y.isNaN() || x < y);
}

static Grid evaluateArgSort(const Operands &in, ArgSortOp op) {
  const Grid &input = in.at(op.getInput());
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  bool isDescending = op.getDescending();
  auto comesFirst = [&](const Index &a, const Index &b) {
    return isDescending ? precedes(input.at(b), input.at(a))
                        : precedes(input.at(a), input.at(b));
  };

  Grid result(op.getType());
  Shape rows(shapeOf(op));
  rows[axis] = 1;
  forEachIndex(rows, [&](Index index) {
    // A multiset keeps equal elements in the order of their arrival.
    std::multiset<Index, decltype(comesFirst)> sorted(comesFirst);
    forEachAlong(shapeOf(op), axis, index,
                 [&](const Index &i) { sorted.insert(i); });
    for (const Index &source : sorted) {
      result.set(index, source[axis]);
      ++index[axis];
    }
  });
  return result;
}

void addOrderingEvaluators(EvaluatorTable &table) {
  table.add(evaluateArgSort);
}

} // namespace mps
