#include "kernels/Base/Layout.h"
#include "kernels/Base/Threads.h"
#include "kernels/Registry/Registry.h"
#include "test/unit/kernels/Harness.h"

#include <cmath>
#include <random>

using namespace mps;
using namespace mps::test;

namespace {

struct Axis {
  int64_t extent, kernel;
  int64_t stride = 1, dilation = 1, before = 0, after = 0;

  /// How far the window can move; negative if it does not fit.
  int64_t getTravel() const {
    return before + extent + after - (kernel - 1) * dilation - 1;
  }
};

struct Convolution {
  int64_t inputChannels, outputChannels;
  std::vector<Axis> axes;
  int64_t groups = 1, batch = 1;
};

} // namespace

static ConvolutionSpec toSpec(const Convolution &op) {
  Shape input{op.batch}, output{op.batch};
  Shape weights{op.outputChannels, op.inputChannels / op.groups};
  std::vector<WindowSpec> windows;
  for (const Axis &axis : op.axes) {
    input.push_back(axis.extent);
    output.push_back(axis.getTravel() / axis.stride + 1);
    weights.push_back(axis.kernel);
    windows.push_back({axis.stride, axis.dilation, axis.before, axis.after});
  }
  input.push_back(op.inputChannels);
  output.push_back(op.outputChannels);
  return {makeContraction(input, weights, output), windows, op.groups};
}

static ConvolutionSpec transpose(ConvolutionSpec spec) {
  spec.isTransposed = true;
  std::swap(spec.contraction.input.shape, spec.contraction.sumsShape);
  return spec;
}

/// Calls `visit(input, weight, output)` with the positions of every product.
template <typename Visitor>
static void forEachProduct(const Convolution &op, Visitor visit) {
  ConvolutionSpec spec = toSpec(op);
  const Shape &inputShape = spec.contraction.input.shape;
  const Shape &outputShape = spec.contraction.sumsShape;
  Shape kernel(spec.contraction.weights.shape.begin() + 2,
               spec.contraction.weights.shape.end());
  int64_t taps = multiplyAll(kernel);
  int64_t groupInputs = op.inputChannels / op.groups;
  int64_t groupOutputs = op.outputChannels / op.groups;

  for (int64_t output = 0; output < multiplyAll(outputShape);
       output += op.outputChannels)
    for (int64_t tap = 0; tap < taps; ++tap) {
      Shape cell = unflatten(output, outputShape);
      Shape offset = unflatten(tap, kernel);
      bool isInside = true;
      for (size_t i = 0; i < op.axes.size(); ++i) {
        const Axis &axis = op.axes[i];
        int64_t &x = cell[i + 1];
        x = x * axis.stride + offset[i] * axis.dilation - axis.before;
        isInside &= x >= 0 && x < axis.extent;
      }
      int64_t input = flatten(cell, inputShape);
      for (int64_t o = 0; isInside && o < op.outputChannels; ++o)
        for (int64_t c = 0; c < groupInputs; ++c)
          visit(input + o / groupOutputs * groupInputs + c,
                (o * groupInputs + c) * taps + tap, output + o);
    }
}

static void checkBothDirections(const Convolution &op) {
  ConvolutionSpec spec = toSpec(op);
  Floats input = smallIntegers(spec.contraction.input.shape, 1);
  Floats weights = smallIntegers(spec.contraction.weights.shape, 2);
  Floats output = smallIntegers(spec.contraction.sumsShape, 3);
  Floats forward(output.size()), backward(input.size());
  forEachProduct(op, [&](int64_t i, int64_t w, int64_t o) {
    forward[o] += input[i] * weights[w];
    backward[i] += output[o] * weights[w];
  });
  expectResult(spec, {input, weights}, forward);
  expectResult(transpose(spec), {output, weights}, backward);
}

/// Tries the channels with seeded geometries of one to three axes.
static void checkManyGeometries(int64_t inputChannels, int64_t outputChannels,
                                int64_t groups) {
  std::mt19937 random(inputChannels * 1000 + outputChannels);
  auto pick = [&](const Shape &options) {
    return options[random() % options.size()];
  };
  for (size_t trial = 0; trial < 45; ++trial) {
    Convolution op{inputChannels, outputChannels, {}, groups, pick({1, 1, 2})};
    while (op.axes.size() <= trial % 3) {
      Axis axis{pick({1, 2, 5, 8, trial % 3 == 0 ? 70 : 9}),
                pick({1, 2, 3, 3, 4}),
                pick({1, 1, 1, 2, 3, 4}),
                pick({1, 1, 1, 2, 3}),
                pick({0, 0, 1, 2, 5}),
                pick({0, 0, 1, 2, 5})};
      if (axis.getTravel() >= 0)
        op.axes.push_back(axis);
    }
    checkBothDirections(op);
  }
}

