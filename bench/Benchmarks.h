#ifndef MPS_BENCH_BENCHMARKS_H
#define MPS_BENCH_BENCHMARKS_H

#include <benchmark/benchmark.h>

namespace mps::bench {

void registerLimits();
void registerPrimitives();
void registerGraphs();

/// Rates come from the wall clock, since several threads do the work.
template <typename Function, typename... Arguments>
void add(const std::string &name, Function function,
         const Arguments &...arguments) {
  benchmark::RegisterBenchmark(name.c_str(), function, arguments...)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

} // namespace mps::bench

#endif // MPS_BENCH_BENCHMARKS_H
