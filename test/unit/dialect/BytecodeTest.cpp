#include "dialect/Formats/Package/Package.h"
#include "dialect/Formats/Survey/Aliases.h"
#include "dialect/Support/Files.h"
#include "test/unit/dialect/LoadedGraph.h"

#include <filesystem>
#include <gmock/gmock.h>

namespace mps::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::filesystem::path sourceDir = MPS_SOURCE_DIR;

std::string readAll(const std::string &path) {
  return llvm::cantFail(readFile(path))->getBuffer().str();
}

TEST(Bytecode, KeepsTheGraphAndItsWeights) {
  LoadedGraph text(sampleText);
  ASSERT_EQ(text.error, "");
  LoadedGraph bytecode(text.write());
  EXPECT_EQ(bytecode.print(), text.print());
  EXPECT_THAT(bytecode.print(), HasSubstr("DB0F4940"));
  EXPECT_EQ(bytecode.summary.dialectVersion, (Version{1, 3, 12}));
  EXPECT_EQ(bytecode.summary.size.weightBytes, 4U);
  EXPECT_EQ(bytecode.summary.size.opCounts.at("mps.constant"), 2U);
}

TEST(Bytecode, CanHoldOnlyTheKeysOfWeights) {
  LoadedGraph graph(LoadedGraph(sampleText).write({.holdsWeights = false}));
  EXPECT_THAT(graph.print(), HasSubstr("buffer_tensor<gain>"));
  EXPECT_THAT(graph.print(), Not(HasSubstr("DB0F4940")));
}

TEST(Bytecode, WarnsOfANewerMinorVersion) {
  LoadedGraph graph(LoadedGraph(sampleText).write({.version = {1, 4, 0}}));
  EXPECT_EQ(graph.error, "");
  EXPECT_THAT(graph.summary.warnings, ElementsAre(HasSubstr("1.4.0")));
}

TEST(Bytecode, RefusesANewerMajorVersion) {
  LoadedGraph graph(LoadedGraph(sampleText).write({.version = {2, 0, 0}}));
  EXPECT_TRUE(graph.isUnsupported);
  EXPECT_THAT(graph.error, HasSubstr("2.0.0"));
}

TEST(Bytecode, RefusesANewerRevisionOfOurFormat) {
  LoadedGraph graph(
      LoadedGraph(sampleText).write({.producer = "mps-cpu format 999"}));
  EXPECT_TRUE(graph.isUnsupported);
  EXPECT_THAT(graph.error, HasSubstr("format revision 999"));
}

TEST(Bytecode, NoAliasHidesAnOp) {
  LoadedGraph graph(sampleText);
  for (const Alias &alias : getOpAliases())
    EXPECT_FALSE(
        mlir::RegisteredOperationName::lookup(alias.spelling, &graph.context))
        << alias.spelling.str();
}

TEST(Bytecode, TheExampleMatchesItsText) {
  LoadedGraph text(readAll(sourceDir / "examples/mlp.mlir"));
  LoadedGraph bytecode(readAll(sourceDir / "examples/mlp.mlirbc"));
  ASSERT_EQ(text.error, "");
  EXPECT_EQ(bytecode.print(), text.print());
}

TEST(Bytecode, RewritesApplesGraphsByteForByte) {
  std::filesystem::path corpus = sourceDir.parent_path() / "shared/apple";
  if (!is_directory(corpus))
    GTEST_SKIP() << "../shared is absent";
  int count = 0;
  for (const auto &entry :
       std::filesystem::recursive_directory_iterator(corpus)) {
    if (entry.path().extension() != ".mpsgraphpackage")
      continue;
    SCOPED_TRACE(entry.path());
    std::string original =
        readAll(llvm::cantFail(findPackage(entry.path().string())).graphPath);
    LoadedGraph graph(original);
    ASSERT_EQ(graph.error, "");
    ASSERT_TRUE(graph.summary.dialectVersion);
    EXPECT_TRUE(graph.write({.producer = graph.summary.producer,
                             .version = *graph.summary.dialectVersion,
                             .holdsWeights = false}) == original);
    ++count;
  }
  EXPECT_GT(count, 0);
}

} // namespace
} // namespace mps::test
