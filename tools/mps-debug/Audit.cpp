#include "dialect/Support/OutputFile.h"
#include "tools/Common/Running/EngineChoice.h"
#include "tools/mps-debug/AuditPage.h"
#include "tools/mps-debug/Commands.h"
#include "llvm/Support/Format.h"

using namespace mlir;

namespace mps::debug {

static constexpr size_t maxListed = 10;

namespace {

class Audit final : public Command {
public:
  explicit Audit(Tool &tool) : tool(tool), subject(tool) {
    tool.getOptions().addString(
        "--html", "FILE", "write a page with charts and a table of the ops",
        pagePath);
    subject.addRunOptions();
    addEngineOption(tool.getOptions(), usesReference);
    tool.getReport()["first_non_finite"] = nullptr;
  }

  llvm::Expected<Status> run(ArrayRef<std::string> positional) override;

private:
  llvm::json::Value toJSON(const Measurement &measurement) const;
  void report(const AuditFindings &findings);

  Tool &tool;
  Subject subject;
  std::string pagePath;
  bool usesReference = false;
};

} // namespace

static AuditFindings summarize(ArrayRef<Measurement> measurements) {
  AuditFindings findings{measurements};
  for (const Measurement &measurement : measurements) {
    if (!measurement.fault.empty() && !findings.firstNonFinite)
      findings.firstNonFinite = &measurement;
    if (measurement.hasLittleHeadroom())
      findings.littleHeadroom.push_back(&measurement);
    if (measurement.addedError > 0)
      findings.mostError.push_back(&measurement);
  }
  // Ties keep the order of the graph, which is that of the addresses.
  std::ranges::sort(findings.littleHeadroom, {}, [](const Measurement *value) {
    return std::pair(value->getHeadroom(), value);
  });
  std::ranges::sort(findings.mostError, {}, [](const Measurement *value) {
    return std::pair(-value->addedError, value);
  });
  findings.mostError.resize(std::min(findings.mostError.size(), maxListed));
  return findings;
}

llvm::json::Value Audit::toJSON(const Measurement &measurement) const {
  llvm::json::Object entry = subject.getGraph().toJSON(measurement.value);
  entry["type"] = measurement.type;
  entry["max_abs"] = measurement.largest;
  entry["max_abs_wide"] = measurement.largestWide;
  entry["headroom"] = measurement.largest > 0
                          ? llvm::json::Value(measurement.getHeadroom())
                          : nullptr;
  entry["nans"] = measurement.nanCount;
  entry["infinities"] = measurement.infinityCount;
  entry["error"] = measurement.error;
  entry["added_error"] = measurement.addedError;
  if (!measurement.fault.empty())
    entry["kind"] = measurement.fault;
  return entry;
}

void Audit::report(const AuditFindings &findings) {
  llvm::json::Object &fields = tool.getReport();
  auto list = [&](auto &&measurements) {
    return llvm::json::Array(
        llvm::map_range(measurements, [&](const Measurement *entry) {
          return toJSON(*entry);
        }));
  };
  fields["values"] = list(llvm::make_pointer_range(findings.all));
  fields["little_headroom"] = list(findings.littleHeadroom);
  fields["most_error"] = list(findings.mostError);
  if (findings.firstNonFinite)
    fields["first_non_finite"] = toJSON(*findings.firstNonFinite);

  const Graph &graph = subject.getGraph();
  raw_ostream &os = tool.out();
  os << describeVerdict(findings, graph) << "\n";
  os << (findings.littleHeadroom.empty()
             ? "no op comes within 8 times of overflow\n"
             : "little headroom:\n");
  for (const Measurement *entry :
       ArrayRef(findings.littleHeadroom).take_front(maxListed))
    os << llvm::format("  %4.2fx  reaches %-10g ", entry->getHeadroom(),
                       entry->largest)
       << graph.describe(entry->value) << "\n";
  if (findings.littleHeadroom.size() > maxListed)
    os << "  and " << findings.littleHeadroom.size() - maxListed << " more\n";
  os << (findings.mostError.empty()
             ? "declared and wide precision agree wherever both are finite\n"
             : "most relative error added:\n");
  for (const Measurement *entry : findings.mostError)
    os << llvm::format("  %.1e  to %.1e  ", entry->addedError, entry->error)
       << graph.describe(entry->value) << "\n";
}

llvm::Expected<Status> Audit::run(ArrayRef<std::string> positional) {
  if (llvm::Error error = subject.load(positional))
    return error;
  if (!pagePath.empty()) {
    if (llvm::Error error = subject.checkWritable(pagePath))
      return error;
    if (llvm::Error error = checkReplaceable(pagePath))
      return error;
  }
  llvm::Expected<std::vector<Measurement>> measurements =
      measure(subject, usesReference);
  if (!measurements)
    return measurements.takeError();
  AuditFindings findings = summarize(*measurements);
  report(findings);
  if (!pagePath.empty())
    if (llvm::Error error = writeAtomically(pagePath, [&](raw_ostream &os) {
          writeAuditPage(os, positional.front(), findings, subject.getGraph());
          return llvm::Error::success();
        }))
      return error;
  return findings.firstNonFinite ? Status::Mismatch : Status::Ok;
}

std::unique_ptr<Command> createAudit(Tool &tool) {
  return std::make_unique<Audit>(tool);
}

} // namespace mps::debug
