#include "tools/mps-debug/AuditPage.h"

#include "tools/Common/Markup.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace mps::debug {

using llvm::format;

static constexpr StringLiteral head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --bad: #d6322e; --warn: #c77c00; --ink: #3a7bd5; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 1.5rem auto; padding: 0 1rem; }
h1 { font-size: 1.35rem; } h2 { font-size: 1.05rem; margin: 1.4rem 0 .2rem; }
h1, p, li, td.source { overflow-wrap: anywhere; }
p.verdict { border-left: 4px solid #2e9e57; background: #8881; padding: .5rem .8rem; }
p.verdict.bad { border-color: var(--bad); }
p.note { margin: 0; opacity: .75; } a { color: var(--ink); }
svg { width: 100%; } svg text { fill: currentColor; font-size: 11px; }
line { stroke: #8884; } line.limit { stroke: var(--bad); stroke-dasharray: 5 4; }
circle { fill: var(--ink); } circle.bad { fill: var(--bad); } circle.warn { fill: var(--warn); }
input { font: inherit; width: 22rem; max-width: 90%; margin: .4rem 0; padding: .3rem; }
table { border-collapse: collapse; width: 100%; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .5rem; text-align: right; border-bottom: 1px solid #8883; white-space: nowrap; }
th { position: sticky; top: 0; background: Canvas; } tr { scroll-margin-top: 5rem; }
th:nth-child(-n+2), td:nth-child(-n+2), th:last-child, td.source { text-align: left; }
td.source { white-space: normal; min-width: 10rem; }
tr.bad { background: #d6322e26; } tr.warn { background: #c77c0026; } tr:target { outline: 2px solid var(--ink); }
</style>
)";

static constexpr StringLiteral script = R"(<script>
const search = document.querySelector("input"), rows = [...document.querySelectorAll("tbody tr")];
search.oninput = () => {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = [...row.cells].map(cell => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every(word => text.includes(word));
  }
  document.querySelector("output").value = `${rows.filter(row => !row.hidden).length} of ${rows.length}`;
};
search.oninput();
// A link must find its row shown.
for (const link of document.querySelectorAll("a"))
  link.onclick = () => { search.value = ""; search.oninput(); };
</script>
</html>
)";

std::string describeVerdict(const AuditFindings &findings, const Graph &graph) {
  const Measurement *first = findings.firstNonFinite;
  if (!first)
    return "no op overflows or makes a NaN, in " +
           std::to_string(findings.all.size()) + " float values";
  std::string text = "first non-finite: " + graph.describe(first->value);
  llvm::raw_string_ostream os(text);
  if (first->fault == "overflow")
    os << format(" overflows: it needs %g, and its type ends at %g",
                 first->largestWide, first->limit);
  else if (first->fault == "nan")
    os << " gives NaN in " << first->nanCount << " elements";
  else
    os << " gives infinity in " << first->infinityCount
       << " elements, from finite operands";
  return text;
}

static StringRef getClass(const Measurement &entry) {
  if (!entry.fault.empty())
    return "bad";
  return entry.hasLittleHeadroom() ? "warn" : "fine";
}

namespace {

class Page {
public:
  Page(raw_ostream &os, const AuditFindings &findings, const Graph &graph)
      : os(os), findings(findings), graph(graph) {}

  void writeChart(StringRef label, double Measurement::*field, double limit);
  void writeList(StringRef title, ArrayRef<const Measurement *> entries,
                 function_ref<void(const Measurement &)> writeFigure);
  void writeTable();

private:
  raw_ostream &os;
  const AuditFindings &findings;
  const Graph &graph;
};

} // namespace

/// A point for each value above 0, on a scale of powers of ten. A `limit` above
/// 0 is drawn as a line.
void Page::writeChart(StringRef label, double Measurement::*field,
                      double limit) {
  constexpr double left = 50, right = 990, top = 12, bottom = 190;
  double least = INFINITY, most = limit;
  for (const Measurement &entry : findings.all)
    if (entry.*field > 0) {
      least = std::min(least, entry.*field);
      most = std::max(most, entry.*field);
    }
  if (std::isinf(least)) {
    os << "<p>It is 0 throughout.</p>\n";
    return;
  }
  int low = std::floor(std::log10(least)),
      high = std::floor(std::log10(most)) + 1;
  int last = std::max<int>(graph.getNodes().size() - 1, 1);
  auto getX = [&](double index) {
    return left + 6 + ((right - left - 12) * index / last);
  };
  auto getY = [&](double power) {
    return bottom - ((bottom - top) * (power - low) / (high - low));
  };
  auto writeLine = [&](const char *kind, double y) {
    os << format(R"(<line class="%s" x1="%g" x2="%g" y1="%.1f" y2="%.1f"/>)",
                 kind, left, right, y, y);
  };
  auto writeText = [&](const char *anchor, double x, double y,
                       const Twine &text) {
    os << format(R"(<text text-anchor="%s" x="%.1f" y="%.1f">)", anchor, x, y)
       << text << "</text>\n";
  };

  os << R"(<svg viewBox="0 0 1000 222" role="img" aria-label=")" << label
     << "\">\n";
  for (int power = low; power <= high; power += ((high - low) / 9) + 1) {
    writeLine("grid", getY(power));
    writeText("end", left - 6, getY(power) + 4, "1e" + Twine(power));
  }
  int spacing = 1;
  while (last / spacing > 30)
    spacing *= 10;
  for (int index = 0; index <= last;
       index += last / spacing > 10 ? 2 * spacing : spacing)
    writeText("middle", getX(index), bottom + 15, Twine(index));
  writeText("middle", (left + right) / 2, bottom + 29, "op number");
  if (limit > 0)
    writeLine("limit", getY(std::log10(limit)));
  for (const Measurement &entry : findings.all)
    if (entry.*field > 0)
      os << "<a href=\"#" << graph.getName(entry.value) << "\"><circle class=\""
         << getClass(entry)
         << format(R"(" cx="%.1f" cy="%.1f" r="%g"><title>%.3g: )",
                   getX(graph.getIndex(entry.value)),
                   getY(std::log10(entry.*field)),
                   getClass(entry) == "fine" ? 2.5 : 4.5, entry.*field)
         << escapeMarkup(graph.describe(entry.value))
         << "</title></circle></a>\n";
  os << "</svg>\n";
}

