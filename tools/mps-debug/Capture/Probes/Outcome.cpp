#include "tools/mps-debug/Capture/Probes/Outcome.h"

#include "dialect/IR/ElementTypes.h"
#include "dialect/Model/Model.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "tools/Common/Running/Report.h"
#include "tools/Common/TensorFile.h"
#include "tools/mps-debug/Capture/Listing.h"
#include "tools/mps-debug/SourceNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mps::debug::capture {

static constexpr size_t maxShownElements = 16;

namespace {

using Tensors = std::vector<NamedTensor>;

class Judge {
public:
  Judge(Probe &probe, const ToleranceOptions &tolerances);

  void judgeOurs(const Run &run, bool takesOurPackages);
  void judgeConverted(Run &run);
  /// Also notes why there are none.
  Verdict judgeNumbers(const Run &run);
  Outcome &getOutcome() { return outcome; }

private:
  bool isRandom() const { return probe.ops.front().starts_with("mps.random_"); }
  /// Empty if they agree.
  std::string findDifference(const Tensors &got, StringRef label) const;
  std::string findMisreading(const std::string &package) const;
  void record(std::map<std::string, Verdict> &verdicts, Verdict verdict,
              const Listing *listing = nullptr) const;
  void note(const Run &run, const Twine &text);
  void show(StringRef title, const Listing &listing);

  Probe &probe;
  const ToleranceOptions &tolerances;
  std::string ourPath;
  Model model;
  Signature signature;
  Tensors inputs, expected;
  Outcome outcome;
};

} // namespace

static const NamedTensor *findTensor(const Tensors &tensors, StringRef name) {
  auto found = std::ranges::find(tensors, name, &NamedTensor::name);
  return found == tensors.end() ? nullptr : &*found;
}

/// Inputs go by name, or else by place. Gives the results and the state.
static Tensors evaluate(const Model &model, const Signature &ours,
                        const Tensors &inputs) {
  mlir::FunctionOpInterface function = takeOrThrow(model.getFunction());
  Signature signature = getSignature(function);
  if (signature.arguments.size() != ours.arguments.size())
    throw std::invalid_argument("it has another number of inputs");
  std::vector<Tensor> arguments, results;
  for (auto [port, own] : zip(signature.arguments, ours.arguments)) {
    const NamedTensor *input = findTensor(inputs, port.name);
    input = input ? input : findTensor(inputs, own.name);
    if (!input)
      throw std::invalid_argument("the input '" + own.name + "' is missing");
    arguments.push_back(
        convertTensor(input->tensor.view(), toElementType(port.type)));
  }
  throwIfFailed(createReferenceEngine(function, {})->run(arguments, results));
  Tensors outputs;
  for (auto [port, own, result] :
       zip(signature.results, ours.results, results)) {
    bool isOurs = std::ranges::find(ours.results, port.name, &Port::name) !=
                  ours.results.end();
    outputs.push_back({isOurs ? port.name : own.name, std::move(result)});
  }
  for (auto [own, argument] : zip(ours.arguments, arguments))
    if (own.isState)
      outputs.push_back({own.name, std::move(argument)});
  return outputs;
}

Judge::Judge(Probe &probe, const ToleranceOptions &tolerances)
    : probe(probe), tolerances(tolerances),
      ourPath(probe.folder + (probe.ops.empty() ? "/model.mlpackage"
                                                : "/ours.mpsgraphpackage")),
      model(takeOrThrow(Model::load(ourPath))),
      signature(getSignature(takeOrThrow(model.getFunction()))) {
  if (!signature.arguments.empty())
    inputs = takeOrThrow(readTensorFile(probe.folder + "/inputs.safetensors"));
  expected = evaluate(model, signature, inputs);
}

static std::vector<bool> findNegativeZeros(TensorView tensor) {
  std::vector<bool> found;
  for (size_t i : seq(tensor.size())) {
    Number number = getElement(tensor, i).real();
    found.push_back(number == 0 && std::signbit(number));
  }
  return found;
}

static std::string spell(TensorView tensor) {
  std::string text = tensor.getSpec().str();
  for (size_t i : seq(std::min(tensor.size(), maxShownElements)))
    text +=
        (i == 0 ? "=" : ",") + formatNumber(getElement(tensor, i), tensor.type);
  return tensor.size() > maxShownElements ? text + ",..." : text;
}

std::string Judge::findDifference(const Tensors &got, StringRef label) const {
  bool signsCount = any_of(inputs, [](const NamedTensor &input) {
    return is_contained(findNegativeZeros(input.tensor.view()), true);
  });
  for (const auto &[name, tensor] : expected) {
    const NamedTensor *other = findTensor(got, name);
    if (!other)
      return "'" + name + "' is missing";
    TensorView ours = tensor.view(), theirs = other->tensor.view();
    Comparison comparison = compare(
        theirs, ours, tolerances.getTolerance(name, ours.type), ours.type);
    if (comparison.passed() &&
        (!signsCount || findNegativeZeros(theirs) == findNegativeZeros(ours)))
      continue;
    std::string text = "'" + name + "' differs\n";
    raw_string_ostream os(text);
    if (!comparison.passed() && ours.size() > maxShownElements)
      print(comparison, theirs, os);
    for (const NamedTensor &input : inputs)
      os << "  " << input.name << ": " << spell(input.tensor.view()) << "\n";
    os << "  " << label << ": " << spell(theirs) << "\n  ours: " << spell(ours);
    return text;
  }
  return "";
}

