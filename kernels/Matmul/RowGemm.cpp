// Products of one row, which wait for memory and so read their weights just
// once.

#include "kernels/Base/Threads.h"
#include "kernels/Matmul/CodeStrips.h"
#include "kernels/Matmul/Gemm.h"
#include "kernels/Matmul/GemmTasks.h"
#include <algorithm>
#include <array>

namespace mps {

using simd::stripColumns;

namespace {

class CodedRow final : public WeightedKernel {
public:
  CodedRow(const GemmProblem &problem, const simd::Routines &routines)
      : depth(problem.depth), columns(problem.columns),
        strips(problem.coding, depth, columns), name(routines.name),
        multiply(routines.getCodeFunction(strips.getFormat())),
        threadCount(
            chooseThreadCount(4.0 * depth * columns, gemmWorkPerThread)) {}

  std::string describe() const override { return name + " gemv, coded"; }
  Footprint getFootprint() const override {
    return {.packedWeightBytes = strips.getBytes()};
  }
  std::string getPackedForm() const override { return strips.getForm(); }
  bool takesEpilogue() const override { return true; }
  void packWeights(const void *weights, void *packed, void *) const override {
    strips.pack(weights, packed);
  }

  void run(const float *input, const void *weights, const Output &output,
           void *) const override {
    shareOut(
        strips.getCount(), threadCount, [&](int64_t begin, int64_t end, int) {
          std::array<float, simd::maxStrips * stripColumns> sums;
          for (int64_t strip = begin; strip < end; strip += simd::maxStrips) {
            simd::Strips own = strips.get(
                weights, strip, std::min(simd::maxStrips, end - strip));
            for (int64_t k = 0; k < depth; k += depthBlock)
              multiply({own, k, std::min(depthBlock, depth - k), input + k,
                        sums.data(), 0, k > 0});
            output.deliver(sums.data(), sums.size(), 0, 1, strip * stripColumns,
                           std::min(own.count * stripColumns,
                                    columns - strip * stripColumns));
          }
        });
  }

private:
  int64_t depth, columns;
  CodeStrips strips;
  std::string name;
  simd::CodeFunction multiply;
  int threadCount;
};

/// Threads share out the blocks of depth, so that each reads whole rows, and
/// their sums are then added in order.
class SweptRow final : public WeightedKernel {
public:
  SweptRow(const GemmProblem &problem, const simd::Routines &routines)
      : depth(problem.depth), columns(problem.columns),
        blockCount(divideUp(depth, depthBlock)), type(problem.rhsType),
        routines(routines), threadCount(chooseThreadCount(4.0 * depth * columns,
                                                          gemmWorkPerThread)) {}

  std::string describe() const override {
    return std::string(routines.name) + " gemv, unpacked";
  }
  Footprint getFootprint() const override {
    return {.runScratchBytes = floatBytes(blockCount * columns)};
  }
  bool takesEpilogue() const override { return true; }

  void run(const float *input, const void *weights, const Output &output,
           void *scratch) const override {
    // Their sums fill half of the first cache.
    constexpr int64_t maxVectors = 256;
    auto *sums = static_cast<float *>(scratch);
    int64_t vectors = columns / stripColumns;
    shareOut(
        blockCount * vectors, threadCount,
        [&](int64_t begin, int64_t end, int) {
          for (int64_t task = begin, count = 0; task < end; task += count) {
            int64_t k = task / vectors * depthBlock,
                    column = task % vectors * stripColumns;
            count =
                std::min({end - task, vectors - task % vectors, maxVectors});
            routines.sweepRows(
                type, {input + k,
                       static_cast<const std::byte *>(weights) +
                           (k * columns + column) * getByteWidth(type),
                       columns, std::min(depthBlock, depth - k),
                       count * stripColumns, sums + task * stripColumns});
          }
        });
    for (int64_t block = 1; block < blockCount; ++block)
      std::transform(sums, sums + columns, sums + block * columns, sums,
                     std::plus());
    output.deliver(sums, columns, 0, 1, 0, columns);
  }

private:
  int64_t depth, columns, blockCount;
  ElementType type;
  const simd::Routines &routines;
  int threadCount;
};

} // namespace

std::unique_ptr<WeightedKernel> createRowGemm(const GemmProblem &problem,
                                              const simd::Routines &routines) {
  constexpr int64_t minSweptColumns = 128;
  if (problem.rows != 1 || !problem.batch.empty() || problem.makeRows)
    return nullptr;
  if (problem.coding)
    return problem.depth % 8 == 0
               ? std::make_unique<CodedRow>(problem, routines)
               : nullptr;
  bool liesInRows = problem.rhsColumns.stride == 1 &&
                    problem.rhsDepth.stride == problem.columns &&
                    problem.rhsColumns.runLength == 0 &&
                    problem.rhsDepth.runLength == 0;
  if (problem.packsRhs || problem.rhsScale != 1 || !liesInRows ||
      problem.columns < minSweptColumns || problem.columns % stripColumns != 0)
    return nullptr;
  return std::make_unique<SweptRow>(problem, routines);
}

} // namespace mps
