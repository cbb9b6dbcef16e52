#include "kernels/Base/Threads.h"

#include "kernels/Base/PrivateMemory.h"
#include "kernels/OneDnn/OneDnn.h"
#include "kernels/Registry/Registry.h"
#include "test/unit/kernels/Harness.h"

#include <filesystem>
#include <sched.h>
#include <thread>

using namespace mps;
using namespace mps::test;

/// OpenMP reads its settings once, so this has `measure` run in a new process
/// and report through the exit status.
static void expectInNewProcess(int (*measure)(), int expected) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::_Exit(measure()), testing::ExitedWithCode(expected), "");
}

static int countThreadsOfProcess() {
  std::filesystem::directory_iterator tasks("/proc/self/task");
  return static_cast<int>(std::distance(begin(tasks), end(tasks)));
}

TEST(Threads, ScopeRestoresTheCount) {
  ScopedThreadCount outer(3);
  {
    ScopedThreadCount inner(5);
    EXPECT_EQ(getThreadCount(), 5);
  }
  EXPECT_EQ(getThreadCount(), 3);
}

TEST(Threads, CountMustBePositive) {
  EXPECT_THROW(setThreadCount(0), std::invalid_argument);
}

TEST(Threads, DefaultFollowsTheEnvironment) {
  expectInNewProcess(
      [] {
        setenv("OMP_NUM_THREADS", "7", /*overwrite=*/1);
        return getThreadCount();
      },
      7);
}

TEST(Threads, DefaultFollowsTheAffinityMask) {
  expectInNewProcess(
      [] {
        unsetenv("OMP_NUM_THREADS");
        cpu_set_t cpus;
        CPU_ZERO(&cpus);
        CPU_SET(sched_getcpu(), &cpus);
        sched_setaffinity(0, sizeof(cpus), &cpus);
        return getThreadCount();
      },
      1);
}

TEST(Threads, BindingLeavesEveryCpuToThePool) {
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof(cpus), &cpus);
  setenv("OMP_PROC_BIND", "true", /*overwrite=*/1);
  expectInNewProcess(
      [] {
        unsetenv("OMP_NUM_THREADS");
        return std::min(getThreadCount(), 2);
      },
      std::min(CPU_COUNT(&cpus), 2));
  unsetenv("OMP_PROC_BIND");
}

TEST(Threads, OneDnnSharesOurPool) {
  EXPECT_TRUE(onednn::sharesOurThreads());
  expectInNewProcess(
      [] {
        setThreadCount(3);
        // This softmax runs oneDNN's parallel code, and then our own.
        setenv("MPS_KERNELS", "onednn", /*replace=*/1);
        runPrimitive(SoftmaxSpec{{512, 512}}, {smallIntegers({512, 512}, 1)});
        return countThreadsOfProcess();
      },
      3);
}

TEST(Threads, SmallWorkStaysOnOneThread) {
  expectInNewProcess(
      [] {
        setThreadCount(3);
        runPrimitive(SoftmaxSpec{{8, 16}}, {smallIntegers({8, 16}, 1)});
        return countThreadsOfProcess();
      },
      1);
}

TEST(Threads, CallersWithOtherCountsShareAPrimitive) {
  constexpr int64_t size = 96;
  Shape shape{size, size};
  MatmulSpec spec{makeContraction(shape, shape, shape)};
  spec.contraction.weights.isPacked = true;
  ScopedThreadCount threads(2);
  std::unique_ptr<Primitive> primitive = createPrimitive(spec);
  Floats ones(size * size, 1);
  primitive->pack(std::vector<void *>{nullptr, ones.data(), nullptr});

  std::vector<std::jthread> callers;
  for (int count : {1, 2, 5})
    callers.emplace_back([&, count] {
      setThreadCount(count);
      Floats input(size * size, static_cast<float>(count)), result(size * size);
      PrivateMemory scratch(primitive->getScratchBytes());
      for (int run = 0; run < 20; ++run) {
        primitive->run(
            std::vector<void *>{input.data(), nullptr, result.data()},
            scratch.data());
        EXPECT_EQ(result, Floats(size * size, input[0] * size));
      }
      EXPECT_EQ(getThreadCount(), count);
    });
}
