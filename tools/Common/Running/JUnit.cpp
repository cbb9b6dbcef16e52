#include "tools/Common/Running/JUnit.h"

#include "dialect/Support/OutputFile.h"
#include "tools/Common/FatalErrors.h"
#include "tools/Common/Markup.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mps {

using Outcome = JUnitTest::Outcome;

static std::string describe(ArrayRef<size_t> counts) {
  return formatv(R"(tests="{0}" failures="{1}" errors="{2}" skipped="{3}")",
                 sum_of(counts), counts[1], counts[2], counts[3]);
}

static std::string describe(const JUnitTest &test) {
  constexpr std::array tags{"", "failure", "error", "skipped"};
  if (test.outcome == Outcome::Passed)
    return "<system-out>" + escapeMarkup(test.text) + "</system-out>";
  return formatv("<{0} message=\"{1}\">{2}</{0}>",
                 tags[static_cast<size_t>(test.outcome)],
                 escapeMarkup(StringRef(test.text).split('\n').first.trim()),
                 escapeMarkup(test.text));
}

void JUnitReport::addSuite(StringRef name, ArrayRef<JUnitTest> tests) {
  Counts counts{};
  std::string content;
  for (const JUnitTest &test : tests) {
    ++counts[static_cast<size_t>(test.outcome)];
    ++totals[static_cast<size_t>(test.outcome)];
    content +=
        formatv("    <testcase classname=\"{0}\" name=\"{1}\">{2}</testcase>\n",
                escapeMarkup(name), escapeMarkup(test.name), describe(test));
  }
  suites += formatv("  <testsuite name=\"{0}\" {1}>\n{2}  </testsuite>\n",
                    escapeMarkup(name), describe(counts), content);
}

void JUnitReport::addCase(StringRef name, ArrayRef<OutputReport> outputs) {
  std::vector<JUnitTest> tests;
  for (const OutputReport &output : outputs) {
    if (!output.comparison) {
      tests.push_back(
          {output.name, Outcome::Skipped, "nothing is expected of it"});
      continue;
    }
    tests.push_back(
        {output.name, output.failed() ? Outcome::Failed : Outcome::Passed});
    raw_string_ostream os(tests.back().text);
    print(*output.comparison, output.value, os);
  }
  addSuite(name, tests);
}

Expected<Status> JUnitReport::write(StringRef path, Expected<Status> status,
                                    Tool &tool) {
  if (path.empty())
    return status;
  exitAfter(0, "");
  Error failure = status.takeError();
  bool hasFailed = static_cast<bool>(failure);
  if (hasFailed)
    addSuite(tool.getName(), JUnitTest{"run", Outcome::Error,
                                       toStringWithoutConsuming(failure)});
  Error unwritten = writeAtomically(path, [&](raw_ostream &os) {
    os << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites "
       << describe(totals) << ">\n"
       << suites << "</testsuites>\n";
    return Error::success();
  });
  if (!hasFailed)
    return unwritten ? std::move(unwritten) : std::move(status);
  if (unwritten)
    tool.getConsole().error(toString(std::move(unwritten)));
  return failure;
}

} // namespace mps
