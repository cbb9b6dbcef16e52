// Each thread takes a block of queries through both products and the softmax
// between them. Only that block's scores are ever in memory, and every element
// has the bits that the three steps would give it apart.

#include "kernels/Attention/HiddenKeys.h"
#include "kernels/Base/Threads.h"
#include "kernels/Matmul/Gemm.h"
#include "kernels/Primitive/Operations.h"
#include "kernels/Primitive/RowWindow.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace mps {

/// Fewer rows would not pay for streaming the keys and the values past them.
static constexpr int64_t minBlockRows = 24, maxBlockRows = 96;

/// Below this many multiply-adds, waking a thread costs more than it saves.
static constexpr int64_t minParallelWork = 60'000;

/// Fewer keys are not worth a search for hidden ones.
static constexpr int64_t minMaskedKeys = 256;

/// NaN if any element is.
static float findLargestMagnitude(const simd::Routines &routines,
                                  ElementType type, const void *elements,
                                  int64_t count) {
  auto search = [&](auto word) {
    using Word = decltype(word);
    Word largest = 0;
    for (int64_t i = 0; i < count; ++i) {
      std::memcpy(&word,
                  static_cast<const std::byte *>(elements) + i * sizeof(Word),
                  sizeof(Word));
      largest =
          std::max<Word>(largest, word & std::numeric_limits<Word>::max());
    }
    float magnitude = 0;
    routines.widen(type, &largest, 1, &magnitude);
    return magnitude;
  };
  return type == ElementType::F32 ? search(int32_t()) : search(int16_t());
}

namespace {

/// One of the two products. Rows count through the whole batch.
struct Product {
  explicit Product(const MatmulSpec &spec) : whole(getGemmProblem(spec)) {
    require(!spec.transposeLhs && !spec.contraction.input.isPacked &&
                !spec.contraction.weights.isPacked,
            "attention on operands that are as they come");
  }

  void plan(int64_t blockRows, const simd::Routines &routines) {
    GemmProblem block = whole;
    block.rows = blockRows;
    block.batch.clear();
    block.packsRhs = whole.rows > blockRows;
    gemm = createGemm(block, routines);
    footprint = gemm->getFootprint();
  }

  GemmPlace locate(int64_t row) const { return whole.locate(row / whole.rows); }

  GemmProblem whole;
  std::unique_ptr<GemmKernel> gemm;
  WeightedKernel::Footprint footprint;
};

/// A thread's current matrix of keys or of values.
struct HeldMatrix {
  /// Gives what the product's GEMM takes as its weights for this row.
  const void *get(const Product &product, const void *all, int64_t row) {
    const std::byte *wanted =
        static_cast<const std::byte *>(all) +
        product.locate(row).rhs * getByteWidth(product.whole.rhsType);
    bool isPacked = product.footprint.packedWeightBytes != 0;
    if (wanted != source) {
      source = wanted;
      largest.reset();
      if (isPacked)
        product.gemm->packWeights(source, packed, nullptr);
    }
    return isPacked ? packed : source;
  }

  float getLargestMagnitude(const Product &product,
                            const simd::Routines &routines) {
    if (!largest)
      largest =
          findLargestMagnitude(routines, product.whole.rhsType, source,
                               product.whole.depth * product.whole.columns);
    return *largest;
  }

  std::byte *packed;
  const std::byte *source = nullptr;
  std::optional<float> largest;
};

class Attention final : public Primitive {
public:
  Attention(const AttentionSpec &spec, CodeLimits limits);

  std::string describe() const override {
    return scores.gemm->describe() + (skipsHiddenKeys ? ", masked" : "");
  }
  int64_t getFlopCount() const override {
    return 2 * rowCount * keyCount *
           (scores.whole.depth + context.whole.columns);
  }
  size_t getScratchBytes() const override {
    return threadCount * offsets.back();
  }

  void run(std::span<void *const> operands, void *scratch) const override {
    shareOut(rowCount / groupRows * blocksInGroup, threadCount,
             [&](int64_t begin, int64_t end, int thread) {
               runBlocks(operands, begin, end,
                         advanceBytes(scratch, thread * offsets.back()));
             });
  }

private:
  /// The parts of a thread's scratch.
  enum Part : uint8_t { Block, Row, Keys, Values, Gemm, Operands, PartCount };

