#include "tools/mps-debug/Audit/Reports.h"

#include "dialect/Support/Spelling.h"
#include "tools/mps-debug/Graph.h"
#include "llvm/Support/Format.h"

using namespace mlir;

namespace mps::debug {

static constexpr size_t maxListed = 5;

std::vector<SmallVector<const Finding *>> groupAlike(const Findings &findings) {
  std::vector<SmallVector<const Finding *>> groups;
  std::map<std::pair<StringRef, StringRef>, size_t> places;
  for (const Finding *finding : findings.getSorted()) {
    size_t place =
        places.try_emplace({finding->kind, finding->cause}, groups.size())
            .first->second;
    (place == groups.size() ? groups.emplace_back() : groups[place])
        .push_back(finding);
  }
  return groups;
}

std::string getPrecisionArgument(StringRef selector) {
  return ("compute_precision=ct.transform.FP16ComputePrecision(op_selector=" +
          selector + ")")
      .str();
}

static void printFindings(const Findings &findings, raw_ostream &os) {
  for (ArrayRef<const Finding *> group : groupAlike(findings)) {
    const Finding &first = *group.front();
    os << getName(first.severity) << ": " << first.kind << " at ";
    llvm::ListSeparator separator;
    size_t shown = first.severity == Severity::Fault ? group.size() : 3;
    for (const Finding *finding : group.take_front(shown))
      os << separator << finding->place.getLabel();
    if (group.size() > shown)
      os << " and " << group.size() - shown << " more";
    if (group.size() == 1)
      os << first.place.getSurroundings();
    if (!first.caseName.empty())
      os << ", in the case " << makePrintable(first.caseName);
    os << "\n  " << makePrintable(first.cause) << "\n";
  }
}

void print(const Findings &findings, raw_ostream &os) {
  os << findings.getVerdict() << "\n";
  printFindings(findings, os);
  if (!findings.getFirstNonFinite())
    os << "no op overflows or makes a NaN, in " << findings.values.size()
       << " float values\n";

  std::vector<const Measurement *> tight = findings.getLittleHeadroom(),
                                   noisy = findings.getMostError();
  if (!tight.empty())
    os << "little headroom:\n";
  for (const Measurement *entry : ArrayRef(tight).take_front(maxListed))
    os << llvm::format("  %4.2fx  reaches %-8s ", entry->getHeadroom(),
                       formatFigure(entry->largest).c_str())
       << entry->place.getLabel() << "\n";
  if (tight.size() > maxListed)
    os << "  and " << tight.size() - maxListed << " more\n";
  // The faults have been listed.
  llvm::erase_if(noisy, [](const Measurement *entry) {
    return std::isinf(entry->addedError);
  });
  if (!noisy.empty())
    os << "most relative error added:\n";
  for (const Measurement *entry : ArrayRef(noisy).take_front(maxListed))
    os << llvm::format("  %.1e  to %.1e  ", entry->addedError, entry->error)
       << entry->place.getLabel() << "\n";

  if (std::string advice = findings.getAdvice(); !advice.empty())
    os << advice << "\n";
  if (std::string selector = findings.getSelector();
      !selector.empty() && !findings.passed())
    os << "  " << getPrecisionArgument(selector) << "\n";
}

static llvm::json::Value toJSON(const Measurement *measurement) {
  llvm::json::Object entry = toJSON(measurement->place);
  entry["type"] = measurement->type;
  entry["max_abs"] = figureToJSON(measurement->largest);
  entry["max_abs_wide"] = measurement->largestWide;
  entry["headroom"] = measurement->largest > 0
                          ? llvm::json::Value(measurement->getHeadroom())
                          : nullptr;
  entry["nans"] = measurement->nanCount;
  entry["infinities"] = measurement->infinityCount;
  entry["error"] = figureToJSON(measurement->error);
  entry["added_error"] = figureToJSON(measurement->addedError);
  if (!measurement->fault.empty())
    entry["kind"] = measurement->fault;
  return entry;
}

static llvm::json::Value toJSON(const Finding *finding) {
  llvm::json::Object entry = toJSON(finding->place);
  entry["kind"] = finding->kind;
  entry["severity"] = getName(finding->severity);
  entry["cause"] = toValidUTF8(finding->cause);
  entry["case"] = toValidUTF8(finding->caseName);
  llvm::json::Array guilty;
  for (const std::string &name : finding->guilty)
    if (!name.empty())
      guilty.push_back(toValidUTF8(name));
  entry["guilty"] = std::move(guilty);
  return entry;
}

static llvm::json::Value toJSON(const Outcome *outcome) {
  return llvm::json::Object{{"name", toValidUTF8(outcome->name)},
                            {"case", toValidUTF8(outcome->caseName)},
                            {"passed", !outcome->failed()},
                            {"ignored", outcome->isIgnored},
                            {"non_finite", outcome->nonFiniteCount},
                            {"error", figureToJSON(outcome->error)},
                            {"problem", outcome->problem}};
}

void addToJSON(const Findings &findings, llvm::json::Object &fields) {
  auto list = [](auto &&entries) {
    llvm::json::Array array;
    for (const auto *entry : entries)
      array.push_back(toJSON(entry));
    return array;
  };
  fields["passed"] = findings.passed();
  fields["verdict"] = toValidUTF8(findings.getVerdict());
  fields["max_error"] = findings.maxError;
  fields["results"] = list(llvm::make_pointer_range(findings.outcomes));
  fields["findings"] = list(findings.getSorted());
  fields["values"] = list(llvm::map_range(
      findings.values, [](const auto &entry) { return &entry.second; }));
  fields["little_headroom"] = list(findings.getLittleHeadroom());
  fields["most_error"] =
      list(ArrayRef(findings.getMostError()).take_front(2 * maxListed));
  if (const Measurement *first = findings.getFirstNonFinite())
    fields["first_non_finite"] = toJSON(first);
  fields["kept_ops"] = llvm::json::Array(findings.getKeptOps());
  std::string selector = findings.getSelector(), text;
  fields["op_selector"] =
      selector.empty() ? nullptr : llvm::json::Value(selector);
  llvm::raw_string_ostream os(text);
  print(findings, os);
  fields["text"] = toValidUTF8(text);
}

void addToJUnit(const Findings &findings, JUnitReport &junit) {
  std::string reasons;
  llvm::raw_string_ostream os(reasons);
  print(findings, os);
  llvm::MapVector<StringRef, std::vector<JUnitTest>> suites;
  for (const Outcome &outcome : findings.outcomes) {
    JUnitTest test{outcome.name, JUnitTest::Outcome::Passed,
                   "error " + formatFigure(outcome.error)};
    if (outcome.isIgnored)
      test = {outcome.name, JUnitTest::Outcome::Skipped, "it is ignored"};
    else if (outcome.failed())
      test = {outcome.name, JUnitTest::Outcome::Failed,
              "it " + outcome.problem + "\n" + reasons};
    suites[outcome.caseName].push_back(std::move(test));
  }
  for (const auto &[name, tests] : suites)
    junit.addSuite(name.empty() ? "audit" : name, tests);
}

} // namespace mps::debug
