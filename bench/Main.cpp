#include "bench/Benchmarks.h"

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv))
    return 2;
  mps::bench::registerLimits();
  mps::bench::registerPrimitives();
  mps::bench::registerGraphs();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