  void runBlocks(std::span<void *const> operands, int64_t begin, int64_t end,
                 std::byte *scratch) const;
  int64_t findDepth(const float *weights, int64_t rows,
                    HeldMatrix &values) const;
  HiddenKeys computeScores(const float *queries, const void *allKeys,
                           HeldMatrix &keys, const Output &output,
                           RowRange rows, float *block,
                           std::byte *scratch) const;

  const simd::Routines &routines;
  Product scores, context;
  /// Of the scores', the weights' and the context's epilogue.
  std::array<size_t, 3> epilogueInputCounts;
  int64_t rowCount, keyCount;
  /// The rows of a group have one matrix of keys, and one of values.
  int64_t groupRows, blocksInGroup;
  bool skipsHiddenKeys;
  int threadCount;
  std::array<size_t, PartCount + 1> offsets;
};

} // namespace

Attention::Attention(const AttentionSpec &spec, CodeLimits limits)
    : routines(getRoutines(limits)), scores(spec.scores), context(spec.context),
      epilogueInputCounts{spec.scores.contraction.epilogueOperandCount,
                          spec.weightsEpilogueOperandCount,
                          spec.context.contraction.epilogueOperandCount},
      rowCount(multiplyAll(spec.scores.contraction.sumsShape) /
               scores.whole.columns),
      keyCount(scores.whole.columns),
      groupRows(std::gcd(scores.whole.rows, context.whole.rows)),
      skipsHiddenKeys(spec.hasMask && keyCount >= minMaskedKeys &&
                      groupRows >= minBlockRows) {
  require(context.whole.depth == keyCount &&
              multiplyAll(spec.context.contraction.sumsShape) ==
                  rowCount * context.whole.columns &&
              multiplyAll(spec.context.contraction.input.shape) ==
                  rowCount * keyCount,
          "a row of the context for each row of scores");
  for (size_t &count : epilogueInputCounts)
    count -= count > 0;
  threadCount = getFlopCount() / 2 < minParallelWork ? 1 : getThreadCount();

  int64_t wanted = std::clamp<int64_t>(getL2Bytes() / 3 / floatBytes(keyCount),
                                       minBlockRows, maxBlockRows);
  int64_t groupCount = rowCount / groupRows;
  blocksInGroup = divideUp(groupRows, wanted);
  while (groupCount * blocksInGroup % threadCount != 0 &&
         groupCount * blocksInGroup < 8 * threadCount &&
         blocksInGroup < groupRows)
    ++blocksInGroup;
  int64_t blockRows = divideUp(groupRows, blocksInGroup);

  ScopedThreadCount alone(1);
  scores.plan(blockRows, routines);
  context.plan(blockRows, routines);
  std::array<size_t, PartCount> sizes{
      floatBytes(blockRows * keyCount),
      floatBytes(keyCount),
      scores.footprint.packedWeightBytes,
      context.footprint.packedWeightBytes,
      std::max(scores.footprint.rowScratchBytes,
               context.footprint.rowScratchBytes),
      sizeof(void *) *
          (std::reduce(epilogueInputCounts.begin(), epilogueInputCounts.end()) +
           epilogueInputCounts.size())};
  offsets[0] = 0;
  for (size_t part = 0; part < PartCount; ++part)
    offsets[part + 1] = offsets[part] + alignScratch(sizes[part]);
}

/// How many keys count for these rows. A causal mask leaves the later ones a
/// weight of 0, which adds nothing unless a value is infinite or NaN.
int64_t Attention::findDepth(const float *weights, int64_t rows,
                             HeldMatrix &values) const {
  int64_t depth = 1;
  for (int64_t row = rows; row-- > 0;) {
    int64_t end = keyCount;
    // A block at a time, which the compiler can vectorise.
    for (; end - simd::fixedLanes >= depth; end -= simd::fixedLanes) {
      uint32_t bits = 0;
      for (int64_t key = end - simd::fixedLanes; key < end; ++key)
        bits |= std::bit_cast<uint32_t>(weights[row * keyCount + key]);
      if (bits != 0)
        break;
    }
    depth = end;
  }
  return depth == keyCount ||
                 std::isfinite(values.getLargestMagnitude(context, routines))
             ? depth
             : keyCount;
}

