#include "tools/mps-debug/Compare/Comparer.h"

#include "dialect/IR/ElementTypes.h"
#include "tools/mps-debug/Stepping/Figures.h"
#include "tools/mps-debug/Stepping/Masks.h"

using namespace mlir;

namespace mps::debug {

Comparer::Comparer(const Graph &graph, EngineMaker makeEngine,
                   DenseMap<Value, Counterpart> counterparts)
    : Stepper(graph.getFunction(), std::move(makeEngine)), graph(graph),
      counterparts(std::move(counterparts)),
      absorbed(findAbsorbedValues(graph.getFunction())) {}

void Comparer::settle(Step &step) {
  for (auto [value, pair] : llvm::zip(step.layer.outputs, step.results)) {
    ElementType type = toElementType(elementTypeOf(value));
    if (!isFloat(type))
      continue;
    for (SharedTensor *track : {&pair.own, &pair.guide})
      roundAndMeasure(*track, **track, type, false);
    pass(value, pair);
  }
}

void Comparer::pass(Value value, Pair &pair) {
  auto found = counterparts.find(value);
  if (found == counterparts.end())
    return;
  SharedTensor want = widen(std::move(found->second.tensor));
  if (want->getSpec() == pair.guide->getSpec() &&
      want->getSpec() == pair.own->getSpec()) {
    bool mayBeMask = absorbed.contains(value);
    layers.push_back({graph.getPlace(value), found->second.place,
                      measure(*pair.own, *want, mayBeMask).distance,
                      measure(*pair.guide, *want, mayBeMask).distance});
    pair.guide = want;
  }
  counterparts.erase(found);
}

} // namespace mps::debug
