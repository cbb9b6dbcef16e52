#include "kernels/Primitive.h"

#include "kernels/Layout.h"
#include "kernels/Operations.h"
#include "kernels/Threads.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace mps {
namespace {

struct Operation {
  std::string_view name;
  size_t operandCount;
  std::unique_ptr<Primitive> (*create)(const PrimitiveSpec &);
};

/// oneDNN sizes its scratch for the thread count that it is set up with, so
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

private:
  std::unique_ptr<Primitive> inner;
  int threadCount;
};

} // namespace

static constexpr auto operations = std::to_array<Operation>({
    {"fft", 2, createFourierTransform},
    {"onednn.matmul", 3, createMatmul},
    {"onednn.convolution", 3, createConvolution},
    {"onednn.transposed_convolution", 3, createTransposedConvolution},
    {"onednn.softmax", 2, createSoftmax},
    {"sort.indices", 2, createSortIndices},
    {"matrix.inverse", 2, createMatrixInverse},
    {"boxes.suppress", 4, createSuppression},
});

/// On fewer elements than this, waking a thread costs more than it saves.
static constexpr int64_t minParallelElements = 8192;

void require(const PrimitiveSpec &spec, bool holds, std::string_view need) {
  if (!holds)
    throw std::invalid_argument(spec.name + " needs " + std::string(need));
}

std::vector<int64_t> getParameter(const PrimitiveSpec &spec,
                                  std::string_view name, size_t count,
                                  int64_t fallback) {
  std::vector<int64_t> values(count, fallback);
  if (auto given = spec.parameters.find(name); given != spec.parameters.end())
    values = given->second;
  require(spec, values.size() == count,
          std::to_string(count) + " values for " + std::string(name));
  return values;
}

std::unique_ptr<Primitive> createPrimitive(const PrimitiveSpec &spec) {
  const auto *operation =
      std::ranges::find(operations, spec.name, &Operation::name);
  if (operation == operations.end())
    throw std::invalid_argument("there is no primitive named " + spec.name);
  require(spec, spec.operands.size() == operation->operandCount,
          std::to_string(operation->operandCount) + " operands");

  int64_t elementCount = 0;
  for (const PrimitiveOperand &operand : spec.operands) {
    require(spec,
            operand.type == ElementType::F32 ||
                !spec.name.starts_with("onednn."),
            "f32 operands");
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