/// Leaves out the trailing keys that cannot count, such as a causal mask hides.
HiddenKeys Attention::computeScores(const float *queries, const void *allKeys,
                                    HeldMatrix &keys, const Output &output,
                                    RowRange rows, float *block,
                                    std::byte *scratch) const {
  const void *matrix = keys.get(scores, allKeys, rows.begin);
  int64_t depth = scores.whole.depth;
  if (skipsHiddenKeys) {
    // Twice the exact bound covers the roundings of any sum that can be run.
    float largestSum = 2 * static_cast<float>(depth) *
                       findLargestMagnitude(routines, ElementType::F32,
                                            queries + rows.begin * depth,
                                            rows.size() * depth) *
                       (keys.getLargestMagnitude(scores, routines) *
                        std::abs(scores.whole.rhsScale));
    HiddenKeys hidden(keyCount);
    if (std::isfinite(largestSum))
      hidden.find(output, rows, block, largestSum);
    scores.gemm->runPart(queries, matrix, output, rows,
                         hidden.getVisibleCount(), depth, scratch);
    if (hidden.vanishIn(block, rows.size()))
      return hidden;
  }
  scores.gemm->runRows(queries, matrix, output, rows, scratch);
  return HiddenKeys(keyCount);
}

void Attention::runBlocks(std::span<void *const> operands, int64_t begin,
                          int64_t end, std::byte *scratch) const {
  ScopedThreadCount alone(1);
  auto getPart = [&](Part part) { return scratch + offsets[part]; };
  auto *block = reinterpret_cast<float *>(getPart(Block));
  auto *oneRow = reinterpret_cast<float *>(getPart(Row));
  HeldMatrix keys{getPart(Keys)}, values{getPart(Values)};

  // An epilogue finds its result after its inputs, and that differs by block.
  std::array<Output, 3> outputs{
      {{keyCount}, {keyCount}, {context.whole.columns}}};
  std::array<void **, 3> targets{};
  auto **list = reinterpret_cast<void **>(getPart(Operands));
  auto input = operands.begin() + 3;
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i].epilogue =
        reinterpret_cast<EpilogueFunction>(operands.last(4)[i]);
    outputs[i].epilogueOperands = list;
    targets[i] = std::copy_n(input, epilogueInputCounts[i], list);
    input += epilogueInputCounts[i];
    list = targets[i] + 1;
  }
  auto aim = [&](size_t i, void *target) {
    *targets[i] = target;
    if (!outputs[i].epilogue)
      outputs[i].matrix = static_cast<float *>(target);
  };
  aim(2, operands.back());

  for (int64_t task = begin; task < end; ++task) {
    int64_t group = task / blocksInGroup, part = task % blocksInGroup;
    RowRange rows{group * groupRows + groupRows * part / blocksInGroup,
                  group * groupRows + groupRows * (part + 1) / blocksInGroup};
    float *origin = findOrigin(getPart(Block), floatBytes(keyCount), rows);
    aim(0, origin);
    aim(1, origin);

    GemmPlace place = scores.locate(rows.begin);
    const float *queries =
        findOrigin(advanceBytes(operands[0], floatBytes(place.lhs)),
                   floatBytes(scores.whole.depth), {place.row, place.row});
    HiddenKeys hidden = computeScores(queries, operands[1], keys, outputs[0],
                                      rows, block, getPart(Gemm));

    for (int64_t i = 0; i < rows.size(); ++i) {
      float *row = block + i * keyCount;
      float *weights = outputs[1].epilogue ? oneRow : row;
      routines.softmax({row, weights, hidden.getVisibleCount(), 1, 1,
                        i + 1 < rows.size() ? keyCount : 0});
      hidden.fill(weights);
      if (outputs[1].epilogue)
        outputs[1].deliver(oneRow, keyCount, rows.begin + i, 1, 0, keyCount);
    }

    const void *matrix = values.get(context, operands[2], rows.begin);
    // With few rows, checking the values would cost what it saves.
    int64_t depth = context.whole.rows < minBlockRows
                        ? keyCount
                        : findDepth(block, rows.size(), values);
    context.gemm->runPart(origin, matrix, outputs[2], rows,
                          context.whole.columns, depth, getPart(Gemm));
  }
}

std::unique_ptr<Primitive> create(const AttentionSpec &spec,
                                  CodeLimits limits) {
  return std::make_unique<Attention>(spec, limits);
}

} // namespace mps
