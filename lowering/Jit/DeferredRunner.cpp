#include "lowering/Jit/DeferredRunner.h"

#include "lowering/Driver/Arguments.h"
#include "lowering/Driver/Segments.h"

using namespace mlir;

namespace mps {

/// A shape that keeps changing must not take ever more memory.
static constexpr size_t maxConversions = 32;

llvm::Error DeferredRunner::choose(Shapes shapes) {
  auto known = std::ranges::find(conversions, shapes, &Conversion::shapes);
  if (known != conversions.end()) {
    conversions.splice(conversions.begin(), conversions, known);
    return llvm::Error::success();
  }
  llvm::Expected<BoundFunction> bound = convertForShapes(function, shapes);
  if (!bound)
    return bound.takeError();
  auto runner = needsSegments(bound->function)
                    ? std::make_unique<Runner>(std::in_place_type<StagedRunner>,
                                               bound->function, context)
                    : std::make_unique<Runner>(std::in_place_type<JitFunction>,
                                               bound->function, context);
  conversions.push_front(
      {std::move(shapes), std::move(*bound), std::move(runner)});
  if (conversions.size() > maxConversions)
    conversions.pop_back();
  return llvm::Error::success();
}

llvm::Error DeferredRunner::run(ArrayRef<Tensor *> arguments,
                                std::vector<Tensor> &results) {
  std::scoped_lock lock(mutex);
  if (llvm::Error error =
          checkArguments(function, arguments, context.options.precision))
    return error;
  if (llvm::Error error =
          choose(getShapes(llvm::make_pointee_range(arguments))))
    return error;
  return std::visit(
      [&](auto &runner) { return runner.run(arguments, results); },
      *conversions.front().runner);
}

} // namespace mps
