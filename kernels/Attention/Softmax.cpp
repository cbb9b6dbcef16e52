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
  Softmax(Lines lines, CodeLimits limits)
      : routines(getRoutines(limits)), outer(lines.outer), length(lines.length),
        inner(lines.inner) {}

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

std::unique_ptr<Primitive> create(const SoftmaxSpec &spec, CodeLimits limits) {
  if (mustUseOneDnn(limits))
    return createOneDnnSoftmax(spec.lines);
  return std::make_unique<Softmax>(spec.lines, limits);
}

} // namespace mps
