#include "test/unit/kernels/Harness.h"

#include "kernels/Base/PrivateMemory.h"
#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Output.h"
#include "kernels/Registry/Registry.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <random>

namespace mps::test {
namespace {

/// Memory that reads as NaN, followed by bytes that must stay untouched.
class GuardedMemory {
public:
  explicit GuardedMemory(size_t byteCount)
      : byteCount(byteCount), memory(byteCount + guardBytes) {
    spoil();
  }

  std::byte *data() const { return static_cast<std::byte *>(memory.data()); }
  void spoil() const { std::fill_n(data(), byteCount + guardBytes, rubbish); }
  bool isGuardIntact() const {
    return std::count(data() + byteCount, data() + byteCount + guardBytes,
                      rubbish) == guardBytes;
  }

private:
  static constexpr int guardBytes = 256;
  static constexpr std::byte rubbish{0xff};
  size_t byteCount;
  PrivateMemory memory;
};

} // namespace

Floats smallIntegers(const Shape &shape, unsigned seed) {
  std::mt19937 random(seed);
  Floats values(multiplyAll(shape));
  for (float &value : values)
    value = static_cast<float>(random() % 7) - 3;
  return values;
}

Floats fractions(const Shape &shape, unsigned seed) {
  std::mt19937 random(seed);
  Floats values(multiplyAll(shape));
  for (float &value : values)
    value = static_cast<float>(static_cast<int32_t>(random())) * 0x1p-31F;
  return values;
}

Shape unflatten(int64_t position, const Shape &shape) {
  Shape index(shape.size());
  for (size_t i = shape.size(); i-- > 0; position /= shape[i])
    index[i] = position % shape[i];
  return index;
}

int64_t flatten(const Shape &index, const Shape &shape) {
  int64_t position = 0;
  for (size_t i = 0; i < shape.size(); ++i)
    position = position * shape[i] + (shape[i] == 1 ? 0 : index[i]);
  return position;
}

Route::Route(int index) {
  using enum InstructionSet;
  constexpr std::array<InstructionSet, count> sets = {Any,      Any, Avx2,
                                                      Baseline, Any, Baseline};
  limits = {sets[index], /*isDeterministic=*/index >= 4};
  setenv("MPS_KERNELS", index == 1 ? "onednn" : "", /*replace=*/1);
}

Route::~Route() { unsetenv("MPS_KERNELS"); }

/// Narrow types keep only what small integers need.
static void encode(const Floats &values, ElementType type, std::byte *bytes) {
  for (float value : values) {
    auto bits = std::bit_cast<uint32_t>(value);
    if (type == ElementType::BF16)
      bits >>= 16;
    else if (type == ElementType::F16 && value != 0)
      bits =
          (bits >> 16 & 0x8000) | (((bits & 0x7fffffff) >> 13) - (112 << 10));
    std::memcpy(bytes, &bits, getByteWidth(type));
    bytes += getByteWidth(type);
  }
}

/// Takes the count of columns and the result, and stores the sums unchanged.
static void storeSums(void *const *operands, const float *sums, int64_t stride,
                      int64_t firstRow, int64_t rowCount, int64_t firstColumn,
                      int64_t columnCount) {
  int64_t columns = *static_cast<const int64_t *>(operands[0]);
  EXPECT_EQ(firstColumn % epilogueLanes, 0);
  EXPECT_TRUE(columnCount % epilogueLanes == 0 ||
              firstColumn + columnCount == columns);
  Output{columns, static_cast<float *>(operands[1])}.deliver(
      sums, stride, firstRow, rowCount, firstColumn, columnCount);
}

/// A softmax's are described as those of a contraction without weights.
static Contraction getOperands(const PrimitiveSpec &spec) {
  if (const Contraction *contraction = getContraction(spec))
    return *contraction;
  auto [outer, length, inner] = std::get<SoftmaxSpec>(spec).lines;
  return makeContraction({outer, length, inner}, {}, {outer, length, inner});
}

Floats runPrimitive(const PrimitiveSpec &spec,
                    const std::vector<Floats> &inputs, CodeLimits limits) {
  std::unique_ptr<Primitive> primitive = createPrimitive(spec, limits);
  Contraction operands = getOperands(spec);
  std::vector<GuardedMemory> copies;
  std::vector<void *> packed(inputs.size()),
      live(inputs.size() + 1 + operands.epilogueOperandCount);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const ContractionInput &input = i == 0 ? operands.input : operands.weights;
    std::byte *misaligned =
        copies.emplace_back(input.getByteCount() + 1).data() + 1;
    encode(inputs[i], input.type, misaligned);
    (input.isPacked ? packed : live)[i] = misaligned;
  }
  primitive->pack(packed);
  for (size_t i = 0; i < inputs.size(); ++i)
    if (packed[i])
      copies[i].spoil();

