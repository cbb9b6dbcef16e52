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

PrimitiveSpec makeSpec(std::string name, const std::vector<Shape> &shapes) {
  PrimitiveSpec spec{.name = std::move(name)};
  for (const Shape &shape : shapes)
    spec.operands.push_back({.shape = shape});
  return spec;
}

Route::Route(int index, PrimitiveSpec &spec) {
  using enum InstructionSet;
  constexpr std::array<InstructionSet, count> limits = {
      Any, Any, Avx2, Baseline, Any, Baseline};
  spec.maxInstructionSet = limits[index];
  spec.isDeterministic = index >= 4;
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

Floats runPrimitive(const PrimitiveSpec &spec,
                    const std::vector<Floats> &inputs) {
  std::unique_ptr<Primitive> primitive = createPrimitive(spec);
  std::vector<GuardedMemory> copies;
  std::vector<void *> packed(spec.operands.size()), live(spec.operands.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    ElementType type = spec.operands[i].type;
    std::byte *misaligned =
        copies.emplace_back(inputs[i].size() * getByteWidth(type) + 1).data() +
        1;
    encode(inputs[i], type, misaligned);
    (spec.operands[i].isPacked ? packed : live)[i] = misaligned;
  }
  primitive->pack(packed);
  for (size_t i = 0; i < inputs.size(); ++i)
    if (packed[i])
      copies[i].spoil();

  int64_t count = multiplyAll(spec.operands.back().shape);
  GuardedMemory result(floatBytes(count));
  GuardedMemory scratch(primitive->getScratchBytes());
  live.back() = result.data();
  int64_t columns = spec.operands.back().shape.back();
  if (spec.operands.size() > 3) {
    live[2] = reinterpret_cast<void *>(storeSums);
    live[3] = &columns;
  }
  primitive->run(live, scratch.data());
  EXPECT_TRUE(result.isGuardIntact()) << primitive->describe();
  EXPECT_TRUE(scratch.isGuardIntact()) << primitive->describe();

  Floats values(count);
  std::memcpy(values.data(), result.data(), floatBytes(count));
  return values;
}

static std::string describe(const PrimitiveSpec &spec) {
  std::string text = spec.name + " " + testing::PrintToString(spec.parameters);
  for (const PrimitiveOperand &operand : spec.operands)
    text += (operand.isPacked ? " packed " : " ") +
            std::string(getName(operand.type)) +
            testing::PrintToString(operand.shape);
  return text;
}

void expectResult(const PrimitiveSpec &spec, const std::vector<Floats> &inputs,
                  const Floats &expected) {
  // The choices take turns, since all their combinations would take minutes.
  static std::minstd_rand random;
  using enum ElementType;
  for (int index = 0; index < Route::count; ++index) {
    for (bool packsWeights : {false, true}) {
      PrimitiveSpec variant = spec;
      Route route(index, variant);
      variant.operands[0].isPacked = random() % 4 == 0;
      variant.operands[1].isPacked = packsWeights;
      variant.operands[1].type = std::array{F32, F32, F16, BF16}[random() % 4];
      if (random() % 2 == 0)
        variant.operands.insert(variant.operands.end(),
                                {{SI64, {1}}, spec.operands[2]});
      ASSERT_EQ(runPrimitive(variant, inputs), expected)
          << describe(variant) << " by "
          << createPrimitive(variant)->describe();
    }
  }
}

void expectSameBits(PrimitiveSpec spec, const std::vector<Floats> &inputs) {
  using enum InstructionSet;
  spec.isDeterministic = true;
  Floats first = runPrimitive(spec, inputs);
  for (auto [limit, threadCount] :
       {std::pair(Any, 1), {Any, 5}, {Avx2, 3}, {Baseline, 2}}) {
    ScopedThreadCount threads(threadCount);
    spec.maxInstructionSet = limit;
    EXPECT_EQ(std::memcmp(runPrimitive(spec, inputs).data(), first.data(),
                          floatBytes(std::ssize(first))),
              0)
        << describe(spec) << " by " << createPrimitive(spec)->describe();
  }
}

void expectTunedCode(PrimitiveSpec spec) {
#ifdef __x86_64__
  Route library(1, spec);
  std::string code = createPrimitive(spec)->describe();
  EXPECT_EQ(code.find("ref"), std::string::npos)
      << describe(spec) << " by " << code;
#else
  GTEST_SKIP() << "oneDNN's coverage is known on x86-64 only";
#endif
}

} // namespace mps::test
