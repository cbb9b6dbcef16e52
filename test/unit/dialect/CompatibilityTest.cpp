// Files that earlier builds wrote must keep loading as the same graph.

#include "dialect/Formats/Migration.h"
#include "dialect/Formats/PortableForm.h"
#include "dialect/Support/Files.h"
#include "test/unit/dialect/LoadedGraph.h"

#include <filesystem>
#include <gmock/gmock.h>

namespace mps::test {
namespace {

const std::filesystem::path frozenDir =
    std::filesystem::path(MPS_SOURCE_DIR) / "test/compatibility";

std::string readAll(const std::string &path) {
  return llvm::cantFail(readFile(path))->getBuffer().str();
}

TEST(Compatibility, EveryFamilyHasAFrozenFile) {
  const std::set<std::string> families = {
#define MPS_FAMILY(Name) #Name,
#include "dialect/IR/Families.def"
  };
  for (const std::string &family : families)
    EXPECT_TRUE(exists(frozenDir / (family + ".mlirbc"))) << family;
}

TEST(Compatibility, FrozenFilesEqualTheirTextAndAreWrittenBackTheSame) {
  int count = 0;
  for (std::filesystem::path path :
       std::filesystem::directory_iterator(frozenDir)) {
    if (path.extension() != ".mlirbc")
      continue;
    SCOPED_TRACE(path);
    std::string bytes = readAll(path);
    LoadedGraph frozen(bytes);
    LoadedGraph text(readAll(path.replace_extension(".mlir")));
    ASSERT_EQ(frozen.error, "");
    ASSERT_EQ(text.error, "");
    bool isMigrated =
        !migrateGraph(*text.root,
                      getFormatRevision(frozen.summary.producer).value_or(0))
             .empty();
    text.root = makePortableCopy(*text.root);
    EXPECT_EQ(frozen.print(), text.print());
    EXPECT_THAT(frozen.summary.guessedOps, testing::IsEmpty());
    if (isMigrated)
      EXPECT_EQ(LoadedGraph(frozen.write()).print(), frozen.print());
    else
      EXPECT_TRUE(frozen.write({.producer = frozen.summary.producer}) == bytes);
    ++count;
  }
  EXPECT_GT(count, 0);
}

} // namespace
} // namespace mps::test
