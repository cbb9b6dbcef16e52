// Measures what the machine can do at best: multiply-adds on registers, and
// reading and copying far more memory than its caches hold.

#include "bench/Benchmarks.h"
#include "kernels/Base/Buffer.h"
#include "kernels/Base/InstructionSet.h"
#include "kernels/Base/Threads.h"

#include <cstring>

using namespace mps;

static constexpr int64_t chainCount = 12, stepCount = 1 << 20;
static constexpr int64_t memoryBytes = int64_t{256} << 20;

template <int Lanes>
using Floats [[clang::ext_vector_type(Lanes)]] = float;

namespace {

/// Each loop is inlined into a function for the widest instruction set.
struct Loops {
  template <int Lanes>
  [[gnu::always_inline]] static float multiplyAdd(float factor) {
    Floats<Lanes> chains[chainCount];
#pragma unroll
    for (int i = 0; i < chainCount; ++i)
      chains[i] = factor + i;
    for (int64_t step = 0; step < stepCount; ++step) {
#pragma clang fp contract(on)
#pragma unroll
      for (Floats<Lanes> &chain : chains)
        chain = chain * factor + factor;
    }
    return addUp(chains);
  }

  /// Whether one stream or several is faster depends on the machine.
  template <int Lanes>
  [[gnu::always_inline]] static float read(const std::byte *memory,
                                           int64_t bytes, bool isOneStream) {
    constexpr int64_t sumCount = 4;
    Floats<Lanes> sums[sumCount] = {};
    // An odd length keeps the streams out of each other's cache sets.
    int64_t length =
        bytes / sumCount / static_cast<int64_t>(sizeof(sums[0])) - 65;
    int64_t step = isOneStream ? sumCount : 1, gap = isOneStream ? 1 : length;
    const auto *vectors = reinterpret_cast<const Floats<Lanes> *>(memory);
    for (int64_t i = 0; i < length; ++i)
#pragma unroll
      for (int sum = 0; sum < sumCount; ++sum)
        sums[sum] += vectors[i * step + sum * gap];
    return addUp(sums);
  }

  template <int Lanes, int Count>
  [[gnu::always_inline]] static float addUp(Floats<Lanes> (&vectors)[Count]) {
    float total = 0;
#pragma unroll
    for (int i = 0; i < Count * Lanes; ++i)
      total += vectors[i / Lanes][i % Lanes];
    return total;
  }

  int lanes;
  float (*runMultiplyAdds)(float);
  float (*runRead)(const std::byte *, int64_t, bool);
};

} // namespace

#ifdef __x86_64__
[[gnu::target("avx512f")]] static float multiplyAddAvx512(float factor) {
  return Loops::multiplyAdd<16>(factor);
}
[[gnu::target("avx512f")]] static float
readAvx512(const std::byte *memory, int64_t bytes, bool isOneStream) {
  return Loops::read<16>(memory, bytes, isOneStream);
}
[[gnu::target("avx2,fma")]] static float multiplyAddAvx2(float factor) {
  return Loops::multiplyAdd<8>(factor);
}
[[gnu::target("avx2,fma")]] static float
readAvx2(const std::byte *memory, int64_t bytes, bool isOneStream) {
  return Loops::read<8>(memory, bytes, isOneStream);
}
#endif

static Loops getWidestLoops() {
#ifdef __x86_64__
  if (getHostInstructionSet() == InstructionSet::Avx512)
    return {16, multiplyAddAvx512, readAvx512};
  if (getHostInstructionSet() == InstructionSet::Avx2)
    return {8, multiplyAddAvx2, readAvx2};
#endif
  return {4, Loops::multiplyAdd<4>, Loops::read<4>};
}

static void multiplyAdds(benchmark::State &state) {
  Loops loops = getWidestLoops();
  int threads = getThreadCount();
  while (state.KeepRunning())
    shareOut(threads, threads, [&](int64_t, int64_t, int) {
      benchmark::DoNotOptimize(loops.runMultiplyAdds(0.5F));
    });
  state.counters["flops"] = {2.0 * threads * loops.lanes * chainCount *
                                 stepCount,
                             benchmark::Counter::kIsIterationInvariantRate};
}

/// Calls `work(offset, bytes)` on each thread's share of the memory.
template <typename Work>
static void shareMemory(Work work) {
  constexpr int64_t pageBytes = 4096;
  shareOut(memoryBytes / pageBytes, getThreadCount(),
           [&](int64_t begin, int64_t end, int) {
             work(begin * pageBytes, (end - begin) * pageBytes);
           });
}

static Buffer makeZeros() {
  Buffer buffer(memoryBytes);
  std::memset(buffer.data(), 0, memoryBytes);
  return buffer;
}

static void readMemory(benchmark::State &state, bool isOneStream) {
  Loops loops = getWidestLoops();
  Buffer source = makeZeros();
  while (state.KeepRunning())
    shareMemory([&](int64_t offset, int64_t bytes) {
      benchmark::DoNotOptimize(
          loops.runRead(source.data() + offset, bytes, isOneStream));
    });
  state.SetBytesProcessed(state.iterations() * memoryBytes);
}

static void copyMemory(benchmark::State &state) {
  Buffer source = makeZeros(), target = makeZeros();
  while (state.KeepRunning())
    shareMemory([&](int64_t offset, int64_t bytes) {
      std::memcpy(target.data() + offset, source.data() + offset, bytes);
    });
  state.SetBytesProcessed(state.iterations() * 2 * memoryBytes);
}

void mps::bench::registerLimits() {
  add("limit/fma", multiplyAdds);
  add("limit/read/one_stream", readMemory, /*isOneStream=*/true);
  add("limit/read/four_streams", readMemory, /*isOneStream=*/false);
  add("limit/copy", copyMemory);
}
