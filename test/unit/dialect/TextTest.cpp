#include "dialect/IR/Signature.h"
#include "test/unit/dialect/LoadedGraph.h"

#include <gmock/gmock.h>

namespace mps::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// A function of `%x` whose body must define `%y`.
std::string makeFunction(const std::string &body,
                         const std::string &input = "tensor<2xf32>",
                         const std::string &result = "tensor<2xf32>") {
  return "func.func @main(%x: " + input + ") -> " + result + " {\n" + body +
         " : (" + input + ") -> " + result + "\nreturn %y : " + result + "\n}";
}

TEST(Text, TakesEverySpellingOfModulesAndFunctions) {
  std::string body = R"( @main(%x: tensor<f32>) -> tensor<f32> {
      return %x : tensor<f32> })";
  std::string wanted = LoadedGraph("func.func" + body).print();
  ASSERT_THAT(wanted, HasSubstr("func.func @main"));
  for (const std::string &text :
       {"func" + body, "module { func" + body + "}",
        "\xEF\xBB\xBF\r\nfunc" + body, "mps.module { mps.func" + body + "}"})
    EXPECT_EQ(LoadedGraph(text).print(), wanted) << text;
}

TEST(Text, LeavesTheWordFuncAloneElsewhere) {
  LoadedGraph graph(R"(func @func() attributes {func = "func @a"} { return })");
  EXPECT_THAT(graph.print(),
              HasSubstr(R"(@func() attributes {func = "func @a"})"));
}

TEST(Text, CompletesTheTypeOfACast) {
  for (const char *attributes : {"", "{to = f16}", "<{resultType = f16}>"})
    EXPECT_THAT(LoadedGraph(makeFunction(std::string(R"(%y = "mps.cast"(%x))") +
                                             attributes,
                                         "tensor<2xf32>", "tensor<2xf16>"))
                    .print(),
                HasSubstr("<{resultElementType = f16}>"));
}

TEST(Text, CompletesAConvolution) {
  EXPECT_THAT(LoadedGraph(sampleText).print(),
              AllOf(HasSubstr("strides = dense<1> : tensor<4xui64>"),
                    HasSubstr("dilation_rates = dense<1> : tensor<4xui64>"),
                    HasSubstr("padding = dense<0> : tensor<4x2xui64>"),
                    HasSubstr("groups = 1 : ui64")));
}

TEST(Text, TakesAReturnOfACompatibleType) {
  auto load = [](const std::string &declared) {
    return LoadedGraph("func.func @main(%x: tensor<2xf32>) -> " + declared +
                       " { return %x : tensor<2xf32> }")
        .error;
  };
  EXPECT_EQ(load("tensor<?xf32>"), "");
  EXPECT_EQ(load("tensor<*xf32>"), "");
  EXPECT_THAT(load("tensor<3xf32>"), HasSubstr("declares 'tensor<3xf32>'"));
}

TEST(Text, ListsAllThatIsUnsupported) {
  LoadedGraph graph(R"(func.func @main(%x: tensor<2xsi4>) {
    %0 = "mps.one"(%x) <{mode = #mps.novel<a>}> : (tensor<2xsi4>) -> tensor<2xf4E2M1FN>
    %1 = "mps.two"(%x) : (tensor<2xsi4>) -> tensor<2xf8E3M4>
    %2 = "mps.matmul"(%1, %1) <{flip = true}> : (tensor<2xf8E3M4>, tensor<2xf8E3M4>) -> tensor<2xf32>
    return })");
  EXPECT_TRUE(graph.isUnsupported);
  EXPECT_THAT(graph.error, AllOf(HasSubstr("ops: mps.one, mps.two"),
                                 HasSubstr("attributes: #mps.novel"),
                                 HasSubstr("element types: f4E2M1FN, f8E3M4"),
                                 HasSubstr("'flip' of mps.matmul")));
}

TEST(Text, RefusesInvalidGraphs) {
  for (const auto &[text, message] :
       std::vector<std::pair<std::string, std::string>>{
           {"", "empty"},
           {"module {}", "no function"},
           {"module {\n  oops\n}", "graph:2:3"},
           {std::string(600, '['), "limit of 512"},
           {"func.func @f(%x: f32) { return }", "must be a tensor"},
           {"func.func @f(%x: tensor<i32>) { return }", "si2 to si64"},
           {"func.func @f(%x: tensor<99999999x99999999xf32>) { return }",
            "2^48"},
           {makeFunction(R"(%y = "mps.identity"(%y))"), "before it is defined"},
           {R"(func.func @f(%x: tensor<f32>)
               attributes {mps.stateInputIndices = array<i64: 1>} { return })",
            "has 1 arguments"},
           {R"(func.func @f(%x: tensor<f32> {mps.arg0 = "arg1"},
                            %y: tensor<f32>) { return })",
            "two arguments called 'arg1'"}}) {
    LoadedGraph graph(text);
    EXPECT_THAT(graph.error, HasSubstr(message)) << text;
    EXPECT_FALSE(graph.isUnsupported) << text;
  }
}

TEST(Signature, StateIsDeclaredOrAssignedTo) {
  LoadedGraph graph(
      R"(func.func @main(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>)
      attributes {mps.stateInputIndices = array<i64: 2>} {
    %written = "mps.variable_from_tensor"(%a) : (tensor<f32>) -> tensor<f32>
    %unwritten = "mps.variable_from_tensor"(%b) : (tensor<f32>) -> tensor<f32>
    "mps.assign_variable"(%written, %b) : (tensor<f32>, tensor<f32>) -> ()
    return })");
  ASSERT_EQ(graph.error, "");
  EXPECT_THAT(getStateArguments(getFunctions(*graph.root).front()),
              ElementsAre(0, 2));
}

TEST(Signature, ChoosesTheEntry) {
  auto choose = [](const std::vector<std::string> &names, const char *wanted) {
    llvm::Expected<size_t> index = chooseEntry(names, wanted);
    return index ? names[*index] : toString(index.takeError());
  };
  EXPECT_EQ(choose({"main_1", "main"}, ""), "main");
  EXPECT_EQ(choose({"helper", "main_1"}, ""), "main_1");
  EXPECT_EQ(choose({"decode"}, ""), "decode");
  EXPECT_EQ(choose({"main", "decode"}, "decode"), "decode");
  EXPECT_THAT(choose({"main_1", "main_2"}, ""), HasSubstr("choose one"));
  EXPECT_THAT(choose({"main", "decode"}, "decod"),
              HasSubstr("did you mean 'decode'?"));
}

} // namespace
} // namespace mps::test
