#include "tools/Common/Running/ProfileReport.h"

#include "dialect/Support/OutputFile.h"
#include "dialect/Support/Spelling.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace mps {

static constexpr size_t maxPrintedRows = 30;

namespace {

/// The steps that have something in common. The figures are for one run.
struct Row {
  double getRate(double count) const { return ms > 0 ? count / ms / 1e6 : 0; }

  const StepLabel *label = nullptr;
  SetVector<StringRef> ops, locations;
  double calls = 0, ms = 0, bestMs = 0, flops = 0, bytes = 0;
};

} // namespace

static double toMs(Profile::Clock::duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

static std::string getKind(const StepLabel &label) { return label.kind; }
static std::string getWork(const StepLabel &label) {
  return label.kind + " [" + label.code + "] " + label.operands;
}

/// The slowest come first.
static std::vector<Row> group(const Profile &profile, size_t runCount,
                              std::string (*getKey)(const StepLabel &)) {
  std::map<std::string, Row> byKey;
  for (const Profile::Step &step : profile.getSteps()) {
    if (step.callCount == 0)
      continue;
    Row &row = byKey[getKey(step.label)];
    double calls = static_cast<double>(step.callCount) / runCount;
    row.label = &step.label;
    row.ops.insert_range(step.label.ops);
    if (!step.label.location.empty())
      row.locations.insert(step.label.location);
    row.calls += calls;
    row.ms += toMs(step.total) / runCount;
    row.bestMs += toMs(step.shortest) * calls;
    row.flops += step.label.flopCount * calls;
    row.bytes += step.label.byteCount * calls;
  }
  std::vector<Row> rows;
  append_range(rows, make_second_range(byKey));
  sort(rows, [](const Row &a, const Row &b) { return a.ms > b.ms; });
  return rows;
}

static double getTotalMs(ArrayRef<Row> rows) {
  return sum_of(map_range(rows, std::mem_fn(&Row::ms)));
}

static void printFigures(const Row &row, double totalMs, raw_ostream &os) {
  os << format("%9.3f %9.3f %5.1f%% %6g %8.1f %7.1f  ", row.ms, row.bestMs,
               totalMs > 0 ? 100 * row.ms / totalMs : 0.0, row.calls,
               row.getRate(row.flops), row.getRate(row.bytes));
}

void print(const Profile &profile, size_t runCount, raw_ostream &os) {
  constexpr StringLiteral heading =
      "       ms   best ms  share  calls  GFLOP/s    GB/s  ";
  std::vector<Row> rows = group(profile, runCount, getWork);
  double totalMs = getTotalMs(rows);
  os << format("\nprofile: %.3f ms a run\n", totalMs) << heading << "kind\n";
  for (const Row &row : group(profile, runCount, getKind)) {
    printFigures(row, totalMs, os);
    os << row.label->kind << "\n";
  }

  os << "\n" << heading << "step\n";
  for (const Row &row : ArrayRef(rows).take_front(maxPrintedRows)) {
    printFigures(row, totalMs, os);
    os << getWork(*row.label) << "\n";
    if (row.ops.empty())
      continue;
    os.indent(heading.size() + 2) << join(row.ops, ", ");
    if (!row.locations.empty())
      os << " at " << row.locations.front();
    if (row.locations.size() > 1)
      os << " and " << row.locations.size() - 1 << " more";
    os << "\n";
  }
  if (rows.size() > maxPrintedRows)
    os << format("%9.3f in %zu more rows, which --json lists\n",
                 getTotalMs(ArrayRef(rows).drop_front(maxPrintedRows)),
                 rows.size() - maxPrintedRows);
}

static json::Object getFigures(const Row &row) {
  return json::Object{{"kind", row.label->kind},
                      {"calls", row.calls},
                      {"ms", row.ms},
                      {"best_ms", row.bestMs},
                      {"flops", row.flops},
                      {"bytes", row.bytes},
                      {"gflops_per_s", row.getRate(row.flops)},
                      {"gb_per_s", row.getRate(row.bytes)}};
}

json::Value toJSON(const Profile &profile, size_t runCount) {
  json::Array kinds, steps;
  for (const Row &row : group(profile, runCount, getKind))
    kinds.push_back(getFigures(row));
  std::vector<Row> rows = group(profile, runCount, getWork);
  for (const Row &row : rows) {
    json::Object step = getFigures(row);
    step["code"] = row.label->code;
    step["operands"] = row.label->operands;
    step["ops"] = json::Array(map_range(row.ops, toValidUTF8));
    step["locations"] = json::Array(map_range(row.locations, toValidUTF8));
    steps.push_back(std::move(step));
  }
  return json::Object{{"total_ms", getTotalMs(rows)},
                      {"kinds", std::move(kinds)},
                      {"steps", std::move(steps)}};
}

Error writeTrace(const Profile &profile, StringRef path) {
  return writeAtomically(path, [&](raw_ostream &os) {
    const std::vector<Profile::Event> &events = profile.getEvents();
    os << R"({"traceEvents": [)";
    ListSeparator separator(",\n");
    for (const Profile::Event &event : events) {
      const StepLabel &label = profile.getSteps()[event.step].label;
      os << separator
         << json::Object{
                {"name",
                 label.ops.empty() ? label.kind : join(label.ops, ", ")},
                {"cat", label.kind},
                {"ph", "X"},
                {"pid", 0},
                {"tid", 0},
                {"ts", 1000 * toMs(event.start - events.front().start)},
                {"dur", 1000 * toMs(event.end - event.start)},
                {"args",
                 json::Object{{"code", label.code},
                              {"operands", label.operands},
                              {"location", toValidUTF8(label.location)}}}};
    }
    os << "]}\n";
    return Error::success();
  });
}

} // namespace mps