/// Our guess holds if by it Apple's package computes what the probe does. The
/// converter may mend a question's edge case with further ops, and seeds random
/// numbers as it likes, so those packages need only be valid.
std::string Judge::findMisreading(const std::string &package) const {
  std::string difference;
  if (Error error = catchIntoError([&] {
        Model theirs = takeOrThrow(Model::load(package));
        if (probe.question.empty() && !isRandom())
          difference = findDifference(evaluate(theirs, signature, inputs),
                                      "as we read it");
      })) {
    std::string message = toString(std::move(error));
    StringRef rest = message;
    rest.consume_front(package + ": ");
    return "we cannot read Apple's package: " + rest.str();
  }
  return difference.empty() ? "" : "we misread Apple's package: " + difference;
}

/// With a `listing`, agreement counts only for the ops that it has.
void Judge::record(std::map<std::string, Verdict> &verdicts, Verdict verdict,
                   const Listing *listing) const {
  for (auto [index, op] : enumerate(probe.ops))
    if (index == 0 ||
        (verdict == Verdict::Agrees && (!listing || listing->ops.contains(op))))
      verdicts[op] = std::max(verdicts[op], verdict);
}

void Judge::note(const Run &run, const Twine &text) {
  std::string all = (probe.name + "/" + run.name + ": " + text).str();
  for (StringRef line : split(all, '\n'))
    outcome.details.push_back(toValidUTF8(makePrintable(line)));
}

void Judge::show(StringRef title, const Listing &listing) {
  outcome.details.push_back("  " + title.str() + ", in dialect version " +
                            listing.dialectVersion + ":");
  for (const std::string &line : listing.lines)
    outcome.details.push_back("    " + line);
}

Verdict Judge::judgeNumbers(const Run &run) {
  if (run.state != Run::State::Captured) {
    outcome.isDamaged |= run.state == Run::State::Damaged;
    note(run, run.getStateName() + ": " + run.problem);
    return Verdict::Unknown;
  }
  if (run.values.empty()) {
    outcome.isDamaged = true;
    note(run, "damaged: its file holds no value");
    return Verdict::Unknown;
  }
  std::string difference = findDifference(run.values, "Apple's");
  if (!difference.empty())
    note(run, difference);
  Verdict verdict = difference.empty() ? Verdict::Agrees : Verdict::Differs;
  outcome.answer = std::max(outcome.answer, verdict);
  return verdict;
}

void Judge::judgeOurs(const Run &run, bool takesOurPackages) {
  Verdict numbers = judgeNumbers(run);
  record(outcome.numbers, numbers);
  // Other numbers may come from a misread attribute, or from the op's meaning.
  if (numbers == Verdict::Agrees)
    record(outcome.encoding, Verdict::Agrees);
  // A question's odd types and shapes may be refused for themselves.
  if (run.state == Run::State::Refused && takesOurPackages &&
      probe.question.empty())
    record(outcome.encoding, Verdict::Differs);
}

void Judge::judgeConverted(Run &run) {
  if (run.package.empty()) {
    outcome.isDamaged |= run.state == Run::State::Captured;
    note(run, run.state == Run::State::Captured
                  ? "damaged: Apple's package is missing"
                  : run.getStateName() + ": " + run.problem);
    return;
  }
  Expected<Listing> listing = listPackage(run.package);
  if (!listing) {
    // A converter that fails may leave half a package.
    bool failed = run.state == Run::State::Refused;
    outcome.isDamaged |= !failed;
    std::string damage = toString(listing.takeError());
    note(run, failed ? "refused: " + run.problem : "damaged: " + damage);
    return;
  }
  if (!listing->isFromApple) {
    note(run, "ignored: Apple's converter did not write this package");
    return;
  }
  if (!listing->ops.contains(probe.ops.front()) &&
      listing->unknownOps.empty()) {
    note(run, "Apple's converter spells it with other ops");
    show("Apple's", *listing);
    return;
  }

  std::string misreading = listing->ops.contains(probe.ops.front())
                               ? findMisreading(run.package)
                               : "in its place Apple's converter writes " +
                                     join(listing->unknownOps, ", ");
  if (!misreading.empty())
    record(outcome.encoding, Verdict::Differs);
  else if (probe.question.empty())
    record(outcome.encoding, Verdict::Agrees, &*listing);
  // A question's package is worth a look even where it seems to fit.
  if (!misreading.empty() || !probe.question.empty()) {
    note(run,
         misreading.empty() ? "Apple's package fits our guess" : misreading);
    show("Apple's", *listing);
  }
  if (!misreading.empty())
    show("ours", takeOrThrow(listPackage(ourPath)));
  dropIfReordered(run, *listing, signature);
  if (!isRandom())
    record(outcome.numbers, judgeNumbers(run), &*listing);
}

Outcome judgeProbe(Probe &probe, bool takesOurPackages,
                   const ToleranceOptions &tolerances) {
  if (all_of(probe.runs, [](const Run &run) {
        return run.state == Run::State::Missing && run.package.empty() &&
               !run.wasStarted;
      }))
    return {};
  Outcome outcome;
  if (Error error = catchIntoError([&] {
        Judge judge(probe, tolerances);
        for (Run &run : probe.runs)
          if (probe.ops.empty())
            judge.judgeNumbers(run);
          else if (run.name == "ours")
            judge.judgeOurs(run, takesOurPackages);
          else
            judge.judgeConverted(run);
        outcome = std::move(judge.getOutcome());
      })) {
    outcome.isDamaged = true;
    outcome.details = {toValidUTF8(makePrintable(
        probe.name + ": damaged: " + toString(std::move(error))))};
  }
  return outcome;
}

} // namespace mps::debug::capture
