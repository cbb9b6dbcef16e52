#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/StableHlo/Formulas.h"

using namespace mlir;

namespace mps::stablehlo {

static Terms convertWhile(Instruction &op) {
  Body test = op.getRegion(0), step = op.getRegion(1);
  Block &block = step.getBlock();
  require(block.getNumArguments() == block.back().getNumOperands() &&
              listTensors(block.getArgumentTypes()).size() ==
                  op.inputs().size(),
          "its body does not fit its operands");
  // JAX carries whatever the body reads. What never changes stays outside, so
  // that weights are still constants.
  SmallVector<size_t> changing;
  size_t place = 0;
  for (auto [argument, next] :
       llvm::zip(block.getArguments(), block.back().getOperands()))
    for (size_t end = place + listTensors(argument.getType()).size();
         place < end; ++place)
      if (argument != next)
        changing.push_back(place);
  auto pick = [&](ArrayRef<Term> all) {
    require(all.size() == op.inputs().size(), "its body has too few results");
    return llvm::map_to_vector(changing, [&](size_t i) { return all[i]; });
  };
  auto complete = [&](ArrayRef<Term> carried) {
    Terms all(op.inputs());
    for (auto [i, x] : llvm::zip(changing, carried))
      all[i] = x;
    return all;
  };
  auto goesOn = [&](ArrayRef<Term> all) {
    Terms results = test.inlineAsRegion(all);
    require(results.size() == 1 && isBool(results[0]), "needs one condition");
    return results[0];
  };
  return complete(buildLoop(
      op.builder, {}, goesOn(op.inputs()), pick(op.inputs()),
      [&](Term, Term, ArrayRef<Term> carried) {
        Terms next = step.inlineAsRegion(complete(carried)), kept = pick(next);
        for (auto [now, before] : llvm::zip(kept, carried))
          require(now.type() == before.type(), "its body changes a type");
        return Trip{goesOn(next), kept, {}};
      }));
}

/// Halves the branches, so that many do not nest deeply.
static Terms chooseBranch(Instruction &op, Term index, unsigned begin,
                          unsigned end) {
  if (end - begin == 1)
    return op.getRegion(begin).inlineAsRegion({});
  unsigned middle = std::midpoint(begin, end);
  // An index out of range takes the last.
  return buildIf(op.builder, (index >= 0) & (index < middle), [&](bool isLow) {
    return isLow ? chooseBranch(op, index, begin, middle)
                 : chooseBranch(op, index, middle, end);
  });
}

static Terms convertComposite(Instruction &op) {
  for (StringRef name : {"composite_attributes", "name", "version"})
    op.getAttribute(name);
  return op.getFunction(op.getWord("decomposition")).inlineHere(op.inputs());
}

void addControlFlow(RuleTable &table) {
  auto add = [&](StringRef name, Conversion conversion) {
    table[name] = {std::move(conversion), RuleKind::Moves};
  };
  add("func.call", [](Instruction &op) {
    return op.getFunction(op.getWord("callee")).inlineHere(op.inputs());
  });
  add("stablehlo.case", [](Instruction &op) {
    return chooseBranch(op, op.input(0).ofRank(0), 0,
                        std::max(op.op->getNumRegions(), 1U));
  });
  add("stablehlo.composite", convertComposite);
  add("stablehlo.if", [](Instruction &op) {
    return buildIf(op.builder, op.input(0).ofRank(0), [&](bool isTrue) {
      return op.getRegion(isTrue ? 0 : 1).inlineAsRegion({});
    });
  });
  add("stablehlo.while", convertWhile);
}

} // namespace mps::stablehlo
