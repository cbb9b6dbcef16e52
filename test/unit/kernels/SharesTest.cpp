// Only two cores may be there to time, but the plans for many can be checked.

#include "bench/Cases.h"
#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Operations.h"
#include "kernels/Primitive/Output.h"
#include "kernels/Registry/Registry.h"
#include <algorithm>
#include <bit>
#include <gtest/gtest.h>
#include <map>
#include <mutex>
#include <thread>

namespace mps {
namespace {

struct Tally {
  std::mutex mutex;
  /// How many sums each thread gave.
  std::map<std::thread::id, int64_t> shares;
  /// Winograd's method computes whole tiles, even at an image's edge. So each
  /// is counted once, at its first line.
  int64_t tileSide = 0, imageWidth = 0;
  /// Of each sum's bits and its place, in any order.
  uint64_t hash = 0;
};

void addToTally(void *const *operands, const float *sums, int64_t stride,
                int64_t firstRow, int64_t rowCount, int64_t firstColumn,
                int64_t columnCount) {
  uint64_t hash = 0;
  for (int64_t row = 0; row < rowCount; ++row)
    for (int64_t column = 0; column < columnCount; ++column)
      hash += std::bit_cast<uint32_t>(sums[row * stride + column]) *
              static_cast<uint64_t>((firstRow + row) * 1'000'003 + firstColumn +
                                    column + 1);
  auto *tally = static_cast<Tally *>(operands[0]);
  std::scoped_lock lock(tally->mutex);
  if (tally->tileSide != 0)
    rowCount = firstRow / tally->imageWidth % tally->tileSide == 0;
  tally->shares[std::this_thread::get_id()] += rowCount * columnCount;
  tally->hash += hash;
}

void expectEvenShares(const Tally &tally, int threadCount, int64_t flopCount) {
  // Sums that were split along the depth all come from the thread that adds
  // them up.
  int64_t total = 0, largest = 0, used = std::ssize(tally.shares);
  for (auto [thread, share] : tally.shares) {
    total += share;
    largest = std::max(largest, share);
  }
  EXPECT_LE(used, threadCount);
  EXPECT_LE(static_cast<double>(largest * used) / static_cast<double>(total),
            1.15);
  if (flopCount > 200'000'000)
    EXPECT_GE(used * 4, threadCount * 3) << "leaves threads idle";
}

/// oneDNN makes its own plans. A limit keeps it out only on a larger CPU.
std::unique_ptr<Primitive> createOurs(const PrimitiveSpec &spec) {
  CodeLimits limits{InstructionSet::Avx2};
  std::unique_ptr<Primitive> primitive = createPrimitive(spec, limits);
  if (primitive->describe().starts_with(getRoutines(limits).name))
    return primitive;
  limits.isDeterministic = true;
  return createPrimitive(spec, limits);
}

TEST(Shares, AreEvenAndGiveTheSameBitsOnUpTo64Threads) {
  for (auto [name, spec] : bench::getPrimitiveCases()) {
    if (!getContraction(spec))
      continue;
    std::visit(
        [](auto &typed) {
          if constexpr (requires { typed.contraction; })
            typed.contraction.epilogueOperandCount = 1;
        },
        spec);
    std::vector<ContractionInput> operands = bench::getOperands(spec);
    Buffer input = bench::makeOperand(operands[0]),
           weights = bench::makeOperand(operands[1]);
    std::unique_ptr<Primitive> first;
    uint64_t expected = 0;
    for (int threadCount : {1, 2, 3, 6, 8, 12, 16, 24, 32, 48, 64}) {
      ScopedThreadCount threads(threadCount);
      std::unique_ptr<Primitive> primitive = createOurs(spec);
      SCOPED_TRACE(name + " by " + primitive->describe() + " on " +
                   std::to_string(threadCount));
      Tally tally;
      if (std::string code = primitive->describe();
          code.find("winograd") != std::string::npos) {
        tally.tileSide = code.back() - '0';
        tally.imageWidth = getContraction(spec)->sumsShape[2];
      }
      std::vector<void *> live = {input.data(), weights.data(),
                                  reinterpret_cast<void *>(addToTally), &tally};
      if (first && !first->getPackedForm().empty() &&
          first->getPackedForm() == primitive->getPackedForm())
        primitive->adoptPackedInputs(first->getPackedInputs());
      else
        primitive->pack(live);
      Buffer scratch(primitive->getScratchBytes());
      primitive->run(live, scratch.data());
      expectEvenShares(tally, threadCount, primitive->getFlopCount());
      if (first) {
        EXPECT_EQ(tally.hash, expected);
        continue;
      }
      expected = tally.hash;
      first = std::move(primitive);
    }
  }
}

} // namespace

} // namespace mps
