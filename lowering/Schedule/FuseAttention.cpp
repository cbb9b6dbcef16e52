// However a model spells attention, by now it is a matmul with its epilogue, a
// softmax, perhaps one elementwise kernel, and a second matmul. The epilogues
// keep the scale, the mask and the roundings as they are.

#include "dialect/IR/ShapeRules.h"
#include "dialect/IR/Symbols.h"
#include "lowering/Sched/Passes.h"
#include "lowering/Schedule/Epilogues.h"
#include "lowering/Schedule/MaskEpilogue.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_FUSEATTENTIONPASS
#include "lowering/Sched/Passes.h.inc"

namespace {

struct Match {
  sched::PrimitiveCallOp scores, softmax, context;
  /// What reads the softmax as its input `weightsOperand`, if not `context`.
  sched::KernelCallOp weights;
  int64_t weightsOperand = 0;
};

} // namespace

template <typename Attr>
static sched::PrimitiveCallOp findPrimitive(Value input) {
  auto call =
      dyn_cast_if_present<sched::PrimitiveCallOp>(findSoleSource(input));
  return call && isa<Attr>(call.getPrimitive()) ? call : nullptr;
}

static Extents getSumsShape(sched::PrimitiveCallOp matmul) {
  return extentsOf(matmul.getSumsType().value_or(matmul.getType()));
}

static std::optional<Match> match(sched::PrimitiveCallOp context,
                                  const DenseSet<Value> &usesArguments) {
  // Constant weights are better packed once.
  auto isPlainMatmul = [&](sched::PrimitiveCallOp call) {
    auto attr = dyn_cast<sched::MatmulAttr>(call.getPrimitive());
    return attr && !attr.getTransposeLhs() && !attr.getCoding() &&
           usesArguments.contains(call.getInputs()[1]);
  };
  if (!isPlainMatmul(context) ||
      cast<sched::MatmulAttr>(context.getPrimitive()).getRhsScale())
    return std::nullopt;
  Value weights = context.getInputs()[0];
  Match found{.softmax = findPrimitive<sched::SoftmaxAttr>(weights),
              .context = context,
              .weights = dyn_cast_if_present<sched::KernelCallOp>(
                  findSoleSource(weights))};
  if (found.weights)
    for (auto [i, input] : llvm::enumerate(found.weights.getInputs()))
      if (auto softmax = findPrimitive<sched::SoftmaxAttr>(input)) {
        found.softmax = softmax;
        found.weightsOperand = static_cast<int64_t>(i);
      }
  if (!found.softmax)
    return std::nullopt;
  found.scores = findPrimitive<sched::MatmulAttr>(found.softmax.getInputs()[0]);
  if (!found.scores || !isPlainMatmul(found.scores))
    return std::nullopt;

  Extent keyCount = extentsOf(weights).back();
  Extent rowCount = extentsOf(weights).dropBack().getProduct();
  // Threads share out the rows, so one row is better left to the products.
  if (rowCount == 1 || !mayFillVector(keyCount) ||
      extentsOf(found.softmax) != Extents{rowCount, keyCount, 1} ||
      getSumsShape(found.scores).back() != keyCount ||
      getSumsShape(context).dropBack() != extentsOf(weights).dropBack())
    return std::nullopt;
  // The primitive cannot make a result from empty operands.
  Extent depth = extentsOf(found.scores.getInputs()[0]).back();
  if (!decideAtMost(minOf(rowCount, 1), minOf(keyCount, depth)))
    return std::nullopt;
  return found;
}

static void fuse(Match found, EpilogueTable &epilogues,
                 DenseSet<Value> &usesArguments) {
  auto [scores, softmax, context, weights, weightsOperand] = found;
  Value weightsValue = context.getInputs()[0];
  SmallVector<Value> inputs{scores.getInputs()[0], scores.getInputs()[1],
                            context.getInputs()[1]};
  llvm::append_range(inputs, scores.getInputs().drop_front(2));
  SmallVector<Location> locations{scores.getLoc(), softmax.getLoc(),
                                  context.getLoc()};
  FlatSymbolRefAttr weightsEpilogue;
  if (weights) {
    weightsEpilogue =
        epilogues.get(weights, weightsOperand, extentsOf(weightsValue).back());
    if (!weightsEpilogue)
      return;
    llvm::append_range(inputs, weights.getInputs().take_front(weightsOperand));
    llvm::append_range(inputs,
                       weights.getInputs().drop_front(weightsOperand + 1));
    locations.push_back(weights.getLoc());
  }
  llvm::append_range(inputs, context.getInputs().drop_front(2));

  OpBuilder builder(context);
  auto transposesRhs = [](sched::PrimitiveCallOp matmul) {
    return cast<sched::MatmulAttr>(matmul.getPrimitive()).getTransposeRhs();
  };
  auto attention = sched::PrimitiveCallOp::create(
      builder, builder.getFusedLoc(locations), context.getType(),
      builder.getAttr<sched::AttentionAttr>(
          transposesRhs(scores), transposesRhs(context),
          cast<sched::MatmulAttr>(scores.getPrimitive()).getRhsScale(),
          scores.getEpilogue() &&
              mayMask(SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                  scores, scores.getEpilogueAttr())),
          getSumsShape(scores), extentsOf(weightsValue), getSumsShape(context),
          scores.getEpilogueAttr(), weightsEpilogue, context.getEpilogueAttr()),
      inputs, nullptr, nullptr);
  context.replaceAllUsesWith(attention.getResult());
  usesArguments.insert(attention);

  auto eraseUpTo = [](Operation *reader, int64_t operand, Operation *source) {
    Value input = reader->getOperand(operand);
    reader->erase();
    eraseViews(input, source);
  };
  eraseUpTo(context, 0, weights ? weights.getOperation() : softmax);
  if (weights)
    eraseUpTo(weights, weightsOperand, softmax);
  eraseUpTo(softmax, 0, scores);
  scores.erase();
}

namespace {

struct FuseAttention final : impl::FuseAttentionPassBase<FuseAttention> {
  void runOnOperation() override {
    EpilogueTable epilogues(getOperation(), "weights_epilogue_");
    fuseCalls(getOperation(), [&](func::FuncOp function) {
      DenseSet<Value> usesArguments = findArgumentDependents(function);
      // A match erases only this call and earlier ones.
      for (auto call :
           llvm::to_vector(function.getOps<sched::PrimitiveCallOp>()))
        if (std::optional<Match> found = match(call, usesArguments))
          fuse(*found, epilogues, usesArguments);
    });
  }
};

} // namespace

} // namespace mps