TEST(Convolution, Dense) {
  checkManyGeometries(3, 5, 1);
  checkManyGeometries(16, 32, 1);
  checkManyGeometries(21, 19, 1);
}

TEST(Convolution, FewOutputChannels) {
  checkManyGeometries(1, 1, 1);
  checkManyGeometries(32, 1, 1);
  checkManyGeometries(17, 3, 1);
}

TEST(Convolution, Grouped) {
  checkManyGeometries(6, 9, 3);
  checkManyGeometries(32, 32, 2);
  checkManyGeometries(4, 8, 4);
}

TEST(Convolution, Depthwise) {
  checkManyGeometries(3, 3, 3);
  checkManyGeometries(32, 32, 32);
  checkManyGeometries(191, 191, 191);
}

TEST(Convolution, DepthwiseRowsOfThreeTaps) {
  for (int64_t width : {6, 7, 8, 13, 19, 26})
    for (auto [stride, dilation] : {std::pair(1, 1), {2, 1}, {2, 2}})
      checkBothDirections(
          {32,
           32,
           {{4, 3, 1, 1, 1, 1}, {width, 3, stride, dilation, 1, 1}},
           32});
}

TEST(Convolution, Pointwise) {
  checkBothDirections({24, 70, {{9, 1}, {11, 1}}, 1, 2});
  checkBothDirections({24, 70, {{1, 1}, {1, 1}}, 1, 3});
  checkBothDirections({24, 70, {{9, 1}, {11, 1}}, 2});
}

TEST(Convolution, LongSignals) {
  Axis unit{1, 1}, causal{.extent = 5001, .kernel = 7, .before = 6};
  checkBothDirections({32, 32, {unit, causal}, 32});
  checkBothDirections({32, 1, {unit, causal}});
  checkBothDirections({8, 24, {unit, causal}});
  checkBothDirections({4, 6, {{26001, 3, 2, 5, 9, 14}}, 2, 2});
  checkBothDirections({2, 5, {{10, 3, 1, 1, 7000, 7000}}});
  checkBothDirections({16, 32, {{5005, 10, 5}, unit}});
}

TEST(Convolution, OverlapAddInBands) {
  Axis unit{1, 1};
  // A stride beyond the kernel leaves cells that no window reaches.
  for (const Convolution &op : std::vector<Convolution>{
           {32, 4, {{80002, 4, 2}, unit}},
           {48, 4, {{40001, 3, 5, 2, 7, 1}}, 1, 3},
           {24, 3, {{150, 3, 2, 1, 1, 1}, {131, 4, 2, 1, 2, 0}}, 1, 5}}) {
    ConvolutionSpec spec = transpose(toSpec(op));
    ScopedThreadCount one(1);
    EXPECT_TRUE(createPrimitive(spec, {.isDeterministic = true})
                    ->describe()
                    .ends_with("in bands"));
    checkBothDirections(op);
  }
  checkBothDirections({16, 4, {{260, 5, 1, 2, 9, 3}, {250, 3}}, 1, 2});
}

TEST(Convolution, Over65536Channels) {
  constexpr int64_t channels = 65537;
  Floats weights, expected;
  for (int64_t c = 0; c < channels; ++c)
    weights.insert(weights.end(), 3, static_cast<float>(c % 251 + 1));
  for (int64_t tapsInside : {2, 3, 2})
    for (int64_t c = 0; c < channels; ++c)
      expected.push_back(static_cast<float>(tapsInside * (c % 251 + 1)));
  expectResult(toSpec({1, channels, {{1, 1}, {3, 3, 1, 1, 1, 1}}}),
               {Floats(3, 1), weights}, expected);
}

TEST(Convolution, TransposedDepthwiseLeavesUnreachedCellsZero) {
  Floats expected;
  for (float value : Floats{1, 1, 2, 1, 2, 1, 1, 0})
    expected.insert(expected.end(), 4, value);
  expectResult(transpose(toSpec({4, 4, {{8, 3, 2}}, 4})),
               {Floats(12, 1), Floats(12, 1)}, expected);
}

TEST(Convolution, DeterministicBitsAreTheSameEverywhere) {
  Axis same{18, 3, 1, 1, 1, 1}, strided{19, 4, 2, 1, 2, 1};
  for (const Convolution &op :
       std::vector<Convolution>{{64, 32, {same, same}},
                                {20, 3, {same, same}},
                                {12, 40, {strided, strided}, 4},
                                {37, 37, {same, strided}, 37},
                                {32, 32, {same, same}, 32}}) {
    ConvolutionSpec forward = toSpec(op);
    forward.contraction.weights.isPacked = true;
    for (const ConvolutionSpec &spec : {forward, transpose(forward)})
      expectSameBits(spec, {fractions(spec.contraction.input.shape, 1),
                            fractions(spec.contraction.weights.shape, 2)});
  }
}