  int64_t count = multiplyAll(operands.sumsShape);
  GuardedMemory result(floatBytes(count));
  GuardedMemory scratch(primitive->getScratchBytes());
  live.back() = result.data();
  int64_t columns = operands.sumsShape.back();
  if (operands.epilogueOperandCount > 0) {
    live[2] = reinterpret_cast<void *>(storeSums);
    live[3] = &columns;
  }
  primitive->run(live, scratch.data());
  EXPECT_TRUE(result.isGuardIntact()) << primitive->describe();
  EXPECT_TRUE(scratch.isGuardIntact()) << primitive->describe();

  Floats values(count);
  if (count > 0)
    std::memcpy(values.data(), result.data(), floatBytes(count));
  return values;
}

static std::string describe(const PrimitiveSpec &spec, CodeLimits limits) {
  std::string text(getName(spec));
  Contraction operands = getOperands(spec);
  for (const ContractionInput &input : {operands.input, operands.weights})
    text += (input.isPacked ? " packed " : " ") +
            std::string(getName(input.type)) +
            testing::PrintToString(input.shape);
  if (const auto *convolution = std::get_if<ConvolutionSpec>(&spec))
    for (const WindowSpec &window : convolution->windows)
      text += " " + testing::PrintToString(window.getFields());
  return text + " by " + createPrimitive(spec, limits)->describe();
}

void expectResult(const PrimitiveSpec &spec, const std::vector<Floats> &inputs,
                  const Floats &expected) {
  // The choices take turns, since all their combinations would take minutes.
  static std::minstd_rand random;
  using enum ElementType;
  for (int index = 0; index < Route::count; ++index) {
    for (bool packsWeights : {false, true}) {
      PrimitiveSpec variant = spec;
      Contraction &operands =
          std::holds_alternative<MatmulSpec>(variant)
              ? std::get<MatmulSpec>(variant).contraction
              : std::get<ConvolutionSpec>(variant).contraction;
      Route route(index);
      operands.input.isPacked = random() % 4 == 0;
      operands.weights.isPacked = packsWeights;
      operands.weights.type = std::array{F32, F32, F16, BF16}[random() % 4];
      operands.epilogueOperandCount = random() % 2 == 0 ? 2 : 0;
      ASSERT_EQ(runPrimitive(variant, inputs, route.limits), expected)
          << describe(variant, route.limits);
    }
  }
}

void expectSameBits(const PrimitiveSpec &spec,
                    const std::vector<Floats> &inputs) {
  using enum InstructionSet;
  Floats first = runPrimitive(spec, inputs, {.isDeterministic = true});
  for (auto [set, threadCount] :
       {std::pair(Any, 1), {Any, 5}, {Avx2, 3}, {Baseline, 2}}) {
    ScopedThreadCount threads(threadCount);
    CodeLimits limits{set, /*isDeterministic=*/true};
    EXPECT_EQ(std::memcmp(runPrimitive(spec, inputs, limits).data(),
                          first.data(), floatBytes(std::ssize(first))),
              0)
        << describe(spec, limits);
  }
}

void expectTunedCode(const PrimitiveSpec &spec) {
#ifdef __x86_64__
  Route oneDnn(1);
  std::string code = createPrimitive(spec)->describe();
  EXPECT_EQ(code.find("ref"), std::string::npos) << describe(spec, {});
#else
  GTEST_SKIP() << "oneDNN's coverage is known on x86-64 only";
#endif
}

} // namespace mps::test
