#include "kernels/Matmul/IntegerGemm.h"

#include "kernels/Base/Threads.h"
#include "kernels/Matmul/CodeStrips.h"
#include "kernels/Matmul/GemmTasks.h"
#include "kernels/Matmul/OneDnnGemm.h"
#include "kernels/Primitive/Operations.h"
#include <algorithm>
#include <array>

namespace mps {

/// A multiple of every tile's height, whose sums stay in the first cache.
static constexpr int64_t deliveredRows = 24;

namespace {

class IntegerGemm final : public WeightedKernel {
public:
  IntegerGemm(GemmProblem problem, const simd::IntegerRoutines &routines);

  std::string describe() const override {
    return std::string(routines.name) +
           (roundsRows ? " gemm, 8 x 4 bits" : " gemm, integer");
  }
  Footprint getFootprint() const override {
    return {.packedWeightBytes = strips.getBytes(),
            .runScratchBytes = threadCount * getThreadScratchBytes()};
  }
  std::string getPackedForm() const override { return strips.getForm(); }
  bool takesEpilogue() const override { return true; }
  void packWeights(const void *weights, void *packed, void *) const override {
    strips.pack(weights, packed);
  }
  void run(const float *input, const void *weights, const Output &output,
           void *scratch) const override;

private:
  /// A thread's scratch holds the sum of each row, and then any copies of the
  /// rows.
  size_t getRowSumsBytes() const {
    return alignScratch(4 * divideUp(problem.rows, blockCount));
  }
  size_t getThreadScratchBytes() const {
    return getRowSumsBytes() +
           (copiesRows
                ? alignScratch(rowBytes * divideUp(problem.rows, blockCount))
                : 0);
  }
  simd::IntegerProduct getRows(const void *input, RowRange rows, bool needsSums,
                               std::byte *scratch) const;
  void multiply(simd::IntegerProduct product, int64_t firstRow,
                int64_t firstColumn, const Output &output) const;

