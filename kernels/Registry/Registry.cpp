#include "kernels/Registry/Registry.h"

#include "kernels/Base/Layout.h"
#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Operations.h"
#include "kernels/Registry/EmptyOperands.h"

#include <algorithm>

namespace mps {
namespace {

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

static constexpr double elementsPerThread = 4096;

static int64_t countElements(const std::vector<int64_t> &shape) {
  require(std::ranges::all_of(shape, [](int64_t n) { return n > 0; }),
          "operands that are not empty");
  return multiplyAll(shape);
}

/// About how many elements the operands have together.
template <typename Spec>
static int64_t countWork(const Spec &spec) {
  if constexpr (requires { spec.contraction; })
    return countElements(spec.contraction.input.shape) +
           countElements(spec.contraction.weights.shape) +
           countElements(spec.contraction.sumsShape);
  else
    return 2 * countElements(
                   {spec.lines.outer, spec.lines.length, spec.lines.inner});
}
static int64_t countWork(const AttentionSpec &spec) {
  return countWork(spec.scores) + countWork(spec.context);
}
static int64_t countWork(const InverseSpec &spec) {
  return 2 * countElements({spec.batch, spec.order, spec.order});
}
static int64_t countWork(const TransposeSpec &spec) {
  return spec.inputElements + countElements(spec.shape);
}
static int64_t countWork(const SuppressionSpec &spec) {
  return countElements({spec.imageCount, spec.boxCount, spec.classCount});
}

std::unique_ptr<Primitive> createPrimitive(const PrimitiveSpec &spec,
                                           CodeLimits limits) {
  if (std::unique_ptr<Primitive> standIn = createIfEmpty(spec))
    return standIn;
  if (const Contraction *contraction = getContraction(spec);
      contraction && !contraction->coding) {
    using enum ElementType;
    ElementType weights = contraction->weights.type;
    require(contraction->input.type == F32 &&
                (weights == F32 || weights == F16 || weights == BF16),
            "an input of f32, and weights of f32, f16 or bf16");
  }
  return std::visit(
      [&](const auto &typed) {
        int threadCount = chooseThreadCount(
            static_cast<double>(countWork(typed)), elementsPerThread);
        ScopedThreadCount threads(threadCount);
        return std::make_unique<FixedThreads>(create(typed, limits),
                                              threadCount);
      },
      spec);
}

} // namespace mps
