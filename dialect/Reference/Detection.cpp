#include "dialect/IR/DetectionOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

namespace {

struct Box {
  int64_t position = 0;
  Element score = std::nan("");
  uint64_t label = 0;
  std::array<double, 2> low{}, high{};

  double getArea() const { return (high[0] - low[0]) * (high[1] - low[1]); }
};

} // namespace

static Box readBox(const Operands &in, NonMaximumSuppressionOp op,
                   int64_t image, int64_t position) {
  Box box{position};
  const Grid &scores = in.at(op.getScores());
  for (int64_t label : llvm::seq(scores.getShape().back())) {
    Element score = scores.at({image, position, label});
    if (box.score.isNaN() || score > box.score) {
      box.score = score;
      box.label = label;
    }
  }
  if (op.getClassIndices())
    box.label = in.at(op.getClassIndices()).at({image, position}).getBits();

  const Grid &boxes = in.at(op.getBoxes());
  for (int64_t axis : {0, 1}) {
    double first = boxes.at({image, position, axis}).real();
    double second = boxes.at({image, position, axis + 2}).real();
    double start = op.hasCenters() ? first - second / 2 : first;
    double end = op.hasCenters() ? first + second / 2 : second;
    box.low[axis] = minimum(start, end).real();
    box.high[axis] = maximum(start, end).real();
  }
  return box;
}

/// NaN, which exceeds no threshold, if both boxes are empty or either is NaN.
static double getOverlap(const Box &a, const Box &b) {
  double shared = 1;
  for (int axis : {0, 1})
    shared *= std::fmax(0, std::fmin(a.high[axis], b.high[axis]) -
                               std::fmax(a.low[axis], b.low[axis]));
  return shared / (a.getArea() + b.getArea() - shared);
}

static Grid evaluateSuppression(const Operands &in,
                                NonMaximumSuppressionOp op) {
  Grid result = generate(op, [](const Index &) { return -1; });
  double maxOverlap = op.getIouThreshold();
  for (int64_t image : llvm::seq(result.size() == 0 ? 0 : shapeOf(op)[0])) {
    std::vector<Box> candidates;
    for (int64_t position : llvm::seq(shapeOf(op)[1]))
      if (Box box = readBox(in, op, image, position);
          box.score >= op.getScoreThreshold())
        candidates.push_back(box);
    llvm::sort(candidates, [](const Box &a, const Box &b) {
      return a.score == b.score ? a.position < b.position : a.score > b.score;
    });

    std::vector<Box> kept;
    for (const Box &box : candidates) {
      auto suppresses = [&](const Box &better) {
        return (!op.getPerClass() || better.label == box.label) &&
               getOverlap(better, box) > maxOverlap;
      };
      if (llvm::any_of(kept, suppresses))
        continue;
      result.set({image, std::ssize(kept)}, box.position);
      kept.push_back(box);
    }
  }
  return result;
}

void addDetectionEvaluators(EvaluatorTable &table) {
  table.add(evaluateSuppression);
}

} // namespace mps
