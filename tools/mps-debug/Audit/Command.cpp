// The command `audit`.

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/OutputFile.h"
#include "tools/Common/Running/Cases.h"
#include "tools/Common/Running/EngineChoice.h"
#include "tools/mps-debug/Audit/Judge.h"
#include "tools/mps-debug/Audit/Reports.h"
#include "tools/mps-debug/Commands.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace mps::debug {

/// docs/debugging.md has the models that this was chosen on.
static constexpr double defaultMaxError = 0.02;

namespace {

class Audit final : public Command {
public:
  explicit Audit(Tool &tool);

  llvm::Expected<Status> run(ArrayRef<std::string> positional) override {
    if (llvm::Error error = catchIntoError([&] { prepare(positional); }))
      return error;
    return junit.write(junitPath, audit(positional), tool);
  }

private:
  void prepare(ArrayRef<std::string> positional);
  void findIgnored();
  llvm::Expected<Status> audit(ArrayRef<std::string> positional);
  void judgeCases();
  void dropIgnored();

  Tool &tool;
  Subject subject;
  std::string casesFolder, pagePath, junitPath;
  std::vector<std::string> ignoredPatterns;
  bool usesReference = false;

  std::vector<Case> cases;
  llvm::StringSet<> ignoredResults, ignoredValues;
  Findings findings{.maxError = defaultMaxError};
  JUnitReport junit;
};

} // namespace

Audit::Audit(Tool &tool) : tool(tool), subject(tool) {
  OptionParser &parser = tool.getOptions();
  parser.addString("--cases", "FOLDER", "audit each FOLDER/*/inputs.npz",
                   casesFolder);
  parser.addValue(
      "--max-error", "X",
      "the relative error at which a result fails (default 0.02)",
      [this](StringRef text) -> llvm::Error {
        if (text.empty() || !llvm::to_float(text, findings.maxError) ||
            !std::isfinite(findings.maxError) || findings.maxError < 0)
          return makeInputError(
              "expected a finite number that is not negative");
        return llvm::Error::success();
      });
  parser.addList("--ignore", "NAMES",
                 "results not to judge, and ops not to report",
                 [this](StringRef list) {
                   for (StringRef pattern : llvm::split(list, ','))
                     ignoredPatterns.push_back(pattern.str());
                   return llvm::Error::success();
                 });
  parser.addString("--html", "FILE",
                   "write a page with charts and a table of the ops", pagePath);
  parser.addString("--junit", "FILE", "write the verdict as JUnit XML",
                   junitPath);
  subject.addRunOptions();
  addEngineOption(parser, usesReference);
  tool.getReport()["first_non_finite"] = nullptr;
}

void Audit::prepare(ArrayRef<std::string> positional) {
  cases = {{subject.getInputs()}};
  if (!casesFolder.empty())
    cases = takeOrThrow(
        listCases(casesFolder, subject.getInputs(), /*needsExpected=*/false));
  llvm::for_each(positional, protectInput);
  for (const Case &given : cases)
    llvm::for_each(given.inputs.getPaths(), protectInput);
  throwIfFailed(checkAllReplaceable({pagePath, junitPath}));
}

void Audit::findIgnored() {
  SmallVector<Port, 0> ports =
      getOutputPorts(getSignature(subject.getGraph().getFunction()));
  for (const std::string &pattern : ignoredPatterns) {
    std::string name = resolveAlias(ports, pattern);
    if (std::ranges::count(ports, name, &Port::name) > 0)
      ignoredResults.insert(name);
    else
      ignoredValues.insert_range(
          takeOrThrow(subject.getGraph().selectAtAnyDepth(pattern)));
  }
  if (!ports.empty() && ignoredResults.size() == ports.size())
    tool.getConsole().warn("every result is ignored, so the audit cannot fail");
}

void Audit::judgeCases() {
  std::optional<Judge> judge;
  for (const Case &given : cases) {
    findings.caseName = llvm::sys::path::filename(given.folder);
    if (judge && subject.isConvertedPerShape())
      judge.reset();
    if (&given != &cases.front())
      throwIfFailed(subject.setInputs(given.inputs));
    if (!judge) {
      findIgnored();
      judge.emplace(subject, usesReference, findings);
    }
    tool.getConsole().setActivity("auditing " + findings.caseName);
    judge->judgeCase();
  }
}

void Audit::dropIgnored() {
  for (Outcome &outcome : findings.outcomes)
    outcome.isIgnored = ignoredResults.contains(outcome.name);
  std::erase_if(findings.found, [&](const auto &entry) {
    return ignoredValues.contains(entry.first.first);
  });
  findings.values.remove_if(
      [&](const auto &entry) { return ignoredValues.contains(entry.first); });
}

llvm::Expected<Status> Audit::audit(ArrayRef<std::string> positional) {
  llvm::cantFail(subject.setInputs(cases.front().inputs));
  if (llvm::Error error = subject.load(positional))
    return error;
  // Only now are all the parts of a package known.
  if (llvm::Error error = checkAllReplaceable({pagePath, junitPath}))
    return error;
  if (llvm::Error error = catchIntoError([&] { judgeCases(); }))
    return findings.caseName.empty()
               ? std::move(error)
               : prefixError("case " + findings.caseName, std::move(error));
  dropIgnored();
  print(findings, tool.out());
  addToJSON(findings, tool.getReport());
  addToJUnit(findings, junit);
  if (!pagePath.empty())
    if (llvm::Error error = writeAtomically(pagePath, [&](raw_ostream &os) {
          writeAuditPage(os, positional.front(), findings);
          return llvm::Error::success();
        }))
      return error;
  return findings.passed() ? Status::Ok : Status::Mismatch;
}

std::unique_ptr<Command> createAudit(Tool &tool) {
  return std::make_unique<Audit>(tool);
}

} // namespace mps::debug
