#include "tools/mps-debug/Page.h"

#include "tools/Common/Markup.h"
#include "llvm/ADT/MapVector.h"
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
:root { color-scheme: light dark; --bad: #d6322e; --warn: #c77c00; --fine: #2e9e57; --ink: #3a7bd5; }
.bad { --tone: var(--bad); } .warn { --tone: var(--warn); } .fine { --tone: var(--ink); }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.35rem; } h2 { font-size: 1.05rem; margin: 1.4rem 0 .2rem; } a { color: var(--ink); }
.verdict, .entry { border-left: 4px solid var(--tone); padding: .1rem .8rem; margin: .4rem 0; }
.verdict { background: #8881; } .verdict.fine { --tone: var(--fine); } .verdict p { margin: .5rem 0; }
pre { white-space: pre-wrap; user-select: all; background: #8882; padding: .5rem; font-size: 13px; }
.note { margin: 0; opacity: .75; }
svg { width: 100%; } svg text { fill: currentColor; font-size: 11px; } svg text.limit { fill: var(--bad); }
line { stroke: #8884; } line.limit { stroke: var(--bad); stroke-dasharray: 5 4; } circle { fill: var(--tone); }
input { font: inherit; width: 22rem; max-width: 90%; margin: .4rem 0; padding: .3rem; }
details { overflow-x: auto; } summary { cursor: pointer; padding: .2rem 0; } summary.bad b, summary.warn b { color: var(--tone); }
table { border-collapse: collapse; table-layout: fixed; width: 100%; min-width: 56rem; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .5rem; text-align: right; border-bottom: 1px solid #8883; }
th:nth-child(-n+2), td:nth-child(-n+2) { text-align: left; width: 20%; } th:nth-child(2) { width: 27%; } th:nth-child(3) { width: 12%; }
td small { display: block; opacity: .7; }
tr { scroll-margin-top: 5rem; } tr:target { outline: 2px solid var(--ink); outline-offset: -2px; }
tr.bad { background: #d6322e26; } tr.warn { background: #c77c0026; }
</style>
)";

static constexpr StringLiteral script = R"js(<script>
const search = document.querySelector("input"), rows = [...document.querySelectorAll("tbody tr")];
search.oninput = () => {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = [...row.cells].map(cell => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every(word => text.includes(word));
  }
  for (const group of document.querySelectorAll("details")) {
    group.hidden = !group.querySelector("tbody tr:not([hidden])");
    group.open ||= search.value !== "";
  }
  document.querySelector("output").value = `${rows.filter(row => !row.hidden).length} of ${rows.length}`;
};
search.oninput();
// A link must find its row shown.
for (const link of document.querySelectorAll("a"))
  link.onclick = () => {
    search.value = "";
    search.oninput();
    document.querySelector(link.getAttribute("href")).closest("details").open = true;
  };
</script>
</html>
)js";

static const char *getClass(Tone tone) {
  return std::array{"fine", "warn", "bad"}[static_cast<size_t>(tone)];
}

StringRef getModelName(StringRef path) {
  return llvm::sys::path::filename(path.rtrim('/'));
}

Page::Page(raw_ostream &os, const Twine &title, std::vector<Row> rows)
    : os(os), rows(std::move(rows)) {
  for (auto [index, row] : llvm::enumerate(this->rows))
    rowsByValue[row.place.value] = index;
  std::string text = escapeMarkup(title.str());
  os << head << "<title>" << text << "</title>\n<h1>" << text << "</h1>\n";
}

void Page::writeVerdict(Tone tone, StringRef verdict, StringRef advice,
                        StringRef code) {
  os << "<div class=\"verdict " << getClass(tone) << "\"><p><b>"
     << escapeMarkup(verdict) << "</b></p>";
  if (!advice.empty())
    os << "<p>" << escapeMarkup(advice) << "</p>";
  if (!code.empty())
    os << "<pre>" << escapeMarkup(code) << "</pre>";
  os << "</div>\n";
}

void Page::writeHeading(StringRef title) {
  os << "<h2>" << escapeMarkup(title) << "</h2>\n";
}

void Page::writeEntry(Tone tone, StringRef lead, ArrayRef<const Place *> places,
                      StringRef text) {
  constexpr size_t maxLinks = 6;
  os << "<p class=\"entry " << getClass(tone) << "\"><b>" << escapeMarkup(lead)
     << "</b> ";
  llvm::ListSeparator separator;
  for (const Place *place : places.take_front(maxLinks)) {
    std::string label = escapeMarkup(place->getLabel());
    if (auto row = rowsByValue.find(place->value); row != rowsByValue.end())
      os << separator << "<a href=\"#r" << row->second << "\">" << label
         << "</a>";
    else
      os << separator << label;
  }
  if (places.size() > maxLinks)
    os << " and " << places.size() - maxLinks << " more";
  if (places.size() == 1)
    os << escapeMarkup(places.front()->getSurroundings());
  os << "<br>" << escapeMarkup(text) << "</p>\n";
}

void Page::writeChart(const Chart &chart) {
  constexpr double left = 62, right = 990, beyond = 10, top = 30, bottom = 200;
  // More would flatten the part that matters.
  constexpr int maxDecades = 12;
  constexpr double farthestLimit = 1e6;
  writeHeading(chart.title);
  if (llvm::all_of(chart.figures, [](double figure) { return figure == 0; })) {
    os << "<p class=\"blank\">" << escapeMarkup(chart.whyBlank) << "</p>\n";
    return;
  }
  double least = INFINITY, most = 0;
  for (double figure : chart.figures)
    if (figure > 0 && std::isfinite(figure)) {
      least = std::min(least, figure);
      most = std::max(most, figure);
    }
  if (most == 0)
    least = most = 1;
  os << "<p class=\"note\">" << escapeMarkup(chart.note);
  double reach = most * farthestLimit;
  for (const auto &[limit, name] : chart.limits) {
    if (limit > reach)
      os << " Far above the chart, " << escapeMarkup(name) << ".";
    else
      std::tie(least, most) =
          std::pair(std::min(least, limit), std::max(most, limit));
  }
  int high = static_cast<int>(std::floor(std::log10(most))) + 1,
      low = std::max(static_cast<int>(std::floor(std::log10(least))),
                     high - maxDecades);
  auto getY = [&](double figure) {
    return std::isfinite(figure)
               ? bottom - (bottom - top) *
                              std::max(0.0, std::log10(figure) - low) /
                              (high - low)
               : beyond;
  };
  auto writeLine = [&](const char *kind, double y) {
    os << format(R"(<line class="%s" x1="%g" x2="%g" y1="%.1f" y2="%.1f"/>)",
                 kind, left, right, y, y);
  };
  auto writeText = [&](const char *kind, const char *anchor, double x, double y,
                       const Twine &text) {
    os << format(R"(<text class="%s" text-anchor="%s" x="%.1f" y="%.1f">)",
                 kind, anchor, x, y)
       << escapeMarkup(text.str()) << "</text>\n";
  };

  os << "</p>\n<svg viewBox=\"0 0 1000 222\" role=\"img\" aria-label=\""
     << escapeMarkup(chart.title) << "\">\n";
  for (int power = high; power >= low; power -= (high - low) / 9 + 1) {
    writeLine("grid", getY(std::pow(10.0, power)));
    writeText("axis", "end", left - 6, getY(std::pow(10.0, power)) + 4,
              "1e" + Twine(power));
  }
  if (!llvm::all_of(chart.figures,
                    [](double figure) { return std::isfinite(figure); }))
    writeText("axis", "end", left - 6, beyond + 4, "not finite");
  writeText("axis", "middle", (left + right) / 2, bottom + 17,
            "the " + Twine(rows.size()) + " values, in the order of the graph");
  for (const auto &[limit, name] : chart.limits)
    if (limit <= reach) {
      writeLine("limit", getY(limit));
      writeText("limit", "start", left + 4, getY(limit) - 4, name);
    }
  // What matters is drawn last, over the rest.
  for (Tone tone : {Tone::Fine, Tone::Warn, Tone::Bad})
    for (auto [index, row, figure] : llvm::enumerate(rows, chart.figures))
      if (figure != 0 && row.tone == tone)
        os << "<a href=\"#r" << index
           << format(
                  R"("><circle class="%s" cx="%.1f" cy="%.1f" r="%g"><title>%.3g: )",
                  getClass(tone),
                  left + (right - left) * (static_cast<double>(index) + 0.5) /
                             static_cast<double>(rows.size()),
                  getY(figure), tone == Tone::Fine ? 2.5 : 4.5, figure)
           << escapeMarkup(row.place.getLabel()) << "</title></circle></a>\n";
  os << "</svg>\n";
}

void Page::writeGroup(StringRef name, ArrayRef<size_t> members,
                      ArrayRef<StringRef> columns, bool isOpen) {
  Tone worst = Tone::Fine;
  size_t markedCount = 0;
  for (size_t index : members) {
    worst = std::max(worst, rows[index].tone);
    markedCount += rows[index].tone != Tone::Fine;
  }
  os << (isOpen || worst == Tone::Bad ? "<details open>" : "<details>")
     << "<summary class=\"" << getClass(worst) << "\"><b>"
     << (name.empty() ? "In no module" : escapeMarkup(name))
     << "</b>: " << members.size()
     << (members.size() == 1 ? " value" : " values");
  if (markedCount > 0)
    os << ", " << markedCount << " marked";
  os << "</summary>\n<table><thead><tr><th>Op</th><th>Source</th>";
  for (StringRef column : columns)
    os << "<th>" << escapeMarkup(column) << "</th>";
  os << "</tr></thead><tbody>\n";
  for (size_t index : members) {
    const auto &[place, tone, cells] = rows[index];
    os << "<tr id=\"r" << index << "\" class=\"" << getClass(tone) << "\"><td>"
       << escapeMarkup(place.name.empty() ? place.value : place.name)
       << "<small> "
       << escapeMarkup(place.sourceOp.empty() ? place.op : place.sourceOp)
       << (place.name.empty() ? "" : ", " + escapeMarkup(place.value))
       << "</small></td><td>"
       << escapeMarkup(
              place.module.empty()
                  ? (place.location == place.name ? "" : place.location)
                  : (place.isModuleGuessed ? "near " : "") + place.module)
       << "</td>";
    for (const std::string &cell : cells)
      os << "<td>" << escapeMarkup(cell) << "</td>";
    os << "</tr>\n";
  }
  os << "</tbody></table></details>\n";
}

void Page::writeTable(ArrayRef<StringRef> columns) {
  writeHeading("Ops, by module");
  os << R"(<input type="search" aria-label="Search the ops" placeholder="Search by name, module, type or finding"> <output></output>)"
     << "\n";
  llvm::MapVector<std::string, SmallVector<size_t>, llvm::StringMap<unsigned>>
      groups;
  for (auto [index, row] : llvm::enumerate(rows))
    groups[getModuleGroup(row.place.module)].push_back(index);
  for (const auto &[name, members] : groups)
    writeGroup(name, members, columns, groups.size() == 1);
  os << script;
}

} // namespace mps::debug
