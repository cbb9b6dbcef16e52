#include "dialect/Formats/Migration.h"

#include "dialect/Formats/Bytecode/Producer.h"
#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/FormatRevision.h"
#include "dialect/IR/PoolingOps.h"
#include "dialect/IR/RandomOps.h"
#include "dialect/IR/RecurrentOps.h"
#include "dialect/Support/Errors.h"

#include <set>

using namespace mlir;

namespace mps {

bool looksPrintedByRevisionOne(StringRef text) {
  // An mps.module in generic form, after nothing but aliases, which ends in its
  // attributes and an alias of its location.
  bool isInModule = false;
  for (StringRef line : llvm::split(text, '\n')) {
    if (!isInModule && !line.starts_with("#") && !line.starts_with("!") &&
        !line.starts_with("//") && !line.trim().empty()) {
      if (!line.starts_with("\"mps.module\"() "))
        return false;
      isInModule = true;
    }
    if (line.starts_with("}) "))
      return line.contains(": () -> () loc(#loc");
  }
  return false;
}

llvm::Expected<std::optional<uint64_t>> takeStatedRevision(Operation *root) {
  Attribute stated = root->removeDiscardableAttr(revisionAttrName);
  if (!stated)
    return std::nullopt;
  int64_t revision =
      isInt64Attr(stated) ? getInt64(cast<IntegerAttr>(stated)) : 0;
  if (revision < 1)
    return makeInputError(revisionAttrName + " must be an integer from 1 up");
  if (std::cmp_greater(revision, formatRevision))
    return makeUnsupportedError(describeNewerRevision(revision));
  return revision;
}

void stateRevision(Operation *root) {
  root->setDiscardableAttr(revisionAttrName,
                           Builder(root).getI64IntegerAttr(formatRevision));
}

/// Revision 1's clamp gave NaN for a NaN, as these two ops do.
static void spellOut(ClampOp op) {
  OpBuilder builder(op);
  auto build = [&](StringRef name, Value x, Value bound, Type type) {
    return builder
        .create(op.getLoc(), builder.getStringAttr(name), {x, bound}, type)
        ->getResult(0);
  };
  // A larger bound may still broadcast the result.
  Type middle = op.getType();
  if (TensorType high = op.getHigh().getType();
      !high.hasRank() || high.getRank() > 0)
    middle = UnrankedTensorType::get(high.getElementType());
  Value raised = build("mps.maximum_with_nan_propagation", op.getInput(),
                       op.getLow(), middle);
  op.replaceAllUsesWith(build("mps.minimum_with_nan_propagation", raised,
                              op.getHigh(), op.getType()));
  op.erase();
}

static bool differsFromRevisionOne(Operation *op) {
  return TypeSwitch<Operation *, bool>(op)
      .Case([](ClampOp clamp) {
        return isa<FloatType>(clamp.getType().getElementType());
      })
      .Case<PoolingAverageOp, PoolingAverageGradientOp>([](auto average) {
        return average.getCeilMode() && average.getIncludeZeroPadding();
      })
      .Case<GRUOp, LSTMOp, SinglegateRNNOp>(
          [](auto layer) { return layer.getTraining(); })
      .Default([](Operation *other) { return isa<RandomUniformOp>(other); });
}

std::vector<std::string> migrateGraph(Operation *root, uint64_t revision) {
  if (revision != 1)
    return {};
  std::set<std::string> changed;
  root->walk([&](Operation *op) {
    if (!differsFromRevisionOne(op))
      return;
    changed.insert(op->getName().getStringRef().str());
    // Other ops cannot spell out the rest for shapes that are still unknown.
    if (auto clamp = dyn_cast<ClampOp>(op))
      spellOut(clamp);
    else
      op->setDiscardableAttr(revisionAttrName,
                             Builder(op).getI64IntegerAttr(1));
  });
  return {changed.begin(), changed.end()};
}

} // namespace mps
