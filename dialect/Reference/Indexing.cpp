// An index outside its axis, or a negative one, reads 0 and writes nothing.

#include "dialect/IR/IndexingOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

/// Takes a position in a gather's result, or in a scatter's updates, to the
/// position in the data that it stands for.
using Addressing = std::function<Index(Index)>;

static Addressing alongAxis(const Grid &indices, int64_t axis) {
  return [&indices, axis](Index index) {
    index[axis] = indices.at(index).index();
    return index;
  };
}

/// The indices' axes, after the batch, stand in place of `axis`.
static Addressing wholeSlices(const Grid &indices, int64_t axis,
                              int64_t batchRank) {
  return [&indices, axis, batchRank](Index index) {
    auto *first = index.begin() + axis;
    auto *last = first + indices.getType().getRank() - batchRank;
    Index lookup(index.begin(), index.begin() + batchRank);
    lookup.append(first, last);
    index.insert(index.erase(first, last), indices.at(lookup).index());
    return index;
  };
}

/// The last axis of the indices holds coordinates.
static Addressing byCoordinates(const Grid &indices, int64_t batchRank) {
  return [&indices, batchRank](Index index) {
    auto *rest = index.begin() + indices.getType().getRank() - 1;
    Index lookup(index.begin(), rest);
    Index position(index.begin(), index.begin() + batchRank);
    for (lookup.push_back(0); lookup.back() < indices.getShape().back();
         ++lookup.back())
      position.push_back(indices.at(lookup).index());
    position.append(rest, index.end());
    return position;
  };
}

template <typename Op>
static Grid gather(const Operands &in, Op op, const Addressing &address) {
  const Grid &input = in.at(op.getInput());
  return generate(
      op, [&](const Index &index) { return input.atOrZero(address(index)); });
}

static Element combine(ScatterMode mode, Element old, Element update) {
  switch (mode) {
  case ScatterMode::add:
    return old + update;
  case ScatterMode::sub:
    return old - update;
  case ScatterMode::mul:
    return old * update;
  case ScatterMode::div:
    return old / update;
  case ScatterMode::min:
    return minimumNumber(old, update);
  case ScatterMode::max:
    return maximumNumber(old, update);
  case ScatterMode::set:
    break;
  }
  return update;
}

/// The updates apply in row-major order, so the last of several writes wins.
template <typename Op>
static Grid scatter(const Operands &in, Op op, const Addressing &address) {
  const Grid &updates = in.at(op.getUpdates());
  Grid result = in.at(op.getInput());
  forEachIndex(updates.getShape(), [&](const Index &index) {
    Index position = address(index);
    if (result.contains(position))
      result.set(position,
                 combine(op.getMode(), result.at(position), updates.at(index)));
  });
  return result;
}

template <typename Op>
static int64_t getDataAxis(Op op) {
  return *getAxis(op, op.getAxis(), rankOf(op.getInput()));
}

static Grid evaluateGather(const Operands &in, GatherOp op) {
  return gather(
      in, op,
      wholeSlices(in.at(op.getIndices()), getDataAxis(op), op.getBatchDims()));
}

static Grid evaluateGatherND(const Operands &in, GatherNDOp op) {
  return gather(in, op,
                byCoordinates(in.at(op.getIndices()), op.getBatchDims()));
}

static Grid evaluateGatherAlongAxis(const Operands &in, GatherAlongAxisOp op) {
  return gather(in, op, alongAxis(in.at(op.getIndices()), getDataAxis(op)));
}

static Grid evaluateScatter(const Operands &in, ScatterOp op) {
  return scatter(in, op,
                 wholeSlices(in.at(op.getIndices()), getDataAxis(op), 0));
}

static Grid evaluateScatterND(const Operands &in, ScatterNDOp op) {
  return scatter(in, op,
                 byCoordinates(in.at(op.getIndices()), op.getBatchDims()));
}

static Grid evaluateScatterAlongAxis(const Operands &in,
                                     ScatterAlongAxisOp op) {
  return scatter(in, op, alongAxis(in.at(op.getIndices()), getDataAxis(op)));
}

static Grid evaluateNonZero(const Operands &in, NonZeroOp op) {
  const Grid &input = in.at(op.getInput());
  std::vector<Index> found;
  forEachIndex(input.getShape(), [&](const Index &index) {
    if (input.at(index).isTrue())
      found.push_back(index);
  });
  if (op.getCount())
    found.resize(shapeOf(op)[0], Index(shapeOf(op)[1], 0));
  Grid result(op.getType().clone({std::ssize(found), shapeOf(op)[1]}));
  forEachIndex(result.getShape(), [&](const Index &index) {
    result.set(index, found[index[0]][index[1]]);
  });
  return result;
}

void addIndexingEvaluators(EvaluatorTable &table) {
  table.add(evaluateGather);
  table.add(evaluateGatherND);
  table.add(evaluateGatherAlongAxis);
  table.add(evaluateScatter);
  table.add(evaluateScatterND);
  table.add(evaluateScatterAlongAxis);
  table.add(evaluateNonZero);
}

} // namespace mps
