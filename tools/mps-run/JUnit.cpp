#include "tools/mps-run/JUnit.h"

#include "dialect/Support/OutputFile.h"
#include "tools/Common/Markup.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mps {

std::string JUnitReport::Counts::str() const {
  return formatv(R"(tests="{0}" failures="{1}" errors="{2}" skipped="{3}")",
                 tests, failures, errors, skipped);
}

static std::string makeTest(StringRef suite, StringRef name,
                            StringRef content) {
  return formatv(
      "    <testcase classname=\"{0}\" name=\"{1}\">{2}</testcase>\n",
      escapeMarkup(suite), escapeMarkup(name), content);
}

/// The first line of the text is its summary.
static std::string makeProblem(StringRef tag, StringRef text) {
  return formatv("<{0} message=\"{1}\">{2}</{0}>", tag,
                 escapeMarkup(text.split('\n').first.trim()),
                 escapeMarkup(text));
}

void JUnitReport::addSuite(StringRef name, Counts counts, StringRef tests) {
  suites += formatv("  <testsuite name=\"{0}\" {1}>\n{2}  </testsuite>\n",
                    escapeMarkup(name), counts.str(), tests);
  totals.tests += counts.tests;
  totals.failures += counts.failures;
  totals.errors += counts.errors;
  totals.skipped += counts.skipped;
}

void JUnitReport::addCase(StringRef name, ArrayRef<OutputReport> outputs) {
  Counts counts{.tests = outputs.size()};
  std::string tests;
  for (const OutputReport &output : outputs) {
    std::string content = makeProblem("skipped", "nothing is expected of it");
    if (output.comparison) {
      std::string text;
      raw_string_ostream os(text);
      print(*output.comparison, output.value, os);
      content = output.failed()
                    ? makeProblem("failure", text)
                    : "<system-out>" + escapeMarkup(text) + "</system-out>";
    }
    counts.failures += output.failed();
    counts.skipped += !output.comparison;
    tests += makeTest(name, output.name, content);
  }
  addSuite(name, counts, tests);
}

void JUnitReport::addError(StringRef message) {
  addSuite("mps-run", {.tests = 1, .errors = 1},
           makeTest("mps-run", "run", makeProblem("error", message)));
}

Error JUnitReport::write(StringRef path) const {
  return writeAtomically(path, [&](raw_ostream &os) {
    os << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites "
       << totals.str() << ">\n"
       << suites << "</testsuites>\n";
    return Error::success();
  });
}

} // namespace mps
