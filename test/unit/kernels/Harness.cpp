#include "test/unit/kernels/Harness.h"

#include "kernels/Layout.h"
#include "kernels/PrivateMemory.h"

#include <algorithm>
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

Floats runPrimitive(const PrimitiveSpec &spec,
                    const std::vector<Floats> &inputs) {
  std::unique_ptr<Primitive> primitive = createPrimitive(spec);
  std::vector<GuardedMemory> copies;
  std::vector<void *> packed(spec.operands.size()), live(spec.operands.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    size_t bytes = inputs[i].size() * sizeof(float);
    void *misaligned = copies.emplace_back(bytes + 1).data() + 1;
    std::memcpy(misaligned, inputs[i].data(), bytes);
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
            testing::PrintToString(operand.shape);
  return text;
}

void expectResult(PrimitiveSpec spec, const std::vector<Floats> &inputs,
                  const Floats &expected) {
  for (unsigned choice = 0; choice < 1U << inputs.size(); ++choice) {
    for (size_t i = 0; i < inputs.size(); ++i)
      spec.operands[i].isPacked = (choice >> i & 1) != 0;
    ASSERT_EQ(runPrimitive(spec, inputs), expected)
        << describe(spec) << " by " << createPrimitive(spec)->describe();
  }
}

void expectTunedCode(const PrimitiveSpec &spec) {
#ifdef __x86_64__
  std::string code = createPrimitive(spec)->describe();
  EXPECT_EQ(code.find("ref"), std::string::npos)
      << describe(spec) << " by " << code;
#else
  GTEST_SKIP() << "oneDNN's coverage is known on x86-64 only";
#endif
}

} // namespace mps::test
