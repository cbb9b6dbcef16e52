#include "tools/mps-debug/Audit/Auditor.h"

#include "dialect/IR/ElementTypes.h"
#include "dialect/Support/Errors.h"
#include "runtime/Io/Elements.h"
#include "tools/mps-debug/Audit/Hazards.h"
#include "tools/mps-debug/Stepping/Masks.h"

using namespace mlir;

namespace mps::debug {

/// Three times what one rounding to bf16 adds.
static constexpr double leastThreshold = 0.005;
/// Error that grows less than this in one op has come from before it.
static constexpr double leastGrowth = 4;
static constexpr size_t maxUnderflowPath = 8;

Auditor::Auditor(const Graph &graph, EngineMaker makeEngine, Findings &findings)
    : Stepper(graph.getFunction(), std::move(makeEngine)), graph(graph),
      findings(findings),
      threshold(std::max(leastThreshold, findings.maxError / 2)),
      absorbed(findAbsorbedValues(graph.getFunction()->getParentOp())) {}

static ElementType getDeclaredType(Value value) {
  return toElementType(elementTypeOf(value));
}

/// A constant has none.
static auto getHistories(const Step &step) {
  return llvm::filter_to_vector(
      llvm::map_range(step.operands,
                      [](const Pair &pair) { return pair.history.get(); }),
      [](const History *history) { return history; });
}

static double getOperandError(const Step &step) {
  double most = 0;
  for (const History *operand : getHistories(step))
    most = std::max(most, operand->error);
  return most;
}

static double getTypicalSize(const Figures &figures) {
  return std::sqrt(figures.distance.squaredWanted /
                   std::max<double>(figures.distance.count, 1));
}

Term Auditor::makeTap(GraphBuilder &builder, Operation *copy) {
  return askForHazard(builder, copy);
}

/// Also fills in what `history` takes from its figures.
Measurement Auditor::describe(Value value, const Pair &pair,
                              History &history) const {
  const Figures &figures = history.figures;
  ElementType type = getDeclaredType(value);
  Measurement result{graph.getPlace(value),
                     TensorSpec{type, pair.own->getSpec().shape}.str(),
                     std::string(mps::getName(getFacts(type).part))};
  result.largest =
      figures.largest == 0 && figures.nanCount > 0 ? NAN : figures.largest;
  result.largestWide = figures.distance.peak;
  result.nanCount = figures.nanCount;
  result.infinityCount = figures.infinityCount;
  result.error = history.error =
      figures.nanCount > 0 ? INFINITY : figures.distance.getError();
  if (isFloat(type)) {
    result.limit = static_cast<double>(getLargestFinite(getFacts(type).part));
    history.headroom = result.limit / figures.largest;
  }
  history.value = value;
  history.hasInfinity = figures.infinityCount + figures.maskedCount > 0;
  return result;
}

void Auditor::record(Measurement measurement) {
  if (measurement.limit == 0)
    return;
  auto [entry, isNew] =
      findings.values.try_emplace(measurement.place.value, measurement);
  if (!isNew)
    entry->second.merge(measurement);
}

Finding &Auditor::report(Value value, StringRef kind, Severity severity,
                         const Twine &cause) {
  return findings.add({graph.getPlace(value), kind, severity, cause.str()});
}

void Auditor::accuse(Finding &finding, Value value) const {
  if (value)
    finding.guilty.insert(getLocationName(value.getLoc()));
}

void Auditor::pass(Value value, Pair &pair) {
  auto history =
      std::make_shared<History>(pair.history ? *pair.history : History());
  if (!pair.history && isFloat(getDeclaredType(value))) {
    // Only rounding counts what is subnormal in the declared type.
    SharedTensor copy = pair.own;
    history->figures = roundAndMeasure(
        copy, *pair.guide, getDeclaredType(value), absorbed.contains(value));
    history->hasNan = history->figures.nanCount > 0;
    history->hasInfinity =
        history->figures.infinityCount + history->figures.maskedCount > 0;
  }
  if (isa<BlockArgument>(value)) {
    history->inputName = graph.getName(value);
  } else {
    History ignored = *history;
    record(describe(value, pair, ignored));
  }
  pair.history = history;
}

void Auditor::settle(Step &step) {
  findHazards(step);
  for (auto [value, pair] : llvm::zip(step.layer.outputs, step.results)) {
    if (pair.own->getSpec() != pair.guide->getSpec()) {
      report(value, "decision", Severity::Fault,
             "rounding changes its shape to " + pair.own->getSpec().str() +
                 " from " + pair.guide->getSpec().str());
      pair.own = pair.guide;
    }
    ElementType type = getDeclaredType(value);
    if (!isFloat(type) &&
        pair.own->view().getBytes() == pair.guide->view().getBytes())
      pair.own = pair.guide;
    auto history = std::make_shared<History>();
    if (isFloat(type) || pair.own != pair.guide)
      history->figures = roundAndMeasure(pair.own, *pair.guide, type,
                                         absorbed.contains(value));
    Measurement measurement = describe(value, pair, *history);
    Suspect suspect{step, value, pair, *history, measurement};
    judge(suspect);
    record(std::move(measurement));
    pair.history = history;
  }
}

void Auditor::judge(Suspect &suspect) {
  auto &[step, value, pair, history, measurement] = suspect;
  const Figures &figures = history.figures;
  measurement.addedError = std::max(0.0, history.error - getOperandError(step));
  measurement.raisesRange = figures.largest > 0;
  history.lostShare = static_cast<double>(figures.lostCount) /
                      std::max<double>(figures.distance.count, 1);
  bool inheritsMask = false;
  for (const History *operand : getHistories(step)) {
    measurement.raisesRange &= history.headroom < operand->headroom;
    history.followsNan |= operand->followsNan;
    inheritsMask |= operand->figures.maskedCount > 0 && operand->value;
    // What has underflowed is small or 0 after the next ops too.
    if (operand->misfit)
      accuse(*operand->misfit, value);
    else if (operand->lostShare > 0 &&
             operand->lostShare * 2 >= history.lostShare &&
             operand->underflowPath.size() < maxUnderflowPath &&
             (figures.subnormalCount > 0 ||
              step.layer.has({"reduction_mean", "reduction_sum"}))) {
      history.underflowPath = operand->underflowPath;
      history.lostShare = operand->lostShare;
    }
  }
  if (history.lostShare > 0)
    history.underflowPath.push_back(value);
  if (figures.maskedCount > 0 && !inheritsMask)
    report(value, "mask", Severity::Note,
           "it holds a mask, which a softmax absorbs");
  findFlushing(suspect);

  if (!judgeMisfit(suspect) && !judgeNonFinite(suspect) &&
      !judgeGrowth(suspect))
    return;
  if (figures.guideNanCount > 0) {
    pair.guide = clearWhere(*pair.guide, [](float x) { return std::isnan(x); });
    hasClearedNans = true;
  }
  pair.own = pair.guide;
  Figures repaired = measure(*pair.guide, *pair.guide);
  history.hasInfinity = repaired.infinityCount > 0;
  history.followsNan |= figures.nanCount > 0;
  history.error = history.lostShare = 0;
  history.underflowPath.clear();
}

/// Whether the value is too large or too small for its type.
bool Auditor::judgeMisfit(Suspect &suspect) {
  auto &[step, value, pair, history, measurement] = suspect;
  const Figures &figures = history.figures;
  bool overflows = figures.overflowCount > 0;
  if (!overflows && figures.getShare(figures.squaredRounding) <= threshold)
    return false;
  StringRef kind = overflows ? "overflow" : "underflow";
  for (const History *operand : getHistories(step))
    if (operand->misfit && operand->misfit->kind == kind)
      history.misfit = operand->misfit;
  if (!history.misfit) {
    ElementType part = getFacts(getDeclaredType(value)).part;
    history.misfit = &report(
        value, kind, Severity::Fault,
        overflows
            ? llvm::formatv("it needs {0}, and {1} ends at {2}, so {3} of its "
                            "{4} elements become infinite",
                            formatFigure(figures.largest),
                            measurement.elementType,
                            formatFigure(measurement.limit),
                            figures.overflowCount, pair.own->view().size())
                  .str()
            : llvm::formatv(
                  "its elements are about {0}, and {1} loses digits below {2}, "
                  "so rounding changes it by {3}%",
                  formatFigure(getTypicalSize(figures)),
                  measurement.elementType,
                  formatFigure(getSmallestNormal(part)),
                  formatFigure(100 * figures.getShare(figures.squaredRounding)))
                  .str());
    measurement.fault = overflows ? kind : "";
  }
  accuse(*history.misfit, value);
  if (figures.nanCount > 0)
    judgeNonFinite(suspect);
  return true;
}

Taints Auditor::findTaints(Suspect &suspect) {
  Taints taints;
  for (const History *operand : getHistories(suspect.step)) {
    std::string source =
        operand->value               ? graph.getPlace(operand->value).getLabel()
        : operand->inputName.empty() ? "a variable"
                                     : "the input '" + operand->inputName + "'";
    if (operand->hasNan)
      taints.nan = "a NaN in " + source;
    if (operand->hasInfinity)
      taints.infinity = "an infinity in " + source;
  }
  for (Value constant : suspect.step.layer.constants) {
    if (!isFloat(getDeclaredType(constant)))
      continue;
    SharedTensor rounded = computeConstant(constant), exact = rounded;
    Figures all =
        roundAndMeasure(rounded, *exact, getDeclaredType(constant), false);
    if (all.nanCount > 0)
      taints.nan = "a constant that is NaN";
    if (all.infinityCount == 0)
      continue;
    StringRef sign =
        measure(*rounded, *rounded, /*mayBeMask=*/true).infinityCount == 0 ? "-"
                                                                           : "";
    taints.infinity =
        ("a constant that " +
         Twine(exact->view().size() == all.infinityCount ? "is " : "holds ") +
         sign + "inf")
            .str();
    accuse(
        report(
            suspect.value, "constant", Severity::Warning,
            "it reads " + taints.infinity +
                ". If conversion made it so, wide precision cannot undo that"),
        suspect.value);
  }
  return taints;
}

bool Auditor::judgeNonFinite(Suspect &suspect) {
  auto &[step, value, pair, history, measurement] = suspect;
  const Figures &figures = history.figures;
  if (figures.nanCount + figures.infinityCount + figures.guideNanCount == 0)
    return false;
  Taints taints = findTaints(suspect);
  bool hasNans = figures.nanCount + figures.guideNanCount > 0;
  if (hasNans || taints.infinity.empty()) {
    measurement.fault = hasNans ? "nan" : "infinity";
    Finding &finding =
        report(value, measurement.fault, Severity::Fault,
               llvm::formatv(
                   "{0}, in {1} of its {2} elements",
                   hasNans ? explainNan(step.layer, taints)
                           : explainInfinity(step.layer).str(),
                   hasNans ? std::max(figures.nanCount, figures.guideNanCount)
                           : figures.infinityCount,
                   pair.own->view().size()));
    // What wide precision has too is no fault of the type's.
    if (figures.distance.strayCount > 0) {
      accuse(finding, value);
      for (const History *operand : getHistories(step))
        accuse(finding, operand->value);
      blameUnderflow(suspect);
    }
  }
  return hasNans || figures.distance.strayCount > 0;
}

/// For an op that magnifies what a few elements lost before it.
bool Auditor::blameUnderflow(Suspect &suspect) {
  if (!isSingularAtZero(suspect.step.layer))
    return false;
  bool isBlamed = false;
  for (const History *operand : getHistories(suspect.step)) {
    if (operand->underflowPath.empty())
      continue;
    Finding &finding =
        report(operand->underflowPath.front(), "underflow", Severity::Fault,
               llvm::formatv("{0}% of its elements are too small for its type, "
                             "and {1} magnifies what they lose",
                             formatFigure(100 * operand->lostShare),
                             graph.getPlace(suspect.value).getLabel()));
    for (Value value : operand->underflowPath)
      accuse(finding, value);
    accuse(finding, suspect.value);
    isBlamed = true;
  }
  return isBlamed;
}

bool Auditor::judgeGrowth(Suspect &suspect) {
  auto &[step, value, pair, history, measurement] = suspect;
  double before = getOperandError(step);
  if (measurement.addedError <= threshold ||
      history.error < leastGrowth * before)
    return false;
  if (blameUnderflow(suspect))
    return true;
  double terms = 0, size = getTypicalSize(history.figures);
  for (const History *operand : getHistories(step))
    terms = std::max(terms, getTypicalSize(operand->figures));
  std::string growth = "its operands' error of " + formatFigure(before) +
                       " grows to " + formatFigure(history.error);
  StringRef kind = "amplification";
  if (!isFloat(getDeclaredType(value))) {
    kind = "decision";
    growth = "rounding before it changes its result";
  } else if (canCancel(step.layer)) {
    kind = "cancellation";
    growth = (terms > leastGrowth * size &&
                      !step.layer.has({"layer_norm", "instance_norm"})
                  ? "terms of about " + formatFigure(terms) +
                        " cancel to about " + formatFigure(size)
                  : "its terms cancel") +
             ", so " + growth;
  }
  Finding &finding = report(value, kind, Severity::Fault, growth);
  accuse(finding, value);
  for (const History *operand : getHistories(step))
    accuse(finding, operand->value);
  return true;
}

void Auditor::findHazards(Step &step) {
  bool readsNan = llvm::any_of(getHistories(step), [](const History *operand) {
    return operand->followsNan || operand->hasNan;
  });
  for (Operation *op : step.layer.ops)
    for (StringRef hazard :
         {findStandingHazard(op), readsNan ? findNanHazard(op) : "",
          llvm::is_contained(step.alerts, op) ? explainHazard(op) : ""})
      if (!hazard.empty())
        report(step.layer.outputs.back(), "hardware", Severity::Warning,
               hazard);
}

/// Runs the layer again with 0 for its subnormal operands, where that may
/// matter.
void Auditor::findFlushing(Suspect &suspect) {
  Step &step = suspect.step;
  SmallVector<SharedTensor> flushed;
  std::optional<ElementType> flushedType;
  for (auto [input, operand] : llvm::zip(step.layer.inputs, step.operands)) {
    flushed.push_back(operand.own);
    const History *history = operand.history.get();
    if (!history || history->misfit || history->figures.subnormalCount == 0 ||
        (!isSingularAtZero(step.layer) &&
         history->figures.getShare(history->figures.squaredSubnormals) <=
             threshold))
      continue;
    flushedType = getFacts(getDeclaredType(input)).part;
    flushed.back() =
        clearWhere(*operand.own, [least = getSmallestNormal(*flushedType)](
                                     float x) { return std::abs(x) < least; });
  }
  // A result that is itself subnormal is judged where it is read, or as a
  // result.
  const Figures &figures = suspect.history.figures;
  bool isSubnormal = figures.getShare(figures.squaredSubnormals) > threshold;
  bool isResult = llvm::any_of(suspect.value.getUsers(), [](Operation *user) {
    return user->getNumResults() == 0;
  });
  if (isSubnormal && isResult) {
    flushedType = getFacts(getDeclaredType(suspect.value)).part;
  } else {
    if (!flushedType || isSubnormal)
      return;
    SharedTensor other =
        step.piece.run(flushed)[&suspect.pair - step.results.data()];
    if (other->getSpec() == suspect.pair.own->getSpec() &&
        roundAndMeasure(other, *suspect.pair.own,
                        getDeclaredType(suspect.value),
                        absorbed.contains(suspect.value))
                .distance.getError() <= threshold)
      return;
  }
  report(suspect.value, "subnormal", Severity::Warning,
         flushedType == ElementType::F16
             ? "it depends on subnormals of f16, which not every compute unit "
               "is known to keep"
             : "it depends on subnormals, which Apple's GPUs flush to 0");
}

} // namespace mps::debug
