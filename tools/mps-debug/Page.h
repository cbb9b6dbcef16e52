// The pieces of an HTML page that loads nothing else. All text is escaped here.

#ifndef MPS_TOOLS_MPS_DEBUG_PAGE_H
#define MPS_TOOLS_MPS_DEBUG_PAGE_H

#include "tools/mps-debug/SourceNames.h"
#include <map>

namespace mps::debug {

enum class Tone : uint8_t { Fine, Warn, Bad };

/// A value along the graph.
struct Row {
  Place place;
  Tone tone = Tone::Fine;
  /// For the table's columns.
  std::vector<std::string> cells;
};

struct Chart {
  llvm::StringRef title, note;
  /// Said in place of the chart if no figure is above 0.
  llvm::StringRef whyBlank;
  /// One for each row. NaN and infinity are drawn above the scale.
  std::vector<double> figures;
  /// Lines with their names. One far above the figures is only mentioned.
  std::map<double, std::string> limits;
};

class Page {
public:
  /// Writes the heading.
  Page(llvm::raw_ostream &os, const llvm::Twine &title, std::vector<Row> rows);

  /// `code` is for pasting.
  void writeVerdict(Tone tone, llvm::StringRef verdict, llvm::StringRef advice,
                    llvm::StringRef code);
  void writeHeading(llvm::StringRef title);
  /// A paragraph with links to the rows of `places`.
  void writeEntry(Tone tone, llvm::StringRef lead,
                  llvm::ArrayRef<const Place *> places, llvm::StringRef text);
  void writeChart(const Chart &chart);
  /// Ends the page with the rows, grouped by module.
  void writeTable(llvm::ArrayRef<llvm::StringRef> columns);

private:
  void writeGroup(llvm::StringRef name, llvm::ArrayRef<size_t> members,
                  llvm::ArrayRef<llvm::StringRef> columns, bool isOpen);

  llvm::raw_ostream &os;
  std::vector<Row> rows;
  llvm::StringMap<size_t> rowsByValue;
};

/// For a title.
llvm::StringRef getModelName(llvm::StringRef path);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_PAGE_H
