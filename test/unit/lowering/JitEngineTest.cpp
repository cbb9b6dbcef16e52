#include "dialect/Formats/Registration.h"
#include "lowering/Driver/Engine.h"
#include "mlir/Parser/Parser.h"

#include <future>
#include <gmock/gmock.h>

namespace mps {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Tensor makeInts(const std::vector<int32_t> &values) {
  Tensor tensor({ElementType::SI32, {std::ssize(values)}});
  std::memcpy(tensor.data(), values.data(), tensor.getSpec().getByteCount());
  return tensor;
}

std::vector<int32_t> getInts(const Tensor &tensor) {
  const auto *first = reinterpret_cast<const int32_t *>(tensor.data());
  return {first, first + tensor.getSpec().getElementCount()};
}

class JitEngineTest : public testing::Test {
protected:
  void load(llvm::StringRef text) {
    mlir::DialectRegistry registry;
    registerMPSDialect(registry);
    context.appendDialectRegistry(registry);
    module = mlir::parseSourceString<mlir::ModuleOp>(text, &context);
    ASSERT_TRUE(module);
    EngineOptions options;
    options.reportProgress = [this](llvm::StringRef activity) {
      compileCount += activity == "compiling";
      if (activity == "compiling" && whileCompiling)
        whileCompiling();
    };
    engine = createJitEngine(
        *module->getOps<mlir::FunctionOpInterface>().begin(), options);
  }

  /// Returns the error's message, if there is one.
  std::string run(const std::vector<std::vector<int32_t>> &values) {
    arguments.clear();
    for (const std::vector<int32_t> &argument : values)
      arguments.push_back(makeInts(argument));
    return llvm::toString(engine->run(arguments, results));
  }

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::unique_ptr<Engine> engine;
  std::vector<Tensor> arguments, results;
  int compileCount = 0;
  std::function<void()> whileCompiling;
};

/// A slice of %x from %start to %end, whose result has the given extent.
std::string getSliceModel(const std::string &extent) {
  return R"(
    !one = tensor<1xsi32>
    !slice = tensor<)" +
         extent + R"(xsi32>
    func.func @main(%x: tensor<?xsi32>, %start: !one, %end: !one) -> !slice {
      %step = "mps.constant"() <{value = dense<1> : !one}> : () -> !one
      %y = "mps.strided_slice"(%x, %start, %end, %step)
          : (tensor<?xsi32>, !one, !one, !one) -> !slice
      return %y : !slice
    })";
}

TEST_F(JitEngineTest, MovingAWindowDoesNotRecompile) {
  load(getSliceModel("2"));
  ASSERT_EQ(run({{5, 6, 7, 8}, {0}, {2}}), "");
  ASSERT_EQ(run({{5, 6, 7, 8}, {2}, {4}}), "");
  EXPECT_THAT(getInts(results[0]), ElementsAre(7, 8));
  EXPECT_EQ(compileCount, 1);
}

TEST_F(JitEngineTest, AKnownShapeRunsWhileAnotherIsCompiled) {
  load(getSliceModel("?"));
  ASSERT_EQ(run({{1, 2, 3}, {0}, {2}}), "");
  std::vector<Tensor> known = std::move(arguments), otherResults;
  std::future<std::string> other;
  whileCompiling = [&] {
    other = std::async(std::launch::async, [&] {
      return llvm::toString(engine->run(known, otherResults));
    });
    // The limit only keeps a failure from hanging.
    EXPECT_EQ(other.wait_for(std::chrono::minutes(1)),
              std::future_status::ready);
  };
  ASSERT_EQ(run({{1, 2, 3, 4}, {1}, {4}}), "");
  EXPECT_EQ(other.get(), "");
  EXPECT_THAT(getInts(otherResults[0]), ElementsAre(1, 2));
}

TEST_F(JitEngineTest, CompilesTwiceForAllShapesAndDecidingValues) {
  load(getSliceModel("?"));
  ASSERT_EQ(run({{5, 6, 7, 8}, {1}, {2}}), "");
  ASSERT_EQ(run({{5, 6, 7, 8}, {1}, {4}}), "");
  EXPECT_THAT(getInts(results[0]), ElementsAre(6, 7, 8));
  ASSERT_EQ(run({{5, 6, 7}, {1}, {4}}), "");
  EXPECT_THAT(getInts(results[0]), ElementsAre(6, 7));
  ASSERT_EQ(run({{1, 2, 3, 4}, {1}, {2}}), "");
  EXPECT_THAT(getInts(results[0]), ElementsAre(2));
  ASSERT_EQ(run({{1, 2, 3, 4, 5}, {3}, {3}}), "");
  EXPECT_THAT(getInts(results[0]), ElementsAre());
  EXPECT_EQ(compileCount, 2);
  EXPECT_EQ(engine->getSetupTimes().bindingCount, 3U);
}

TEST_F(JitEngineTest, RefusesArgumentsThatDoNotFit) {
  load(getSliceModel("2"));
  EXPECT_THAT(run({{5, 6}}), HasSubstr("takes 3 arguments"));
  EXPECT_THAT(run({{5, 6}, {0, 0}, {2}}), HasSubstr("argument 1 is 2xsi32"));
}

TEST_F(JitEngineTest, SwapsTwoStates) {
  load(R"(
    !t = tensor<2xsi32>
    func.func @main(%a: !t, %b: !t) -> !t {
      %va = "mps.variable_from_tensor"(%a) : (!t) -> !t
      %vb = "mps.variable_from_tensor"(%b) : (!t) -> !t
      %olda = "mps.read_variable"(%va) : (!t) -> !t
      %oldb = "mps.read_variable"(%vb) : (!t) -> !t
      "mps.assign_variable"(%va, %oldb) : (!t, !t) -> ()
      "mps.assign_variable"(%vb, %olda) : (!t, !t) -> ()
      return %olda : !t
    })");
  ASSERT_EQ(run({{1, 2}, {3, 4}}), "");
  EXPECT_THAT(getInts(arguments[0]), ElementsAre(3, 4));
  EXPECT_THAT(getInts(arguments[1]), ElementsAre(1, 2));
  EXPECT_THAT(getInts(results[0]), ElementsAre(1, 2));
}

} // namespace
} // namespace mps
