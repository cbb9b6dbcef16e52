#include "lowering/Jit/Runners.h"

#include "dialect/Model/Deferral.h"
#include "dialect/Support/Errors.h"
#include "lowering/Driver/Arguments.h"
#include "lowering/Jit/JitFunction.h"
#include "runtime/Core/Walker.h"

#include <list>
#include <set>

using namespace mlir;

namespace mps {

/// A shape that keeps changing must not take ever more memory.
static constexpr size_t maxConversions = 32;

namespace {

/// Holds the segments' IR for the walker. It checks the arguments against
/// `declared`.
class FlowRunner final : public Runnable {
public:
  FlowRunner(FunctionOpInterface declared, ExportedFlow exported,
             JitContext &context)
      : declared(declared), context(context),
        module(std::move(exported.module)) {
    std::vector<std::unique_ptr<Runnable>> segments;
    segments.reserve(exported.segments.size());
    for (FunctionOpInterface segment : exported.segments)
      segments.push_back(std::make_unique<JitFunction>(segment, context));
    walker = createWalker(std::move(exported.flow), std::move(segments));
  }

  void run(std::span<Tensor *const> arguments,
           std::vector<Tensor> &results) override {
    check(arguments);
    walker->run(arguments, results);
  }

  void resetVariables() override { walker->resetVariables(); }

private:
  /// Checking uses the MLIR context, and so would wait for any compile.
  void check(std::span<Tensor *const> arguments) {
    constexpr size_t maxAccepted = 256;
    std::vector<TensorSpec> specs;
    for (const Tensor *tensor : arguments)
      specs.push_back(tensor->getSpec());
    if (std::scoped_lock lock(mutex); accepted.contains(specs))
      return;
    std::scoped_lock compilerLock(context.store->mutex);
    throwIfFailed(checkArguments(declared, ArrayRef<Tensor *>(arguments),
                                 context.options.precision));
    std::scoped_lock lock(mutex);
    if (accepted.size() == maxAccepted)
      accepted.clear();
    accepted.insert(std::move(specs));
  }

  std::mutex mutex;
  std::set<std::vector<TensorSpec>> accepted;
  FunctionOpInterface declared;
  JitContext &context;
  OwningOpRef<ModuleOp> module;
  std::unique_ptr<Runnable> walker;
};

/// Runs a deferred function, by converting it for each set of shapes that it
/// meets. The conversions share kernels and packed weights.
class DeferredRunner final : public Runnable {
public:
  DeferredRunner(FunctionOpInterface function, JitContext &context)
      : function(function), context(context) {}

  void run(std::span<Tensor *const> arguments,
           std::vector<Tensor> &results) override {
    std::scoped_lock lock(mutex);
    throwIfFailed(checkArguments(function, ArrayRef<Tensor *>(arguments),
                                 context.options.precision));
    choose(getShapes(llvm::make_pointee_range(arguments)))
        .run(arguments, results);
  }

private:
  using Shapes = SmallVector<SmallVector<int64_t>>;

  struct Conversion {
    Shapes shapes;
    BoundFunction bound;
    std::unique_ptr<Runnable> runner;
  };

  /// Also brings the conversion for these shapes to the front of the list.
  Runnable &choose(Shapes shapes) {
    auto known = std::ranges::find(conversions, shapes, &Conversion::shapes);
    if (known != conversions.end()) {
      conversions.splice(conversions.begin(), conversions, known);
      return *known->runner;
    }
    BoundFunction bound = takeOrThrow(convertForShapes(function, shapes));
    std::unique_ptr<Runnable> runner = createRunner(bound.function, context);
    conversions.push_front(
        {std::move(shapes), std::move(bound), std::move(runner)});
    if (conversions.size() > maxConversions)
      conversions.pop_back();
    return *conversions.front().runner;
  }

  FunctionOpInterface function;
  JitContext &context;
  /// Runs take turns, since converting uses the MLIR context.
  std::mutex mutex;
  std::list<Conversion> conversions;
};

} // namespace

std::unique_ptr<Runnable> createRunner(FunctionOpInterface function,
                                       JitContext &context) {
  if (isDeferred(function))
    return std::make_unique<DeferredRunner>(function, context);
  ExportedFlow exported = takeOrThrow(Compiler::compileFlow(function));
  if (exported.flow.routines.empty())
    return std::make_unique<JitFunction>(function, context);
  return std::make_unique<FlowRunner>(function, std::move(exported), context);
}

} // namespace mps
