#include "tools/mps-debug/Compare/Matching.h"

#include "dialect/IR/ShapeRules.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Layers.h"
#include "mlir/IR/TypeUtilities.h"
#include "tools/Common/Running/Execution.h"
#include "tools/mps-debug/Alignment.h"

using namespace mlir;

namespace mps::debug {

namespace {

struct Candidates {
  explicit Candidates(const Graph &graph);

  /// By key, in order, since a layer may have several results.
  llvm::StringMap<SmallVector<Value>> named;
  SmallVector<Value> unnamed;
};

} // namespace

/// Converters add these as they please, and number them anew each time, so one
/// name may stand for two things.
static bool onlyMoves(Operation *op) {
  StringRef kind = getLayerKind(op->getLoc());
  std::string name =
      (kind.empty() ? op->getName().stripDialect() : kind).lower();
  return llvm::is_contained<StringRef>({"cast", "expand_dims", "identity",
                                        "permute", "reshape", "squeeze",
                                        "transpose", "unsqueeze"},
                                       name);
}

/// Weights are no layers.
Candidates::Candidates(const Graph &graph) {
  DenseSet<Operation *> constants;
  for (Operation *op : graph.getNodes()) {
    if (op->getNumRegions() == 0 &&
        llvm::all_of(op->getOperands(), [&](Value operand) {
          return operand.getDefiningOp<ConstantOp>() ||
                 constants.contains(operand.getDefiningOp());
        })) {
      constants.insert(op);
      continue;
    }
    if (onlyMoves(op))
      continue;
    std::string name = getLocationName(op->getLoc());
    for (Value result : op->getResults())
      if (!elementTypeOf(result).isInteger() && leavesLayer(result))
        (name.empty() ? unnamed : named[getNameKey(name)]).push_back(result);
  }
}

static bool areAlike(Value first, Value second) {
  return first.getDefiningOp()->getName() ==
             second.getDefiningOp()->getName() &&
         cast<OpResult>(first).getResultNumber() ==
             cast<OpResult>(second).getResultNumber() &&
         succeeded(verifyCompatibleShape(first.getType(), second.getType()));
}

DenseMap<Value, Value> matchValues(const Graph &first, const Graph &second) {
  Candidates old(first), fresh(second);
  DenseMap<Value, Value> matches;
  for (const auto &[key, values] : fresh.named)
    if (auto found = old.named.find(key); found != old.named.end())
      for (auto [value, counterpart] :
           llvm::zip(llvm::reverse(values), llvm::reverse(found->second)))
        matches[value] = counterpart;
  for (auto [i, j] :
       align(old.unnamed.size(), fresh.unnamed.size(), [&](size_t i, size_t j) {
         return areAlike(old.unnamed[i], fresh.unnamed[j]) ? 2 : 0;
       }))
    matches[fresh.unnamed[j]] = old.unnamed[i];

  std::vector<std::string> oldNames =
      getOutputNames(getSignature(first.getFunction()));
  for (const std::string &name :
       getOutputNames(getSignature(second.getFunction())))
    if (Value value = second.findValue(name),
        counterpart = first.findValue(name);
        llvm::is_contained(oldNames, name) && value && counterpart &&
        second.isNodeResult(value) && first.isNodeResult(counterpart) &&
        !elementTypeOf(value).isInteger() &&
        !elementTypeOf(counterpart).isInteger())
      matches[value] = counterpart;
  return matches;
}

} // namespace mps::debug
