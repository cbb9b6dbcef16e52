// Times the primitives on the shapes of real models, with packed weights.

#include "kernels/Layout.h"
#include "kernels/Primitive.h"
#include "runtime/Buffer.h"

#include <algorithm>
#include <benchmark/benchmark.h>
#include <random>

using namespace mps;

static Buffer makeRandomFloats(int64_t count) {
  Buffer buffer(floatBytes(count));
  std::minstd_rand random;
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::generate_n(reinterpret_cast<float *>(buffer.data()), count,
                  [&] { return uniform(random); });
  return buffer;
}

static void timePrimitive(benchmark::State &state, const PrimitiveSpec &spec,
                          int64_t multiplyAdds) {
  std::vector<Buffer> buffers;
  std::vector<void *> packed, live;
  int64_t elementCount = 0;
  for (const PrimitiveOperand &operand : spec.operands) {
    int64_t count = multiplyAll(operand.shape);
    void *data = buffers.emplace_back(makeRandomFloats(count)).data();
    packed.push_back(operand.isPacked ? data : nullptr);
    live.push_back(operand.isPacked ? nullptr : data);
    elementCount += count;
  }
  std::unique_ptr<Primitive> primitive = createPrimitive(spec);
  primitive->pack(packed);
  Buffer scratch(primitive->getScratchBytes());

  // The first run pays for the scratch's page faults.
  primitive->run(live, scratch.data());
  while (state.KeepRunning())
    primitive->run(live, scratch.data());

  state.SetLabel(primitive->describe());
  state.SetBytesProcessed(state.iterations() * floatBytes(elementCount));
  if (multiplyAdds != 0)
    state.counters["flops"] = {2.0 * multiplyAdds,
                               benchmark::Counter::kIsIterationInvariantRate};
}

static void matmul(benchmark::State &state) {
  int64_t rows = state.range(0), depth = state.range(1);
  int64_t columns = state.range(2);
  timePrimitive(state,
                {"onednn.matmul",
                 {{"transpose_rhs", {1}}},
                 {{.shape = {rows, depth}},
                  {.shape = {columns, depth}, .isPacked = true},
                  {.shape = {rows, columns}}}},
                rows * depth * columns);
}

/// A square image and a square kernel, padded to keep the size.
static void convolution2d(benchmark::State &state) {
  int64_t size = state.range(0), channels = state.range(1);
  int64_t kernel = state.range(2), groups = state.range(3);
  PrimitiveOperand image{.shape = {1, size, size, channels}};
  PrimitiveOperand weights{
      .shape = {channels, channels / groups, kernel, kernel}, .isPacked = true};
  std::vector<int64_t> padding(2, kernel / 2);
  timePrimitive(
      state,
      {"onednn.convolution",
       {{"groups", {groups}}, {"pad_before", padding}, {"pad_after", padding}},
       {image, weights, image}},
      size * size * multiplyAll(weights.shape));
}

/// The causal filter of an audio decoder.
static void convolution1d(benchmark::State &state) {
  constexpr int64_t kernel = 7;
  int64_t length = state.range(0), inputs = state.range(1);
  int64_t outputs = state.range(2), groups = state.range(3);
  PrimitiveOperand weights{.shape = {outputs, inputs / groups, kernel},
                           .isPacked = true};
  timePrimitive(state,
                {"onednn.convolution",
                 {{"groups", {groups}}, {"pad_before", {kernel - 1}}},
                 {{.shape = {1, length, inputs}},
                  weights,
                  {.shape = {1, length, outputs}}}},
                length * multiplyAll(weights.shape));
}

/// The upsampling of an audio decoder, which halves the channels.
static void transposedConvolution(benchmark::State &state) {
  int64_t length = state.range(0), channels = state.range(1);
  int64_t stride = state.range(2);
  PrimitiveOperand weights{.shape = {channels, channels / 2, 2 * stride},
                           .isPacked = true};
  timePrimitive(state,
                {"onednn.transposed_convolution",
                 {{"strides", {stride}}},
                 {{.shape = {1, length, channels}},
                  weights,
                  {.shape = {1, (length + 1) * stride, channels / 2}}}},
                length * multiplyAll(weights.shape));
}

static void softmax(benchmark::State &state) {
  PrimitiveOperand data{
      .shape = {state.range(0), state.range(1), state.range(2)}};
  timePrimitive(state, {"onednn.softmax", {}, {data, data}}, 0);
}

/// Rates must come from the wall clock, since several threads do the work.
static void useWallClock(benchmark::internal::Benchmark *benchmark) {
  benchmark->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(matmul)
    ->Apply(useWallClock)
    ->ArgNames({"m", "k", "n"})
    ->Args({1, 896, 4864})
    ->Args({64, 2048, 8192})
    ->Args({1024, 1024, 1024})
    ->Args({204800, 32, 128});

BENCHMARK(convolution2d)
    ->Apply(useWallClock)
    ->ArgNames({"size", "channels", "kernel", "groups"})
    ->Args({56, 64, 3, 1})
    ->Args({14, 256, 3, 1})
    ->Args({56, 144, 3, 144});

BENCHMARK(convolution1d)
    ->Apply(useWallClock)
    ->ArgNames({"length", "in", "out", "groups"})
    ->Args({64, 64, 2048, 1})
    ->Args({204800, 32, 1, 1})
    ->Args({64, 2048, 2048, 2048})
    ->Args({204800, 32, 32, 32});

BENCHMARK(transposedConvolution)
    ->Apply(useWallClock)
    ->ArgNames({"length", "channels", "stride"})
    ->Args({64, 2048, 8})
    ->Args({102400, 64, 2});

BENCHMARK(softmax)
    ->Apply(useWallClock)
    ->ArgNames({"outer", "n", "inner"})
    ->Args({1536, 128, 1})
    ->Args({1, 151936, 1})
    ->Args({1, 21, 65536});
