// What the C API makes of bad arguments. test/api has its ordinary use.

#include <mps_cpu.h>

#include <array>
#include <gmock/gmock.h>

namespace {

using testing::HasSubstr;

constexpr const char *examplePath = MPS_SOURCE_DIR "/examples/mlp.mlirbc";

/// The code and the message, or nothing.
std::string describe(mps_status *status) {
  std::string text = status ? std::to_string(mps_status_code(status)) + " " +
                                  mps_status_message(status)
                            : "";
  mps_status_free(status);
  return text;
}

class ApiTest : public testing::Test {
protected:
  void SetUp() override {
    options.flags = MPS_NO_CACHE;
    ASSERT_EQ(describe(mps_model_load(examplePath, &options, &model)), "");
    input = {MPS_F32, 2, mps_model_input(model, 0)->shape, memory.data()};
    output = {MPS_F32, 2, mps_model_output(model, 0)->shape, &memory[9]};
  }
  void TearDown() override { mps_model_free(model); }

  std::string run() {
    return describe(mps_model_run(model, &input, 1, &output, 1));
  }

  mps_options options = MPS_OPTIONS_INIT;
  mps_model *model = nullptr;
  alignas(64) std::array<float, 16> memory{};
  mps_tensor input{}, output{};
};

TEST_F(ApiTest, WritesOnlyTheCallersOutput) {
  ASSERT_EQ(run(), "");
  EXPECT_EQ(output.data, &memory[9]);
  EXPECT_EQ(output.storage, nullptr);
  EXPECT_NEAR(memory[9] + memory[10] + memory[11], 1, 1e-6);
  EXPECT_EQ(memory[8], 0);
  EXPECT_EQ(memory[15], 0);
}

TEST_F(ApiTest, StopsACompileOrARunThatIsCancelled) {
  auto runUnless = [&](int isCancelled) {
    return describe(
        mps_model_run_cancellable(model, &input, 1, &output, 1, &isCancelled));
  };
  for (bool isCompiled : {false, true}) {
    memory[9] = 0;
    EXPECT_EQ(runUnless(1), "130 the run was cancelled") << isCompiled;
    EXPECT_EQ(memory[9], 0);
    EXPECT_EQ(runUnless(0), "");
    EXPECT_GT(memory[9], 0);
  }
}

TEST_F(ApiTest, RefusesBadTensors) {
  const mps_tensor good = input;
  auto runWith = [&](auto field, auto value) {
    input = good;
    input.*field = value;
    return run();
  };
  EXPECT_EQ(runWith(&mps_tensor::type, 0), "2 the input 'x' has no valid type");
  EXPECT_THAT(runWith(&mps_tensor::type, MPS_SI32), HasSubstr("is 2x4xsi32"));
  EXPECT_THAT(runWith(&mps_tensor::rank, -1), HasSubstr("no valid shape"));
  EXPECT_THAT(runWith(&mps_tensor::rank, 1), HasSubstr("must be 2x4xf32"));
  EXPECT_THAT(runWith(&mps_tensor::shape, nullptr),
              HasSubstr("no valid shape"));
  EXPECT_THAT(runWith(&mps_tensor::data, nullptr), HasSubstr("no data"));
  EXPECT_THAT(runWith(&mps_tensor::data, static_cast<char *>(good.data) + 1),
              HasSubstr("not aligned"));
  EXPECT_THAT(runWith(&mps_tensor::data, &memory[2]), HasSubstr("overlap"));
  input = good;
  output.shape = input.shape;
  EXPECT_THAT(run(), HasSubstr("the output 'probabilities' is 2x4xf32"));
}

TEST_F(ApiTest, TakesNullAnywhere) {
  mps_model *other = model;
  EXPECT_THAT(describe(mps_model_load(nullptr, nullptr, &other)),
              HasSubstr("NULL"));
  EXPECT_THAT(describe(mps_model_load(examplePath, nullptr, nullptr)),
              HasSubstr("NULL"));
  EXPECT_THAT(describe(mps_model_run(nullptr, &input, 1, &output, 1)),
              HasSubstr("NULL"));
  EXPECT_THAT(describe(mps_model_run(model, nullptr, 1, &output, 1)),
              HasSubstr("not 0 and 1"));
  EXPECT_THAT(describe(mps_model_reset(nullptr)), HasSubstr("NULL"));
  EXPECT_EQ(mps_model_input(model, 1), nullptr);
  EXPECT_EQ(mps_model_output(nullptr, 0), nullptr);
  EXPECT_EQ(mps_model_input_count(nullptr), 0U);
  EXPECT_EQ(mps_status_code(nullptr), MPS_OK);
  EXPECT_EQ(mps_type_size(0), 0U);
  mps_tensor_free(nullptr);
  mps_model_free(nullptr);
}

TEST_F(ApiTest, TakesLaterOptionsOnlyAtTheirDefaults) {
  struct {
    mps_options known;
    uint64_t later;
  } longer{options, 1};
  longer.known.size = sizeof(longer);
  mps_model *other = model;
  auto load = [&] {
    return describe(mps_model_load(examplePath, &longer.known, &other));
  };
  EXPECT_THAT(load(), HasSubstr("later release"));
  EXPECT_EQ(other, nullptr);
  longer.later = 0;
  EXPECT_EQ(load(), "");
  mps_model_free(other);
  longer.known.size = 0;
  EXPECT_THAT(load(), HasSubstr("MPS_OPTIONS_INIT"));
}

} // namespace
