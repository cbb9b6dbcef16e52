#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

/// The mps op needs constant thresholds and gives each box one class, so this
/// is a loop. Each trip picks the best remaining box of every class.
static Terms convertNonMaxSuppression(Node &node) {
  GraphBuilder &builder = node.builder;
  Term boxes = node.input(0).ofRank(3), scores = node.input(1).ofRank(3);
  Term first = boxes.slice(2, 0, 2), second = boxes.slice(2, 2, 4);
  bool hasCentres = node.getFlag("center_point_box");
  Term low = hasCentres ? first - second / 2 : minimum(first, second);
  Term high = hasCentres ? first + second / 2 : maximum(first, second);
  Term limit = node.optional(2) ? node.input(2) : builder.ints(0);
  Term threshold = node.optional(3) ? node.input(3) : scores.constant(0);
  Term candidates =
      scores > (node.optional(4) ? node.input(4) : scores.constant(-infinity));
  Term never = scores.dim(2);

  // For each box: whether it remains, and the trip that picked it.
  Terms results = buildLoop(
      node.builder, limit, candidates.apply("reduction_or"),
      {candidates, never.broadcast(scores.dims())},
      [&](Term trip, Term, ArrayRef<Term> carried) {
        Term best = select(carried[0], scores, -infinity)
                        .reduce("reduction_argmax", 2)
                        .toIndex();
        auto getBest = [&](Term corners) {
          return corners.apply("gather", {best, builder.ints(1)},
                               builder.integer("batch_dims", 1));
        };
        Term overlap = getIntersectionOverUnion(
            getBest(low), getBest(high), low.unsqueeze(1), high.unsqueeze(1));
        Term isBest = scores.positions(2) == best;
        Term remains =
            carried[0] & (isBest | (overlap > threshold)).apply("not");
        return Trip{remains.apply("reduction_or"),
                    {remains, select(carried[0] & isBest, trip, carried[1])},
                    {}};
      });

  Terms sorted =
      builder.emit("sort", {results[1], builder.ints(2)}, {},
                   {builder.getSi64(), getSi32(builder.getContext())});
  Term places = (sorted[0] < never).apply("non_zero");
  return concat({places.slice(1, 0, 2),
                 sorted[1].apply("gather_nd", places).unsqueeze(1)},
                1)
      .toIndex();
}

void addDetection(ConversionTable &table) {
  table["NonMaxSuppression"] = convertNonMaxSuppression;
}

} // namespace mps::onnx
