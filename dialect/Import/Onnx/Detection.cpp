#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

/// Boxes are given by their lowest and highest corners, along the last axis.
static Tensor getIntersectionOverUnion(Tensor lowA, Tensor highA, Tensor lowB,
                                       Tensor highB) {
  auto getArea = [](Tensor sides) {
    return atLeast(sides, 0).reduce("reduction_product", -1).squeeze(-1);
  };
  Tensor shared = getArea(minimum(highA, highB) - maximum(lowA, lowB));
  return shared.apply("divide_no_nan",
                      getArea(highA - lowA) + getArea(highB - lowB) - shared);
}

/// The mps op needs constant thresholds and gives each box one class, so this
/// is a loop. Each trip picks the best remaining box of every class.
static Results convertNonMaxSuppression(Node &node) {
  Emitter &emitter = node.emitter;
  Tensor boxes = node.input(0).ofRank(3), scores = node.input(1).ofRank(3);
  Tensor first = boxes.slice(2, 0, 2), second = boxes.slice(2, 2, 4);
  bool hasCentres = node.getFlag("center_point_box");
  Tensor low = hasCentres ? first - second / 2 : minimum(first, second);
  Tensor high = hasCentres ? first + second / 2 : maximum(first, second);
  Tensor limit = node.optional(2) ? node.input(2) : emitter.integers(0);
  Tensor threshold = node.optional(3) ? node.input(3) : scores.constant(0);
  Tensor candidates =
      scores > (node.optional(4) ? node.input(4) : scores.constant(-infinity));
  Tensor never = scores.dim(2);
  Type si32 = getSi32(emitter.getContext());

  // For each box: whether it remains, and the trip that picked it.
  Results results = buildLoop(
      emitter, limit, candidates.apply("reduction_or"),
      {candidates, never.broadcast({scores.dims()})},
      [&](Tensor trip, Tensor, ArrayRef<Tensor> carried) {
        Tensor best = emitter
                          .emit("reduction_argmax",
                                {select(carried[0], scores, -infinity),
                                 emitter.integers(2)},
                                emitter.flag("keep_dims"), si32)[0]
                          .toIndex();
        auto getBest = [&](Tensor corners) {
          return corners.apply("gather", {best, emitter.integers(1)},
                               emitter.integer("batch_dims", 1));
        };
        Tensor overlap = getIntersectionOverUnion(
            getBest(low), getBest(high), low.unsqueeze(1), high.unsqueeze(1));
        Tensor isBest = scores.positions(2) == best;
        Tensor remains =
            carried[0] & (isBest | (overlap > threshold)).apply("not");
        return Trip{remains.apply("reduction_or"),
                    {remains, select(carried[0] & isBest, trip, carried[1])},
                    {}};
      });

  Results sorted = emitter.emit("sort", {results[1], emitter.integers(2)}, {},
                                {emitter.getSi64(), si32});
  Tensor places = emitter.emit("non_zero", sorted[0] < never, {}, si32)[0];
  return concat({places.slice(1, 0, 2),
                 sorted[1].apply("gather_nd", places).unsqueeze(1)},
                1)
      .toIndex();
}

void addDetection(ConversionTable &table) {
  table["NonMaxSuppression"] = convertNonMaxSuppression;
}

} // namespace mps::onnx
