#include "kernels/Primitive/Bands.h"

#include "kernels/Base/Layout.h"
#include "kernels/Base/PrivateMemory.h"
#include "kernels/Base/Threads.h"
#include "kernels/Registry/Registry.h"
#include "test/unit/kernels/Harness.h"

namespace mps::test {
namespace {

struct Layer {
  /// 0 for a depthwise convolution.
  int64_t channels;
  int64_t kernel = 1, stride = 1, dilation = 1, padding = 0;
};

ConvolutionSpec makeConvolution(const Shape &input, const Layer &layer) {
  size_t axes = input.size() - 2;
  int64_t groups = layer.channels == 0 ? input.back() : 1;
  Shape result = input;
  result.back() = layer.channels == 0 ? groups : layer.channels;
  Shape weights = {result.back(), input.back() / groups};
  for (size_t i = 1; i <= axes; ++i) {
    int64_t window = (layer.kernel - 1) * layer.dilation + 1;
    result[i] = (input[i] + 2 * layer.padding - window) / layer.stride + 1;
    weights.push_back(layer.kernel);
  }
  WindowSpec window{layer.stride, layer.dilation, layer.padding, layer.padding};
  ConvolutionSpec spec{makeContraction(input, weights, result),
                       std::vector(axes, window), groups};
  spec.contraction.weights.isPacked = true;
  return spec;
}

/// The layers must form one chain, with the bits that they give in turn.
void expectChain(Shape shape, const std::vector<Layer> &layers) {
  Floats input = fractions(shape, 1), expected = input;
  std::vector<std::unique_ptr<Primitive>> primitives;
  std::vector<const BandStage *> stages;
  for (const Layer &layer : layers) {
    ConvolutionSpec spec = makeConvolution(shape, layer);
    Floats weights =
        fractions(spec.contraction.weights.shape, stages.size() + 2);
    expected = runPrimitive(spec, {expected, weights});
    Primitive &primitive = *primitives.emplace_back(createPrimitive(spec));
    primitive.pack(std::vector<void *>{nullptr, weights.data(), nullptr});
    stages.push_back(primitive.getBandStage());
    shape = spec.contraction.sumsShape;
  }

  for (int threads : {1, 2, 3}) {
    ScopedThreadCount scope(threads);
    std::optional<BandChain> chain = BandChain::create(stages);
    ASSERT_TRUE(chain);
    ASSERT_EQ(chain->getLength(), layers.size());
    Floats result(expected.size(), -1);
    // The tensors in between have no memory at all.
    std::vector<void *> operands(chain->getOperandCount());
    operands.front() = input.data();
    operands.back() = result.data();
    PrivateMemory scratch(chain->getScratchBytes());
    chain->run(operands, scratch.data());
    EXPECT_TRUE(result == expected) << threads << " threads";
  }
}

TEST(Bands, InvertedResiduals) {
  expectChain(
      {2, 200, 61, 3},
      {{16, 3, 2, 1, 1}, {0, 3, 1, 1, 1}, {8}, {96}, {0, 3, 2, 1, 1}, {24}});
}

TEST(Bands, WindowsThatSkipLinesOrLieInThePadding) {
  expectChain({3, 150, 40, 4}, {{40}, {0, 2, 3}, {8}});
  expectChain({3, 90, 30, 4}, {{72}, {0, 3, 1, 2, 9}, {8, 1, 1, 1, 3}});
}

TEST(Bands, SignalsAndVolumes) {
  expectChain({2, 9001, 5}, {{64}, {0, 7, 1, 1, 3}, {12, 3, 2}});
  expectChain({1, 120, 7, 9, 3}, {{48}, {0, 3, 1, 1, 1}, {5}});
}

TEST(Bands, NeedTwoStagesThatFit) {
  auto first = createPrimitive(makeConvolution({1, 4000, 8}, {32}));
  auto reshaped = createPrimitive(makeConvolution({1, 8000, 16}, {32}));
  auto heavy = createPrimitive(makeConvolution({1, 4000, 32}, {1 << 18}));
  for (const BandStage *second :
       {reshaped->getBandStage(), heavy->getBandStage(),
        static_cast<const BandStage *>(nullptr)})
    EXPECT_FALSE(BandChain::create(std::array{first->getBandStage(), second}));
}

} // namespace
} // namespace mps::test
