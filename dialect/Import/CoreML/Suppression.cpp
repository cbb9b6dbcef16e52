#include "dialect/Import/CoreML/Suppression.h"

#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

namespace {

/// The mps op needs constant thresholds, and Core ML's may be inputs.
struct Suppression {
  /// For each image, the positions of the kept boxes from the best down, and
  /// then -1.
  Term pick(ImportBuilder &builder, Term limit) const;

  /// [N, B, 4], by centre and size, and [N, B, K].
  Term boxes, scores;
  Term overlapLimit, leastScore;
  bool isPerClass;
};

} // namespace

/// The position -1 gives zeros.
static Term takeRows(Term x, Term positions) {
  GraphBuilder &builder = x.getBuilder();
  return x.apply("gather", {positions, builder.ints(1)},
                 builder.integer("batch_dims", 1));
}

Term Suppression::pick(ImportBuilder &builder, Term limit) const {
  Term centers = boxes.toF32().slice(2, 0, 2),
       sizes = boxes.toF32().slice(2, 2, 4);
  Term low = centers - sizes / 2, high = centers + sizes / 2;
  Term best = scores.toF32().reduce("reduction_max", 2).squeeze(2);
  Term classes = scores.reduce("reduction_argmax", 2).squeeze(2);
  Term candidates = best >= leastScore.toF32().reshape({}), never = best.dim(1);

  // For each box: whether it remains, and the trip that picked it.
  Terms results = buildLoop(
      builder, minimum(limit.toIndex().reshape(1), never),
      candidates.apply("reduction_or"),
      {candidates, never.broadcast(best.dims())},
      [&](Term trip, Term, ArrayRef<Term> carried) {
        Term next = select(carried[0], best, -infinity)
                        .reduce("reduction_argmax", 1)
                        .toIndex();
        Term isHidden = getIntersectionOverUnion(
                            takeRows(low, next), takeRows(high, next), low,
                            high) > overlapLimit.toF32().reshape({});
        if (isPerClass)
          isHidden = isHidden & (classes == takeRows(classes, next));
        Term isNext = best.positions(1) == next;
        Term remains = carried[0] & (isNext | isHidden).apply("not");
        return Trip{remains.apply("reduction_or"),
                    {remains, select(carried[0] & isNext, trip, carried[1])},
                    {}};
      });
  Terms sorted =
      builder.emit("sort", {results[1], builder.ints(1)}, {},
                   {builder.getSi64(), getSi32(builder.getContext())});
  return select(sorted[0] < never, sorted[1], -1);
}

/// The first `count` of the positions that were picked, with -1 to fill up.
static Term takeFirst(Term positions, Term count) {
  return positions.pad(1, 0, atLeast(count - positions.dim(1), 0), -1)
      .slice(1, 0, count);
}

static Terms convertOp(Call &call) {
  // From iOS 17 on, the boxes lie along the last axis and all are candidates.
  bool isOld = call.has("score_threshold");
  auto orient = [&](Term x) { return x.ofRank(3).moveAxis(1, isOld ? 1 : 2); };
  Term boxes = orient(call.input("boxes")),
       scores = orient(call.input("scores"));
  Term count = call.input("max_boxes").toIndex().reshape(1);
  Suppression op{boxes, scores, call.input("iou_threshold"),
                 isOld ? call.input("score_threshold")
                       : scores.constant(-infinity),
                 call.getFlag("per_class_suppression")};
  Term picked = takeFirst(op.pick(call.builder, count), count);
  // Where no box scores enough, the best is given all the same.
  Term best = scores.reduce("reduction_max", 2)
                  .reduce("reduction_argmax", 1)
                  .squeeze(2);
  picked = select((picked < 0) & (picked.positions(1) == 0), best, picked);

  Terms results = {orient(takeRows(boxes, picked)),
                   orient(takeRows(scores, picked)), picked};
  if (isOld)
    results.push_back((picked >= 0).castLike(picked).sum(1).squeeze(1));
  return results;
}

void addSuppression(ConversionTable &table) {
  table["non_maximum_suppression"] = convertOp;
}

/// The least and the greatest number of rows that either output declares.
static std::pair<int64_t, int64_t> getRowBounds(const ModelProto &model) {
  for (const FeatureProto &output : model.description().outputs()) {
    const FeatureProto::Array &array = output.type().array();
    if (array.ranges().axes_size() > 0)
      return {array.ranges().axes(0).least(),
              array.ranges().axes(0).greatest()};
    if (array.shape_size() > 0 && array.shape(0) > 0)
      return {array.shape(0), array.shape(0)};
  }
  return {0, -1};
}

void convertSuppression(ImportBuilder &builder, const ModelProto &model,
                        NamedTerms &values) {
  const SuppressionProto &proto = model.suppression();
  auto getThreshold = [&](StringRef name, double fallback) {
    Term given = values.lookup(name);
    return given ? given : builder.scalar(fallback, builder.getF32Type());
  };
  Term boxes = getNamed(values, proto.boxes_input()).toF32(),
       scores = getNamed(values, proto.scores_input()).toF32();
  boxes = boxes.rank() == 2 ? boxes.unsqueeze(0) : boxes.reshape({1, -1, 4});
  scores = scores.rank() == 2 ? scores.unsqueeze(0)
                              : scores.reshape({1, boxes.dim(1), -1});

  auto [least, greatest] = getRowBounds(model);
  require(least >= 0, "the number of rows is out of range");
  Term picked =
      Suppression{
          boxes, scores,
          getThreshold(proto.overlap_limit_input(), proto.overlap_limit()),
          getThreshold(proto.least_score_input(), proto.least_score()),
          proto.method().per_class()}
          .pick(builder, greatest < 0 ? boxes.dim(1) : builder.ints(greatest));
  Term count = builder.ints(least);
  if (least != greatest)
    count = maximum((picked >= 0).toIndex().sum(1).squeeze(1), count);
  picked = takeFirst(picked, count);
  values[proto.boxes_output()] = takeRows(boxes, picked).squeeze(0);
  values[proto.scores_output()] = takeRows(scores, picked).squeeze(0);
}

} // namespace mps::coreml
