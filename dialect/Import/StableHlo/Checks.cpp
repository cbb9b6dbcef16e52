// Custom calls that make a run fail: JAX's on shapes, and those of StableHLO's
// test programs on values.

#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/StableHlo/Formulas.h"
#include "dialect/Import/StableHlo/Scope.h"

using namespace mlir;

namespace mps::stablehlo {

static Terms convertShapeAssertion(Instruction &op) {
  GraphBuilder &builder = op.builder;
  Term holds = op.input(0).ofRank(0);
  // What follows the first sentences has holes for numbers that we do not have.
  StringRef message =
      op.getWord("error_message").split(" Obtained dimension variables").first;
  if (std::optional<Shape> known = holds.getIntegers()) {
    require(known->front() != 0, message);
    return {};
  }
  builder.setLoc(NameLoc::get(builder.getStringAttr(message)));
  // This needs no branch, since the sizes decide it.
  op.source.guards.push_back(
      builder.scalar(1, holds.type())
          .reshape({select(holds.reshape(1), builder.ints(1), 2)})
          .reshape({}));
  return {};
}

static Term areEqual(Term x, Term y) { return x == y; }

static Term areWithinThreeUlps(Term x, Term y) {
  // Both zeros get the same number.
  auto number = [](Term z) {
    Term place = getTotalOrder(z).toIndex();
    return select(place < 0, place + 1, place);
  };
  return (number(x) <= number(y) + 3) & (number(y) <= number(x) + 3);
}

static Term areWithinAThousandth(Term x, Term y) {
  return (x.widen() - y.widen()).apply("absolute") <= 1e-3;
}

/// `areClose` sees only finite floats.
static Term compare(Term x, Term y, Term (*areClose)(Term, Term)) {
  require(x.type() == y.type(), "the operands' element types differ");
  if (isComplex(x))
    return compare(getReal(x), getReal(y), areClose) &
           compare(getImaginary(x), getImaginary(y), areClose);
  if (!x.isFloat())
    return x == y;
  return select(x.apply("is_finite") & y.apply("is_finite"), areClose(x, y),
                (x == y) | (x.apply("is_nan") & y.apply("is_nan")));
}

void addChecks(RuleTable &table) {
  table["@shape_assertion"] = {convertShapeAssertion};
  static constexpr std::pair<StringLiteral, Term (*)(Term, Term)> rows[] = {
      {"@check.expect_almost_eq", areWithinAThousandth},
      {"@check.expect_close", areWithinThreeUlps},
      {"@check.expect_eq", areEqual}};
  for (auto row : rows)
    table[row.first] = {[row](Instruction &op) {
      Term holds =
          compare(op.input(0), op.input(1), row.second).apply("reduction_and");
      Term zero =
          checkInRun(op.builder, op.builder.scalar(0, op.builder.getSi64()),
                     holds, (row.first.drop_front() + " failed").str());
      op.source.guards.push_back(zero == 0);
      return Terms();
    }};
}

} // namespace mps::stablehlo