void Page::writeList(StringRef title, ArrayRef<const Measurement *> entries,
                     function_ref<void(const Measurement &)> writeFigure) {
  constexpr size_t maxListed = 5;
  if (entries.empty())
    return;
  os << "<p>" << title << ": ";
  llvm::ListSeparator separator;
  for (const Measurement *entry : entries.take_front(maxListed)) {
    const std::string &name = graph.getName(entry->value);
    os << separator << "<a href=\"#" << name << "\">" << name << "</a> (";
    writeFigure(*entry);
    os << ")";
  }
  os << "</p>\n";
}

void Page::writeTable() {
  os << R"(<input type="search" aria-label="Search the ops" placeholder="Search by name, type, finding or source"> <output></output>)"
     << "\n<table><thead><tr>";
  for (StringRef title : {"Value", "Type", "Largest", "Headroom", "Error",
                          "Added", "Not finite", "Finding", "Source"})
    os << "<th>" << title << "</th>";
  os << "</tr></thead>\n<tbody>\n";
  for (const Measurement &entry : findings.all) {
    const std::string &name = graph.getName(entry.value);
    os << "<tr id=\"" << name << "\" class=\"" << getClass(entry) << "\"><td>"
       << name << "</td><td>" << escapeMarkup(entry.type)
       << format("</td><td>%.5g</td><td>", entry.largest);
    if (entry.largest > 0)
      os << format("%.3g×", entry.getHeadroom());
    os << format("</td><td>%.1e</td><td>%.1e</td><td>", entry.error,
                 entry.addedError)
       << entry.nanCount + entry.infinityCount << "</td><td>"
       << (getClass(entry) == "warn" ? "little headroom" : entry.fault)
       << "</td><td class=\"source\">"
       << escapeMarkup(getSource(entry.value.getDefiningOp(), /*isBrief=*/true))
       << "</td></tr>\n";
  }
  os << "</tbody></table>\n";
}

/// The lowest limit among the types, unless all values are far from it.
static double findLimitInView(ArrayRef<Measurement> measurements) {
  double limit = INFINITY, most = 0;
  for (const Measurement &entry : measurements) {
    limit = std::min(limit, entry.limit);
    most = std::max(most, entry.largestWide);
  }
  return limit < most * 1e9 ? limit : 0;
}

void writeAuditPage(raw_ostream &os, StringRef modelName,
                    const AuditFindings &findings, const Graph &graph) {
  Page page(os, findings, graph);
  std::string title =
      "Precision audit of " +
      escapeMarkup(llvm::sys::path::filename(modelName.rtrim('/')));
  os << head << "<title>" << title << "</title>\n<h1>" << title
     << "</h1>\n<p class=\"verdict" << (findings.firstNonFinite ? " bad" : "")
     << "\">" << escapeMarkup(describeVerdict(findings, graph)) << "</p>\n";

  double limit = findLimitInView(findings.all);
  os << "<h2>Range</h2>\n<p class=\"note\">The largest magnitude of each value "
        "in wide precision.";
  if (limit > 0)
    os << format(" The narrowest type ends at the dashed line, %g.", limit);
  os << " Red points are where infinities or NaNs begin, and orange ones are "
        "within 8 times of overflow.</p>\n";
  page.writeChart("Range along the graph", &Measurement::largestWide, limit);
  page.writeList("Least headroom", findings.littleHeadroom,
                 [&](const Measurement &entry) {
                   os << format("%.3g×", entry.getHeadroom());
                 });

  os << "<h2>Error</h2>\n<p class=\"note\">The distance of declared from wide "
        "precision, relative to the value's norm.</p>\n";
  page.writeChart("Error along the graph", &Measurement::error, 0);
  page.writeList("Most error added", findings.mostError,
                 [&](const Measurement &entry) {
                   os << format("%.1e", entry.addedError);
                 });

  os << "<h2>Ops</h2>\n";
  page.writeTable();
  os << script;
}

} // namespace mps::debug
