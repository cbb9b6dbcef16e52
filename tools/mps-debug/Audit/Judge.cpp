#include "tools/mps-debug/Audit/Judge.h"

#include "dialect/Support/Errors.h"
#include "runtime/Io/Elements.h"
#include "tools/Common/Running/Execution.h"

using namespace mlir;

namespace mps::debug {

Judge::Judge(Subject &subject, bool usesReference, Findings &findings)
    : subject(subject), usesReference(usesReference), findings(findings),
      auditor(subject.getGraph(), subject.getPieceEngines(usesReference, store),
              findings),
      tinyConstants(findTinyConstants(subject.getGraph().getFunction())) {}

Judge::Tensors Judge::runPlainly(std::unique_ptr<Engine> &engine,
                                 FunctionOpInterface function,
                                 Precision precision) {
  if (!engine) {
    EngineOptions options = subject.getEngineOptions(precision);
    options.store = store;
    engine = (usesReference ? createReferenceEngine : createJitEngine)(function,
                                                                       options);
  }
  engine->resetVariables();
  std::vector<Tensor> arguments = takeOrThrow(subject.copyArguments(precision)),
                      results;
  throwIfFailed(engine->run(arguments, results));
  for (unsigned index : getStateArguments(function))
    results.push_back(std::move(arguments[index]));
  Tensors shared;
  for (Tensor &result : results)
    shared.push_back(std::make_shared<Tensor>(std::move(result)));
  return shared;
}

/// Sets the outcome's figures, and gives whether the shapes agree.
static bool measureOutcome(const Tensor &got, const Tensor &want,
                           Outcome &outcome) {
  outcome.error = INFINITY;
  if (got.getSpec().shape != want.getSpec().shape)
    return false;
  if (isFloat(got.getSpec().type)) {
    Figures figures = measure(got, want);
    outcome.nonFiniteCount = figures.nanCount + figures.infinityCount;
    outcome.error = figures.distance.getError();
    return true;
  }
  // The next token or class is no nearer than any other.
  size_t count = got.view().size(), differing = 0;
  for (size_t i = 0; i < count; ++i)
    differing += getElement(got.view(), i) != getElement(want.view(), i);
  outcome.error = static_cast<double>(differing) / std::max<double>(count, 1);
  return true;
}

void Judge::judgeCase() {
  FunctionOpInterface function = subject.getGraph().getFunction();
  Tensors declared = runPlainly(declaredEngine, function, Precision::Declared),
          wide;
  for (Pair &pair :
       auditor.run(takeOrThrow(subject.copyArguments(Precision::Declared))))
    wide.push_back(std::move(pair.guide));
  if (auditor.takeClearedNans())
    wide = runPlainly(wideEngine, function, Precision::Wide);

  std::vector<Outcome> outcomes;
  for (auto [name, got, want] :
       llvm::zip(getOutputNames(getSignature(function)), declared, wide)) {
    Outcome &outcome = outcomes.emplace_back(findings.caseName, name);
    if (!measureOutcome(*got, *want, outcome))
      outcome.problem = "is " + got->getSpec().str() + ", but " +
                        want->getSpec().str() + " in wide precision";
    else if (outcome.nonFiniteCount > 0)
      outcome.problem =
          llvm::formatv("is NaN or infinite in {0} of {1} elements",
                        outcome.nonFiniteCount, got->view().size());
    else if (outcome.error > findings.maxError)
      outcome.problem = "has an error of " + formatFigure(outcome.error) +
                        " against wide precision, and the limit is " +
                        formatFigure(findings.maxError);
  }
  for (Outcome &outcome : outcomes)
    if (outcome.nonFiniteCount > 0)
      outcome.error = INFINITY;
  declared.clear();
  judgeTinyConstants(wide, outcomes);
  llvm::append_range(findings.outcomes, outcomes);
}

/// The value that leaves the layer of `op`.
static Value findLayerResult(Operation *op) {
  Value value = op->getResult(0);
  while (!leavesLayer(value))
    value = value.user_begin()->getResult(0);
  return value;
}

void Judge::judgeTinyConstants(const Tensors &wide,
                               MutableArrayRef<Outcome> outcomes) {
  if (tinyConstants.empty())
    return;
  if (!restored)
    restoreTinyConstants(tinyConstants,
                         restored.emplace(subject.getGraph().getFunction()));
  bool matters = false;
  for (auto [outcome, got, want] : llvm::zip(
           outcomes, wide,
           runPlainly(restoredEngine, restored->finish(), Precision::Wide))) {
    Outcome moved;
    measureOutcome(*got, *want, moved);
    if (moved.error <= findings.maxError)
      continue;
    matters = true;
    if (outcome.problem.empty())
      outcome.problem = "depends on a constant that is too small for f16, and "
                        "may be off by " +
                        formatFigure(moved.error);
  }
  for (const TinyConstant &constant : tinyConstants) {
    Place place = subject.getGraph().getPlace(findLayerResult(constant.user));
    findings.add(
        {place,
         "tiny_constant",
         matters ? Severity::Warning : Severity::Note,
         (constant.value == 0
              ? "its epsilon is 0, which may have been too small for f16"
              : "it has a constant of " + formatFigure(constant.value) +
                    ", to which converters raise what is too small for f16") +
             (matters ? ". The results depend on such a constant, and wide "
                        "precision cannot undo that"
                      : ". The results do not depend on it"),
         "",
         {place.name}});
  }
}

} // namespace mps::debug
