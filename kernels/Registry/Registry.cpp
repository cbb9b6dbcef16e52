#include "kernels/Registry/Registry.h"

#include "kernels/Base/Layout.h"
#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace mps {
namespace {

struct Operation {
  std::string_view name;
  size_t operandCount;
  std::unique_ptr<Primitive> (*create)(const PrimitiveSpec &);
  bool isContraction = false;
};

/// A kernel sizes its scratch for the thread count that it is set up with, so
/// every later call must see the same count, whichever thread makes it.
class FixedThreads final : public Primitive {
public:
  FixedThreads(std::unique_ptr<Primitive> inner, int threadCount)
      : inner(std::move(inner)), threadCount(threadCount) {}

  void pack(std::span<void *const> operands) override {
    ScopedThreadCount threads(threadCount);
    inner->pack(operands);
  }
  std::string getPackedForm() const override { return inner->getPackedForm(); }
  PackedInputs getPackedInputs() const override {
    return inner->getPackedInputs();
  }
  void adoptPackedInputs(const PackedInputs &inputs) override {
    inner->adoptPackedInputs(inputs);
  }
  int64_t getFlopCount() const override { return inner->getFlopCount(); }
  size_t getScratchBytes() const override { return inner->getScratchBytes(); }
  std::string describe() const override { return inner->describe(); }
  void run(std::span<void *const> operands, void *scratch) const override {
    ScopedThreadCount threads(threadCount);
    inner->run(operands, scratch);
  }
  const BandStage *getBandStage() const override {
    return inner->getBandStage();
  }

private:
  std::unique_ptr<Primitive> inner;
  int threadCount;
};

} // namespace

static constexpr auto operations = std::to_array<Operation>({
    {"fft", 2, createFourierTransform},
    {"matmul", 3, createMatmul, true},
    {"convolution", 3, createConvolution, true},
    {"transposed_convolution", 3, createTransposedConvolution, true},
    {"softmax", 2, createSoftmax},
    {"transpose", 2, createTranspose},
    {"sort.indices", 2, createSortIndices},
    {"matrix.inverse", 2, createMatrixInverse},
    {"boxes.suppress", 4, createSuppression},
});

/// On fewer elements than this, waking a thread costs more than it saves.
static constexpr int64_t minParallelElements = 8192;

static void checkContraction(const PrimitiveSpec &spec) {
  using enum ElementType;
  ElementType weights = spec.operands[1].type;
  require(spec, spec.operands[0].type == F32 && spec.operands[2].type == F32,
          "an input and a result of f32");
  require(spec, weights == F32 || weights == F16 || weights == BF16,
          "weights of f32, f16 or bf16");
}

std::unique_ptr<Primitive> createPrimitive(const PrimitiveSpec &spec) {
  const auto *operation =
      std::ranges::find(operations, spec.name, &Operation::name);
  if (operation == operations.end())
    throw std::invalid_argument("there is no primitive named " + spec.name);
  require(spec,
          spec.operands.size() == operation->operandCount ||
              (operation->isContraction && hasEpilogue(spec)),
          std::to_string(operation->operandCount) + " operands");
  if (operation->isContraction)
    checkContraction(spec);

  int64_t elementCount = 0;
  for (const PrimitiveOperand &operand :
       std::span(spec.operands).first(operation->operandCount)) {
    require(spec,
            std::ranges::all_of(operand.shape, [](int64_t n) { return n > 0; }),
            "operands that are not empty");
    elementCount += multiplyAll(operand.shape);
  }

  int threadCount = elementCount < minParallelElements ? 1 : getThreadCount();
  ScopedThreadCount threads(threadCount);
  return std::make_unique<FixedThreads>(operation->create(spec), threadCount);
}

} // namespace mps
