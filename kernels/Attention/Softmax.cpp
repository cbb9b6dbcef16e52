#include "kernels/Base/Layout.h"
#include "kernels/Base/Threads.h"
#include "kernels/OneDnn/OneDnnChoice.h"
#include "kernels/OneDnn/OneDnnSoftmax.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>

namespace mps {
namespace {

class Softmax final : public Primitive {
public:
  explicit Softmax(const PrimitiveSpec &spec)
      : routines(getRoutines(spec)), outer(spec.operands[0].shape[0]),
        length(spec.operands[0].shape[1]), inner(spec.operands[0].shape[2]) {}

  std::string describe() const override { return routines.name; }

  void run(std::span<void *const> operands, void *) const override {
    const auto *input = static_cast<const float *>(operands[0]);
    auto *result = static_cast<float *>(operands[1]);
    constexpr int64_t taskColumns = 4 * simd::fixedLanes;
    int64_t across = divideUp(inner, taskColumns);
    shareOut(
        outer * across, getThreadCount(), [&](int64_t begin, int64_t end, int) {
          for (int64_t task = begin; task < end; ++task) {
            int64_t column = task % across * taskColumns;
            int64_t offset = task / across * length * inner + column;
            routines.softmax({input + offset, result + offset, length, inner,
                              std::min(taskColumns, inner - column)});
          }
        });
  }

private:
  const simd::Routines &routines;
  int64_t outer, length, inner;
};

} // namespace

std::unique_ptr<Primitive> createSoftmax(const PrimitiveSpec &spec) {
  const PrimitiveOperand &input = spec.operands[0];
  require(spec,
          input.shape.size() == 3 && input.shape == spec.operands[1].shape,
          "an input and a result of one shape, of rank 3");
  require(spec,
          input.type == ElementType::F32 && !input.isPacked &&
              spec.operands[1].type == ElementType::F32,
          "f32 operands that are not packed");
  if (mustUseOneDnn(spec))
    return createOneDnnSoftmax(input);
  return std::make_unique<Softmax>(spec);
}

} // namespace mps
