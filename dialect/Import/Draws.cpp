#include "dialect/Import/Draws.h"
#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps::importer {

Term draw(GraphBuilder &builder, StringRef mnemonic, Term shape, int32_t key,
          bool isSeeded) {
  Type word = getSi32(builder.getContext());
  auto start =
      DenseElementsAttr::get(RankedTensorType::get(7, word),
                             ArrayRef<int32_t>{1, 0, 0, 0, 0, key, !isSeeded});
  Term state = builder.get(VariableOp::create(builder, start.getType(), start));
  Terms drawn = builder.emit(
      mnemonic, {state.apply("read_variable"), shape.ofRank(1), {}, {}},
      builder.getNamedAttr("dtype", TypeAttr::get(builder.getF32Type())),
      {builder.getF32Type(), word});
  drawn[1].getValue().setType(start.getType());
  builder.emit("assign_variable", {state, drawn[1]}, {}, {});
  return drawn[0].hasRank() ? drawn[0] : drawn[0].reshape({shape});
}

Term scaleUniform(Term unit, Term low, Term high) {
  Term start = low.widen();
  Term x =
      (unit.castLike(start) * (high.widen() - start) + start).castLike(low);
  // Rounding may reach the end, which is excluded.
  return select(x < high, x, low);
}

Term pickClasses(Term weights, Term unit) {
  // Counts the classes whose running total lies below a uniform share of all.
  Term totals = weights.apply("cumulative_sum", weights.getBuilder().ints(-1));
  Term points = unit.castLike(totals) * totals.slice(-1, -1, INT64_MAX);
  return (totals.slice(-1, 0, -1).unsqueeze(-2) <= points.unsqueeze(-1))
      .toIndex()
      .sum(-1)
      .squeeze(-1);
}

} // namespace mps::importer
