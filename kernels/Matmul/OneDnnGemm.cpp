#include "kernels/Matmul/OneDnnGemm.h"

#include "kernels/Base/Threads.h"
#include "kernels/OneDnn/OneDnn.h"
#include "kernels/OneDnn/OneDnnChoice.h"
#include "kernels/Primitive/Operations.h"
#include <algorithm>
#include <numeric>

namespace mps {

namespace {

class BF16Gemm final : public WeightedKernel {
public:
  explicit BF16Gemm(const GemmProblem &problem)
      : count(problem.rows * problem.depth),
        product(onednn::createNarrowMatmul(
            ElementType::BF16, problem.rows,
            {{problem.depth, problem.columns},
             {problem.rhsDepth.stride, problem.rhsColumns.stride}})) {}

  std::string describe() const override { return product->describe(); }
  Footprint getFootprint() const override {
    Footprint footprint = product->getFootprint();
    footprint.runScratchBytes += alignScratch(2 * count);
    return footprint;
  }
  void packWeights(const void *weights, void *packed,
                   void *scratch) const override {
    product->packWeights(weights, packed, scratch);
  }

  void run(const float *input, const void *weights, const Output &output,
           void *scratch) const override {
    shareOut(count, getThreadCount(), [&](int64_t begin, int64_t end, int) {
      const auto *words = reinterpret_cast<const std::byte *>(input);
      auto *halves = static_cast<uint16_t *>(scratch);
      for (int64_t i = begin; i < end; ++i) {
        uint32_t bits = 0;
        std::memcpy(&bits, words + floatBytes(i), sizeof(bits));
        halves[i] = bits >> 16;
      }
    });
    product->run(static_cast<const float *>(scratch), weights, output,
                 advanceBytes(scratch, alignScratch(2 * count)));
  }

private:
  int64_t count;
  std::unique_ptr<WeightedKernel> product;
};

/// oneDNN multiplies the bytes by the codes less 128, and the zeros are taken
/// off afterwards.
class ByteGemm final : public WeightedKernel {
public:
  explicit ByteGemm(const GemmProblem &problem)
      : problem(problem),
        product(onednn::createNarrowMatmul(
            ElementType::UI8, problem.rows,
            Layout::columnMajor({problem.depth, problem.columns}))),
        inner(product->getFootprint()) {}

  std::string describe() const override {
    return product->describe() + ", integer";
  }
  bool takesEpilogue() const override { return true; }
  Footprint getFootprint() const override {
    return {getColumnFactsBytes() + inner.packedWeightBytes,
            getCodesBytes() + inner.packScratchBytes,
            getSumsBytes() + getRowsBytes() + inner.runScratchBytes};
  }
  void packWeights(const void *weights, void *packed,
                   void *scratch) const override;
  void run(const float *input, const void *weights, const Output &output,
           void *scratch) const override;

private:
  /// What each column's sums start at, and then each one's zero less 128.
  size_t getColumnFactsBytes() const {
    return alignScratch(8 * problem.columns);
  }
  size_t getCodesBytes() const {
    return alignScratch(problem.columns * problem.depth);
  }
  size_t getSumsBytes() const {
    return alignScratch(4 * problem.rows * problem.columns);
  }
  size_t getRowsBytes() const {
    return problem.makeRows ? alignScratch(problem.rows * problem.depth) : 0;
  }

  GemmProblem problem;
  std::unique_ptr<WeightedKernel> product;
  Footprint inner;
};

} // namespace

void ByteGemm::packWeights(const void *weights, void *packed,
                           void *scratch) const {
  int64_t depth = problem.depth, columns = problem.columns;
  const auto *codes = static_cast<const uint8_t *>(weights);
  auto *facts = static_cast<uint32_t *>(packed);
  for (int64_t column = 0; column < columns; ++column) {
    float given = 0;
    copyUnalignedFloats(codes + columns * depth + floatBytes(column), 1,
                        &given);
    auto zero = static_cast<uint32_t>(static_cast<int32_t>(given));
    const uint8_t *own = codes + column * depth;
    facts[column] = static_cast<uint32_t>(problem.coding.zero) *
                    (zero * static_cast<uint32_t>(depth) -
                     std::accumulate(own, own + depth, 0U));
    facts[columns + column] = zero - 128;
  }
  std::transform(codes, codes + columns * depth,
                 static_cast<uint8_t *>(scratch),
                 [](uint8_t code) { return code ^ 128; });
  product->packWeights(scratch, advanceBytes(packed, getColumnFactsBytes()),
                       advanceBytes(scratch, getCodesBytes()));
}

void ByteGemm::run(const float *input, const void *weights,
                   const Output &output, void *scratch) const {
  int64_t depth = problem.depth, columns = problem.columns;
  const auto *rows = reinterpret_cast<const uint8_t *>(input);
  if (problem.makeRows) {
    std::byte *copy = advanceBytes(scratch, getSumsBytes());
    shareOut(problem.rows, getThreadCount(),
             [&](int64_t begin, int64_t end, int) {
               problem.makeRows(input, begin, end - begin, copy + begin * depth,
                                depth);
             });
    rows = reinterpret_cast<const uint8_t *>(copy);
  }
  auto *sums = static_cast<float *>(scratch);
  product->run(reinterpret_cast<const float *>(rows),
               static_cast<const std::byte *>(weights) + getColumnFactsBytes(),
               {columns, sums},
               advanceBytes(scratch, getSumsBytes() + getRowsBytes()));
  const auto *starts = static_cast<const uint32_t *>(weights),
             *zeros = starts + columns;
  bool needsRowSums = std::any_of(zeros, zeros + columns, std::identity());
  shareOut(problem.rows, getThreadCount(),
           [&, columns](int64_t begin, int64_t end, int) {
             for (int64_t row = begin; row < end; ++row) {
               uint32_t rowSum =
                   needsRowSums ? std::accumulate(rows + row * depth,
                                                  rows + (row + 1) * depth, 0U)
                                : 0;
               uint32_t *own = static_cast<uint32_t *>(scratch) + row * columns;
               for (int64_t column = 0; column < columns; ++column)
                 own[column] += starts[column] - rowSum * zeros[column];
               output.deliver(sums + row * columns, columns, row, 1, 0,
                              columns);
             }
           });
}

std::unique_ptr<WeightedKernel> createOneDnnGemm(const GemmProblem &problem,
                                                 CodeLimits limits) {
  // Fewer rows wait for memory, and do not fill a tile of AMX.
  constexpr int64_t minRows = 16, minSide = 32;
  if (problem.rows < minRows ||
      std::min(problem.depth, problem.columns) < minSide ||
      !problem.batch.empty() || problem.lhsDepthStride != 1)
    return nullptr;
  if (problem.coding.kind == WeightCoding::Kind::Integer &&
      choosesOneDnn(KernelCase::Integers, limits))
    return std::make_unique<ByteGemm>(problem);
  if (problem.holdsBF16 && problem.packsRhs &&
      problem.rhsType == ElementType::BF16 &&
      choosesOneDnn(KernelCase::BF16, limits))
    return std::make_unique<BF16Gemm>(problem);
  return nullptr;
}

} // namespace mps
