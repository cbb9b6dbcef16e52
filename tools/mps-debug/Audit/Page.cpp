// An audit as a page.

#include "tools/mps-debug/Page.h"
#include "tools/mps-debug/Audit/Reports.h"

using namespace mlir;

namespace mps::debug {

static Tone getTone(Severity severity) {
  return std::array{Tone::Bad, Tone::Warn,
                    Tone::Fine}[static_cast<size_t>(severity)];
}

static std::vector<Row> makeRows(const Findings &findings) {
  std::vector<Row> rows;
  for (const auto &[name, value] : findings.values) {
    Row row{value.place, value.hasLittleHeadroom() || std::isinf(value.error)
                             ? Tone::Warn
                             : Tone::Fine};
    SmallVector<StringRef> kinds(value.hasLittleHeadroom(), "little headroom");
    for (auto entry = findings.found.lower_bound({name, ""});
         entry != findings.found.end() && entry->first.first == name; ++entry) {
      row.tone = std::max(row.tone, getTone(entry->second.severity));
      kinds.push_back(entry->second.kind);
    }
    row.cells = {value.type,
                 formatFigure(value.largest),
                 value.largest > 0 ? formatFigure(value.getHeadroom()) + "×"
                                   : "",
                 formatFigure(value.error),
                 formatFigure(value.addedError),
                 llvm::join(kinds, ", ")};
    rows.push_back(std::move(row));
  }
  return rows;
}

void writeAuditPage(raw_ostream &os, StringRef modelPath,
                    const Findings &findings) {
  Page page(os, "Precision audit of " + getModelName(modelPath),
            makeRows(findings));
  std::string selector = findings.passed() ? "" : findings.getSelector();
  page.writeVerdict(findings.passed() ? Tone::Fine : Tone::Bad,
                    findings.getVerdict(), findings.getAdvice(),
                    selector.empty() ? "" : getPrecisionArgument(selector));
  if (!findings.found.empty())
    page.writeHeading("Findings");
  for (ArrayRef<const Finding *> group : groupAlike(findings)) {
    const Finding &first = *group.front();
    page.writeEntry(
        getTone(first.severity),
        (getName(first.severity) + ": " + first.kind).str(),
        llvm::map_to_vector(
            group, [](const Finding *finding) { return &finding->place; }),
        first.cause +
            (first.caseName.empty() ? "" : ", in the case " + first.caseName));
  }

  Chart range{"Range",
              "The largest magnitude that each value needs. Masks are left "
              "out. Red points are faults, and orange ones follow a fault, "
              "have a warning, or are within "
              "8 times of overflow.",
              findings.values.empty() ? "The model computes no floats."
                                      : "Every value is 0 for these inputs."};
  Chart error{"Error",
              "The distance of declared from wide precision, relative to the "
              "value's norm. After a fault it starts again from 0.",
              "The model has no f16 or bf16 values, so wide precision is its "
              "own, and no error can be measured."};
  for (const Measurement &value : llvm::make_second_range(findings.values)) {
    range.figures.push_back(value.largest);
    range.limits[value.limit] =
        value.elementType + " ends at " + formatFigure(value.limit);
    error.figures.push_back(value.error);
    if (value.elementType.ends_with("f16"))
      error.whyBlank = "No rounding changes any value for these inputs.";
  }
  if (findings.maxError > 0)
    error.limits[findings.maxError] =
        "a result fails at " + formatFigure(findings.maxError);
  page.writeChart(range);
  page.writeChart(error);
  page.writeTable({"Type", "Largest", "Headroom", "Error", "Added", "Finding"});
}

} // namespace mps::debug
