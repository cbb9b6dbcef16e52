#include "kernels/Registry/EmptyOperands.h"

#include "kernels/Base/Layout.h"
#include "kernels/Primitive/Operations.h"
#include "kernels/Primitive/Output.h"

#include <algorithm>

namespace mps {

namespace {

class ZeroSums final : public Primitive {
public:
  ZeroSums() = default;
  explicit ZeroSums(const Contraction &contraction)
      : columns(contraction.sumsShape.back()),
        rows(columns == 0 ? 0 : multiplyAll(contraction.sumsShape) / columns),
        isFused(contraction.epilogueOperandCount > 0) {}

  std::string describe() const override { return "empty"; }
  size_t getScratchBytes() const override {
    return rows == 0 ? 0 : floatBytes(columns);
  }

  void run(std::span<void *const> operands, void *scratch) const override {
    if (rows == 0)
      return;
    std::fill_n(static_cast<float *>(scratch), columns, 0.0F);
    Output::of(operands, columns, isFused)
        .deliver(static_cast<float *>(scratch), /*stride=*/0, 0, rows, 0,
                 columns);
  }

private:
  int64_t columns = 0, rows = 0;
  bool isFused = false;
};

} // namespace

static bool isEmpty(const std::vector<int64_t> &shape) {
  return std::ranges::find(shape, 0) != shape.end();
}

template <typename Spec>
static bool hasEmptyResult(const Spec &spec) {
  if constexpr (requires { spec.lines; })
    return isEmpty({spec.lines.outer, spec.lines.length, spec.lines.inner});
  else
    return isEmpty(spec.contraction.sumsShape);
}

static bool hasEmptyResult(const AttentionSpec &spec) {
  return hasEmptyResult(spec.context);
}
static bool hasEmptyResult(const InverseSpec &spec) {
  return isEmpty({spec.batch, spec.order});
}
static bool hasEmptyResult(const TransposeSpec &spec) {
  return isEmpty(spec.shape);
}
static bool hasEmptyResult(const SuppressionSpec &spec) {
  return isEmpty({spec.imageCount, spec.boxCount});
}

std::unique_ptr<Primitive> createIfEmpty(const PrimitiveSpec &spec) {
  if (std::visit([](const auto &typed) { return hasEmptyResult(typed); }, spec))
    return std::make_unique<ZeroSums>();
  const Contraction *contraction = getContraction(spec);
  if (contraction && (isEmpty(contraction->input.shape) ||
                      isEmpty(contraction->weights.shape)))
    return std::make_unique<ZeroSums>(*contraction);
  return nullptr;
}

} // namespace mps
