#include "kernels/Primitive/Bands.h"

#include "kernels/Base/Layout.h"
#include "kernels/Base/Threads.h"
#include "kernels/Primitive/RowWindow.h"

namespace mps {

/// Fewer rows than this would not fill the register tiles.
static constexpr int64_t minBandRows = 24;

/// Threads whose rows meet both compute what their windows share. Up to this
/// share of the work, that costs less than waiting for each other's results.
static constexpr double maxRepeatedShare = 0.2;

std::optional<BandChain>
BandChain::create(std::span<const BandStage *const> candidates) {
  std::optional<BandChain> longest;
  BandChain chain;
  chain.threadCount = getThreadCount();
  for (const BandStage *code : candidates) {
    if (!code || chain.stages.size() == maxLength)
      break;
    chain.stages.push_back({code, code->getBandFacts()});
    chain.operandCount += chain.stages.back().facts.operandCount;
    if (chain.stages.size() == 1)
      continue;
    if (!chain.plan())
      break;
    longest = chain;
  }
  return longest;
}

/// False if the last stage should not have been added.
bool BandChain::plan() {
  size_t weightBytes = 0, stageScratchBytes = 0;
  for (const Stage &stage : stages) {
    weightBytes += stage.facts.weightBytes;
    stageScratchBytes = std::max(stageScratchBytes, stage.facts.scratchBytes);
  }
  auto cacheBytes = static_cast<size_t>(getL2Bytes());
  const RowMap &rows = stages.back().facts.rows;
  int64_t maxBandCount = rows.rowCount / minBandRows;
  bandCount = threadCount;
  if (stages.end()[-2].facts.rows.resultColumns != rows.inputColumns ||
      weightBytes > 2 * cacheBytes || bandCount > maxBandCount ||
      getRepeatedShare() > maxRepeatedShare)
    return false;
  // The lines that bands share do not shrink with them, so the windows may stay
  // larger than the cache.
  while ((operandsOffset = placeWindows()) > cacheBytes) {
    int64_t more = divideUp(bandCount, 4 * threadCount) * threadCount;
    if (bandCount + more > maxBandCount)
      break;
    bandCount += more;
  }
  if (operandsOffset > 2 * cacheBytes)
    return false;
  stageScratchOffset =
      operandsOffset + alignScratch(operandCount * sizeof(void *));
  threadScratchBytes = stageScratchOffset + alignScratch(stageScratchBytes);
  return true;
}

double BandChain::getRepeatedShare() const {
  double needed = 0, done = 0;
  for (const Stage &stage : stages)
    needed += stage.facts.multiplyAddCount;
  for (int thread = 0; thread < threadCount; ++thread) {
    Ranges needs = findNeeds(getBands(bandCount * thread / threadCount,
                                      bandCount * (thread + 1) / threadCount));
    for (size_t i = 0; i < stages.size(); ++i)
      done += static_cast<double>(stages[i].facts.multiplyAddCount) *
              needs[i].size() / stages[i].facts.rows.rowCount;
  }
  return done / needed - 1;
}

/// Gives the bytes that the windows take in all.
size_t BandChain::placeWindows() {
  std::array<int64_t, maxLength> heights{};
  for (int64_t band = 0; band < bandCount; ++band) {
    Ranges needs = findNeeds(getBands(band, band + 1));
    for (size_t i = 0; i < stages.size(); ++i)
      heights[i] = std::max(heights[i], needs[i].size());
  }
  size_t bytes = 0;
  for (size_t i = 0; i + 1 < stages.size(); ++i) {
    stages[i].windowOffset = bytes;
    bytes += alignScratch(
        floatBytes(heights[i] * stages[i].facts.rows.resultColumns));
  }
  return bytes;
}

RowRange BandChain::getBands(int64_t begin, int64_t end) const {
  int64_t rows = stages.back().facts.rows.rowCount;
  return {rows * begin / bandCount, rows * end / bandCount};
}

/// The rows that each stage's window must hold for the last to give `result`.
BandChain::Ranges BandChain::findNeeds(RowRange result,
                                       const Ranges &held) const {
  Ranges needs;
  needs[stages.size() - 1] = result;
  for (size_t i = stages.size() - 1; i > 0; --i)
    if (RowRange missing = findMissing(held[i], needs[i]); missing.size() > 0)
      needs[i - 1] = stages[i].facts.rows.getInputRows(missing);
  return needs;
}

void BandChain::runBands(int64_t begin, int64_t end,
                         std::span<void *const> operands, std::byte *scratch,
                         std::span<Duration> times) const {
  using Clock = std::chrono::steady_clock;
  auto *ownOperands = reinterpret_cast<void **>(scratch + operandsOffset);
  std::ranges::copy(operands, ownOperands);
  Ranges held;
  for (int64_t band = begin; band < end; ++band) {
    Ranges needs = findNeeds(getBands(band, band + 1), held);
    void **next = ownOperands;
    for (size_t i = 0; i < stages.size(); ++i) {
      const Stage &stage = stages[i];
      std::span<void *const> own(next, stage.facts.operandCount);
      next += own.size();
      RowRange rows = needs[i];
      if (rows.size() == 0)
        continue;
      auto start = times.empty() ? Clock::time_point() : Clock::now();
      if (i + 1 < stages.size()) {
        std::byte *window = scratch + stage.windowOffset;
        size_t rowBytes = floatBytes(stage.facts.rows.resultColumns);
        rows = slide(window, rowBytes, held[i], rows);
        next[-1] = next[0] = findOrigin(window, rowBytes, held[i]);
      }
      if (rows.size() > 0)
        stage.code->runRows(own, rows, scratch + stageScratchOffset);
      if (!times.empty())
        times[i] += Clock::now() - start;
    }
  }
}

void BandChain::run(std::span<void *const> operands, void *scratch,
                    std::span<Duration> times) const {
  shareOut(bandCount, threadCount, [&](int64_t begin, int64_t end, int thread) {
    runBands(begin, end, operands,
             advanceBytes(scratch, thread * threadScratchBytes),
             times.first(thread == 0 ? times.size() : 0));
  });
}

} // namespace mps
