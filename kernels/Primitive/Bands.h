// Runs a chain of primitives over one band of rows after another, so that the
// tensors between them stay in the cache of the core that made them.

#ifndef MPS_KERNELS_PRIMITIVE_BANDS_H
#define MPS_KERNELS_PRIMITIVE_BANDS_H

#include "kernels/Primitive/RowMap.h"

#include <array>
#include <chrono>
#include <optional>

namespace mps {

/// A primitive that can compute some rows of its result, on the calling thread.
class BandStage {
public:
  struct Facts {
    RowMap rows;
    size_t operandCount, weightBytes, scratchBytes;
    int64_t multiplyAddCount;
  };

  virtual Facts getBandFacts() const = 0;

  /// The operands are those of Primitive::run. Of the first, only the rows that
  /// RowMap gives are read, and of the last only `rows` are written.
  virtual void runRows(std::span<void *const> operands, RowRange rows,
                       void *scratch) const = 0;

protected:
  ~BandStage() = default;
};

class BandChain {
public:
  using Duration = std::chrono::steady_clock::duration;
  static constexpr size_t maxLength = 8;
  /// A smaller tensor between two stages stays in any cache.
  static constexpr int64_t minTensorBytes = 32 << 10;

  /// Chains as many of the first candidates as gain by it, if two or more do.
  /// The first operand of each must be the result of the one before.
  static std::optional<BandChain>
  create(std::span<const BandStage *const> candidates);

  size_t getLength() const { return stages.size(); }
  size_t getOperandCount() const { return operandCount; }
  size_t getScratchBytes() const { return threadCount * threadScratchBytes; }

  /// `operands` are those of each stage in turn. The results of all but the
  /// last stage are not written. `times`, unless it is empty, gains the time
  /// that one thread spends in each stage.
  void run(std::span<void *const> operands, void *scratch,
           std::span<Duration> times = {}) const;

private:
  struct Stage {
    const BandStage *code;
    BandStage::Facts facts;
    /// Where in a thread's scratch the rows of its result are kept.
    size_t windowOffset = 0;
  };
  using Ranges = std::array<RowRange, maxLength>;

  bool plan();
  double getRepeatedShare() const;
  size_t placeWindows();
  RowRange getBands(int64_t begin, int64_t end) const;
  Ranges findNeeds(RowRange result, const Ranges &held = {}) const;
  void runBands(int64_t begin, int64_t end, std::span<void *const> operands,
                std::byte *scratch, std::span<Duration> times) const;

  std::vector<Stage> stages;
  int threadCount = 1;
  int64_t bandCount = 1;
  size_t operandCount = 0;
  // A thread's scratch holds the windows, its operands, and a stage's scratch.
  size_t operandsOffset = 0, stageScratchOffset = 0, threadScratchBytes = 0;
};

} // namespace mps

#endif // MPS_KERNELS_PRIMITIVE_BANDS_H