  GemmProblem problem;
  const simd::IntegerRoutines &routines;
  bool roundsRows;
  CodeStrips strips;
  bool copiesRows;
  int64_t rowBytes, blockCount;
  /// Tasks are of this many strips.
  int64_t taskStrips;
  int threadCount;
};

} // namespace

IntegerGemm::IntegerGemm(GemmProblem given,
                         const simd::IntegerRoutines &routines)
    : problem(std::move(given)), routines(routines),
      roundsRows(problem.coding.kind == WeightCoding::Kind::Blocks),
      strips(problem.coding, problem.depth, problem.columns, &routines),
      copiesRows(roundsRows || problem.makeRows || problem.depth % 4 != 0),
      rowBytes(strips.getPaddedDepth()) {
  require(problem.batch.empty() && problem.lhsDepthStride == 1,
          "one product of whole rows");
  require(roundsRows
              ? problem.coding.bits == 4 &&
                    problem.coding.blockSize % 16 == 0 && !problem.makeRows
              : problem.coding.bits == 8,
          "codes of 8 bits, or of 4 in blocks of whole vectors");
  if (roundsRows)
    rowBytes += problem.depth / problem.coding.blockSize *
                static_cast<int64_t>(sizeof(simd::BlockFacts));
  // Few rows take as long as reading the weights does.
  threadCount = chooseThreadCount(
      static_cast<double>(std::max<int64_t>(problem.rows, 8)) * problem.depth *
          problem.columns,
      2 * gemmWorkPerThread);
  taskStrips = problem.rows < deliveredRows ? 1 : simd::maxStrips;
  int64_t wanted = std::clamp(getL2Bytes() / 4 / rowBytes, 2 * deliveredRows,
                              16 * deliveredRows);
  blockCount =
      problem.rows < deliveredRows
          ? 1
          : chooseBlockCount(problem.rows, wanted,
                             divideUp(strips.getCount(), taskStrips),
                             problem.rows > problem.columns, threadCount);
}

simd::IntegerProduct IntegerGemm::getRows(const void *input, RowRange rows,
                                          bool needsSums,
                                          std::byte *scratch) const {
  auto *copy = reinterpret_cast<uint8_t *>(scratch + getRowSumsBytes());
  const uint8_t *bytes =
      static_cast<const uint8_t *>(input) + rows.begin * problem.depth;
  if (problem.makeRows)
    problem.makeRows(input, rows.begin, rows.size(), copy, rowBytes);
  for (int64_t row = 0; row < rows.size() && copiesRows && !problem.makeRows;
       ++row) {
    if (roundsRows)
      routines.roundRow(static_cast<const float *>(input) +
                            (rows.begin + row) * problem.depth,
                        problem.depth, problem.coding.blockSize,
                        copy + row * rowBytes);
    else
      std::memcpy(copy + row * rowBytes, bytes + row * problem.depth,
                  problem.depth);
  }
  simd::IntegerProduct product{.lhs = copiesRows ? copy : bytes,
                               .lhsStride = rowBytes,
                               .rows = rows.size(),
                               .depth = strips.getPaddedDepth()};
  if (needsSums) {
    auto *sums = reinterpret_cast<uint32_t *>(scratch);
    for (int64_t row = 0; row < rows.size(); ++row)
      sums[row] =
          routines.sumBytes(product.lhs + row * rowBytes, problem.depth);
    product.rowSums = sums;
  }
  return product;
}

void IntegerGemm::multiply(simd::IntegerProduct product, int64_t firstRow,
                           int64_t firstColumn, const Output &output) const {
  constexpr int64_t width = simd::maxStrips * simd::stripColumns;
  alignas(64) std::array<float, deliveredRows * width> sums;
  product.sums = sums.data();
  int64_t columns = std::min(product.strips.count * simd::stripColumns,
                             problem.columns - firstColumn);
  for (int64_t row = 0, count = product.rows; row < count;
       row += deliveredRows) {
    product.rows = std::min(deliveredRows, count - row);
    (roundsRows ? routines.multiplyBlocks : routines.multiply)(product);
    output.deliver(sums.data(), width, firstRow + row, product.rows,
                   firstColumn, columns);
    product.lhs += product.rows * rowBytes;
    product.rowSums += product.rowSums ? product.rows : 0;
  }
}

void IntegerGemm::run(const float *input, const void *weights,
                      const Output &output, void *scratch) const {
  int64_t panelCount = divideUp(strips.getCount(), taskStrips);
  bool needsSums = !roundsRows && strips.needsRowSums(weights);
  shareOut(
      blockCount * panelCount, threadCount,
      [&](int64_t begin, int64_t end, int thread) {
        for (int64_t block = begin / panelCount; block * panelCount < end;
             ++block) {
          RowRange rows = getPart({0, problem.rows}, block, blockCount);
          simd::IntegerProduct product =
              getRows(input, rows, needsSums,
                      advanceBytes(scratch, thread * getThreadScratchBytes()));
          int64_t last =
              std::min(end - block * panelCount, panelCount) * taskStrips;
          for (int64_t strip =
                   std::max<int64_t>(begin - block * panelCount, 0) *
                   taskStrips;
               strip < last; strip += simd::maxStrips) {
            product.strips = strips.get(
                weights, strip, std::min(simd::maxStrips, last - strip));
            multiply(product, rows.begin, strip * simd::stripColumns, output);
          }
        }
      });
}

std::unique_ptr<WeightedKernel>
createIntegerGemm(GemmProblem problem, const simd::IntegerRoutines &routines) {
  return std::make_unique<IntegerGemm>(std::move(problem), routines);
}

std::unique_ptr<WeightedKernel> createAnyGemm(GemmProblem problem,
                                              CodeLimits limits) {
  if (auto narrow = createOneDnnGemm(problem, limits))
    return narrow;
  if (problem.coding.kind == WeightCoding::Kind::Integer ||
      problem.coding.kind == WeightCoding::Kind::Blocks)
    return createIntegerGemm(
        std::move(problem), simd::getIntegerRoutines(limits.maxInstructionSet));
  if (auto forOneRow = createRowGemm(problem, getRoutines(limits)))
    return forOneRow;
  return createGemm(std::move(problem), getRoutines(limits));
}

} // namespace mps
