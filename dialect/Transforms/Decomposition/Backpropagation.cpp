#include "dialect/Transforms/Decomposition/Backpropagation.h"

#include "dialect/IR/LinearAlgebraOps.h"
#include "dialect/IR/MovementOps.h"

using namespace mlir;

namespace mps {

/// The op before the insertion point, if any.
static Operation *getLastOp(GraphBuilder &builder) {
  Block::iterator point = builder.getInsertionPoint();
  return point == builder.getInsertionBlock()->begin() ? nullptr
                                                       : &*std::prev(point);
}

Backpropagation::Backpropagation(GraphBuilder &builder)
    : builder(builder), before(getLastOp(builder)) {}

/// A loop is written before the shapes are bound, and stretches only a plain 1.
static bool wasBroadcast(const Extent &extent, const Extent &target) {
  return extent.isUnknown() || target.isUnknown() ? extent == 1
                                                  : isStretched(extent, target);
}

void Backpropagation::accumulate(Value value, Term gradient) {
  // What was broadcast forward is summed backward.
  Shape axes;
  int64_t added = gradient.rank() - rankOf(value);
  for (auto [axis, extent] : llvm::enumerate(gradient.extents()))
    if (std::cmp_less(axis, added) ||
        wasBroadcast(extentsOf(value)[axis - added], extent))
      axes.push_back(axis);
  if (!axes.empty())
    gradient = gradient.sum(axes).reshape(builder.get(value).dims());
  Term known = gradients.lookup(value);
  gradients[value] = known ? gradient + known : gradient;
}

Term Backpropagation::getGradient(Value value) {
  if (Term known = gradients.lookup(value))
    return known;
  return builder.scalar(0, elementTypeOf(value))
      .broadcast(builder.get(value).dims());
}

void Backpropagation::run() {
  for (Operation *op = getLastOp(builder); op != before; op = op->getPrevNode())
    if (op->getNumOperands() > 0 &&
        llvm::any_of(op->getResults(),
                     [&](Value result) { return gradients.contains(result); }))
      propagate(op);
}

void Backpropagation::propagate(Operation *op) {
  Term x(builder, op->getOperand(0));
  if (auto splitOp = dyn_cast<SplitOp>(op)) {
    accumulate(x, concat(llvm::map_to_vector(
                             op->getResults(),
                             [&](Value piece) { return getGradient(piece); }),
                         getConstantInts(splitOp.getAxis())[0]));
    return;
  }

  Term y(builder, op->getOperands().back());
  Term result(builder, op->getResult(0));
  Term gradient = getGradient(result);
  StringRef name = op->getName().stripDialect();
  if (auto concatOp = dyn_cast<ConcatOp>(op)) {
    Terms pieces = splitEvenly(gradient, getConstantInts(y)[0],
                               std::ssize(concatOp.getInputs()));
    for (auto [input, piece] : llvm::zip(concatOp.getInputs(), pieces))
      accumulate(input, piece);
  } else if (isa<MatmulOp>(op)) {
    // Every product here is x times y transposed.
    accumulate(x, matmul(gradient, y));
    accumulate(y, matmul(gradient, x, /*transposeLhs=*/true));
  } else if (name == "add" || name == "subtract") {
    accumulate(x, gradient);
    accumulate(y, name == "add" ? gradient : -gradient);
  } else if (name == "multiply") {
    accumulate(x, gradient * y);
    accumulate(y, gradient * x);
  } else if (name == "sigmoid" || name == "relu") {
    accumulate(x, gradient.apply((name + "_gradient").str(), {x}));
  } else if (name == "tanh") {
    accumulate(x, gradient * (1 - result * result));
  } else if (name.ends_with("_with_nan_propagation")) {
    // One bound of a clip.
    accumulate(x, select(x == result, gradient, 0));
  } else {
    // A reshape or a broadcast.
    accumulate(x, isa<ReshapeOp>(op) ? gradient.reshape(x.dims()) : gradient);
  }
}

} // namespace mps
