#include "dialect/Formats/Registration.h"
#include "dialect/Formats/Survey/ModelOps.h"
#include "tools/mps-debug/Capture/Probes/Outcome.h"
#include "tools/mps-debug/Capture/Probes/ProbeKit.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mps::debug::capture {

namespace {

struct OpReport {
  Verdict encoding = Verdict::Unknown, numbers = Verdict::Unknown;
  std::vector<std::string> details;
};

struct QuestionReport {
  /// It agrees only if all its probes do.
  Verdict getAnswer() const {
    return is_contained(answers, Verdict::Differs) ? Verdict::Differs
                                                   : *min_element(answers);
  }

  std::vector<Verdict> answers;
  std::vector<std::string> details;
};

struct Tally {
  void add(Verdict verdict) { ++counts[to_underlying(verdict)]; }
  size_t count(Verdict verdict) const { return counts[to_underlying(verdict)]; }
  std::string str() const {
    return formatv("{0} agree, {1} differ, {2} unknown", count(Verdict::Agrees),
                   count(Verdict::Differs), count(Verdict::Unknown));
  }

  std::array<size_t, 3> counts{};
};

} // namespace

static StringRef getName(Verdict verdict) {
  static constexpr std::array names{"unknown", "agrees", "differs"};
  return names[to_underlying(verdict)];
}

static std::vector<Probe> readProbes(const Kit &kit) {
  const json::Array *entries = kit.getManifest().getArray("probes");
  if (!entries)
    throw std::invalid_argument("kit.json is damaged: 'probes' is missing");
  std::vector<Probe> probes;
  for (const json::Value &entry : *entries) {
    Probe &probe = probes.emplace_back();
    json::Path::Root root;
    json::ObjectMapper fields(entry, root);
    if (!fields || !fields.map("name", probe.name) ||
        !fields.map("question", probe.question) ||
        !fields.map("ops", probe.ops) ||
        !fields.map("needs_newest", probe.needsNewest))
      throw std::invalid_argument("kit.json is damaged: " +
                                  toString(root.getError()));
    probe.folder = kit.getJobFolder(probe.name);
    probe.runs = kit.readRuns(probe.name);
  }
  return probes;
}

static void printDetails(raw_ostream &os, ArrayRef<std::string> details) {
  for (const std::string &line : details)
    os << "    " << line << "\n";
}

static void reportOps(Tool &tool, const std::map<std::string, OpReport> &ops,
                      Tally &encodings, Tally &numbers) {
  mlir::DialectRegistry registry;
  registerMPSDialect(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.getOrLoadDialect("mps");
  static constexpr const char *columns = "{0,-40} {1,-6} {2,-9} {3}\n";
  tool.out() << "\n" << formatv(columns, "op", "level", "encoding", "numbers");
  json::Array described;
  for (const auto &[name, op] : ops) {
    std::optional<Evidence> evidence =
        lookupModelOp(name, &context).value_or(ModelOp()).evidence;
    StringRef level = evidence ? getLevelName(*evidence) : "none";
    encodings.add(op.encoding);
    numbers.add(op.numbers);
    tool.out() << formatv(columns, name, level, getName(op.encoding),
                          getName(op.numbers));
    printDetails(tool.out(), op.details);
    described.push_back(json::Object{{"op", name},
                                     {"level", level},
                                     {"encoding", getName(op.encoding)},
                                     {"numbers", getName(op.numbers)},
                                     {"details", op.details}});
  }
  tool.getReport()["ops"] = std::move(described);
}

static Tally
reportQuestions(Tool &tool,
                const std::map<std::string, QuestionReport> &questions) {
  Tally answers;
  json::Array described;
  if (!questions.empty())
    tool.out() << formatv("\n{0,-40} answer\n", "question");
  for (const auto &[name, question] : questions) {
    Verdict answer = question.getAnswer();
    answers.add(answer);
    tool.out() << formatv("{0,-40} {1}\n", name, getName(answer));
    printDetails(tool.out(), question.details);
    described.push_back(json::Object{{"question", name},
                                     {"answer", getName(answer)},
                                     {"details", question.details}});
  }
  tool.getReport()["questions"] = std::move(described);
  return answers;
}

Status checkProbeKit(Tool &tool, const Kit &kit,
                     const ToleranceOptions &tolerances) {
  if (!tolerances.getNames().empty())
    throw std::invalid_argument("a tolerance for probes cannot name a value");
  std::vector<Probe> probes = readProbes(kit);
  auto isAnyOfOurs = [&](Run::State state, bool needsNewest) {
    return any_of(probes, [&](const Probe &probe) {
      return probe.runs.front().name == "ours" &&
             probe.runs.front().state == state &&
             (probe.needsNewest || !needsNewest);
    });
  };
  if (!isAnyOfOurs(Run::State::Captured, false) &&
      isAnyOfOurs(Run::State::Refused, false))
    tool.getConsole().warn("Apple's runtime took none of our packages, so its "
                           "refusals are held against no op");

  tool.getConsole().setActivity("comparing");
  std::map<std::string, OpReport> ops;
  std::map<std::string, QuestionReport> questions;
  std::vector<std::string> damaged;
  for (Probe &probe : probes) {
    Outcome outcome =
        judgeProbe(probe, isAnyOfOurs(Run::State::Captured, probe.needsNewest),
                   tolerances);
    if (outcome.isDamaged)
      damaged.push_back(probe.name);
    for (const std::string &name : probe.ops) {
      OpReport &op = ops[name];
      op.encoding = std::max(op.encoding, outcome.encoding[name]);
      op.numbers = std::max(op.numbers, outcome.numbers[name]);
    }
    if (probe.question.empty() && !probe.ops.empty()) {
      append_range(ops[probe.ops.front()].details, outcome.details);
      continue;
    }
    QuestionReport &question = questions[probe.question];
    question.answers.push_back(outcome.answer);
    append_range(question.details, outcome.details);
    if (!probe.ops.empty() &&
        (outcome.answer == Verdict::Differs ||
         outcome.encoding[probe.ops.front()] == Verdict::Differs))
      ops[probe.ops.front()].details.push_back(
          probe.name + ": see the question " + probe.question);
  }

  Tally encodings, numbers;
  reportOps(tool, ops, encodings, numbers);
  Tally answers = reportQuestions(tool, questions);
  tool.out() << "\nencodings: " << encodings.str()
             << "\nnumbers: " << numbers.str()
             << "\nquestions: " << answers.str() << "\n";
  if (!damaged.empty())
    tool.out() << "damaged: " << join(damaged, ", ") << "\n";
  tool.getReport()["damaged"] = damaged;
  auto isAny = [&](Verdict verdict) {
    return encodings.count(verdict) + numbers.count(verdict) +
               answers.count(verdict) >
           0;
  };
  return kit.conclude(isAny(Verdict::Agrees), isAny(Verdict::Differs),
                      !damaged.empty());
}

} // namespace mps::debug::capture