/// Checks each result to within `tolerance` of the largest finite one.
static void checkWinograd(const Convolution &op, const Floats &input,
                          double tolerance,
                          ElementType type = ElementType::F32) {
  ConvolutionSpec spec = toSpec(op);
  spec.contraction.weights.isPacked = true;
  spec.contraction.weights.type = type;
  Floats weights = (type == ElementType::F32 ? fractions : smallIntegers)(
      spec.contraction.weights.shape, 2);
  std::vector<double> expected(multiplyAll(spec.contraction.sumsShape));
  forEachProduct(op, [&](int64_t i, int64_t w, int64_t o) {
    expected[o] += static_cast<double>(input[i]) * weights[w];
  });
  double largest = 0;
  for (double value : expected)
    largest = std::isinf(value) ? largest : std::max(largest, std::abs(value));

  for (int index : {0, 2, 3}) {
    Route route(index);
    ASSERT_NE(createPrimitive(spec, route.limits)->describe().find("winograd"),
              std::string::npos);
    Floats result = runPrimitive(spec, {input, weights}, route.limits);
    for (size_t i = 0; i < result.size(); ++i)
      ASSERT_TRUE(result[i] == expected[i] ||
                  std::abs(result[i] - expected[i]) <= tolerance * largest)
          << result[i] << " for " << expected[i] << " at " << i << " of "
          << largest;
  }
}

TEST(Convolution, WinogradStaysWithinItsDocumentedError) {
  for (const Convolution &op : std::vector<Convolution>{
           {32, 32, {{30, 3, 1, 1, 1, 1}, {29, 3, 1, 1, 1, 1}}},
           {48, 80, {{13, 3}, {9, 3, 1, 1, 4, 0}}, 1, 2},
           {256, 144, {{14, 3, 1, 1, 1, 1}, {14, 3, 1, 1, 1, 1}}},
           {512, 64, {{7, 3, 1, 1, 1, 1}, {7, 3, 1, 1, 1, 1}}}})
    checkWinograd(op, fractions(toSpec(op).contraction.input.shape, 1), 1e-5);
}

TEST(Convolution, WinogradTakesNarrowWeights) {
  Convolution op{48, 80, {{16, 3, 1, 1, 1, 1}, {16, 3, 1, 1, 1, 1}}};
  for (ElementType type : {ElementType::F16, ElementType::BF16})
    checkWinograd(op, fractions(toSpec(op).contraction.input.shape, 1), 1e-5,
                  type);
}

TEST(Convolution, WinogradKeepsAnInfinityToItsWindows) {
  Convolution op{32, 32, {{16, 3, 1, 1, 1, 1}, {16, 3, 1, 1, 1, 1}}};
  Floats input = fractions(toSpec(op).contraction.input.shape, 1);
  input[(5 * 16 + 6) * 32] = std::numeric_limits<float>::infinity();
  checkWinograd(op, input, 1e-5);
}

TEST(Convolution, ModelShapesGetTunedCode) {
  Axis unit{1, 1}, same{56, 3, 1, 1, 1, 1}, stem{224, 7, 2, 1, 3, 3};
  for (const Convolution &op : std::vector<Convolution>{
           {64, 2048, {unit, {64, 7, 1, 1, 6}}},
           {32, 1, {unit, {204800, 7, 1, 1, 6}}},
           {1024, 2048, {{520, 16, 8}, unit}},
           {3, 64, {stem, stem}},
           {64, 64, {same, same}},
           {128, 128, {same, same}, 32},
           {16, 16, {same, same, same}},
       }) {
    ConvolutionSpec spec = toSpec(op);
    spec.contraction.weights.isPacked = true;
    expectTunedCode(spec);
    expectTunedCode(transpose(spec));
  }
}

TEST(Convolution, RejectsBadParameters) {
  ConvolutionSpec sound = toSpec({4, 4, {{8, 3, 2}}});
  std::vector<ConvolutionSpec> specs(6, sound);
  specs[0].windows[0].padBefore = -1;
  specs[1].windows[0].padAfter = 4;
  specs[2].windows[0].stride = 0;
  specs[3].windows.emplace_back();
  specs[4].groups = 0;
  specs[5].groups = 2;
  for (const ConvolutionSpec &spec : specs) {
    EXPECT_THROW(createPrimitive(spec), std::domain_error);
    EXPECT_THROW(createPrimitive(transpose(spec)), std::domain_error);
  }
}
