#include "lowering/Jit/JitFunction.h"

#include "dialect/Support/Errors.h"
#include "lowering/Driver/Arguments.h"
#include "llvm/ADT/ScopeExit.h"

using namespace mlir;

namespace mps {

/// A shape that keeps changing must not take ever more memory. Beyond the few
/// that ran last, specialisations stay only within these limits.
static constexpr size_t minSpecializations = 4, maxSpecializations = 256;
static constexpr size_t maxStaleBytes = size_t{128} << 20;

/// Adds the milliseconds that `work` takes to `total`.
template <typename Work>
static auto timeInto(double &total, Work work) {
  using Clock = std::chrono::steady_clock;
  llvm::scope_exit stop([&total, start = Clock::now()] {
    total +=
        std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  });
  return work();
}

JitFunction::JitFunction(FunctionOpInterface function, JitContext &context)
    : function(function), context(context), weights(function),
      shapeArguments(findShapeArguments(function)) {}

void JitFunction::run(std::span<Tensor *const> arguments,
                      std::vector<Tensor> &results) {
  llvm::SmallString<1024> key;
  for (auto [index, tensor] : llvm::enumerate(arguments)) {
    const TensorSpec &spec = tensor->getSpec();
    key.push_back(static_cast<char>(spec.type));
    key.push_back(static_cast<char>(spec.shape.size()));
    key += StringRef(reinterpret_cast<const char *>(spec.shape.data()),
                     spec.shape.size() * sizeof(int64_t));
    if (index < shapeArguments.size() && shapeArguments[index])
      key += llvm::toStringRef(getBytes(*tensor));
  }

  std::unique_lock lock(context.mutex);
  std::shared_ptr<Specialization> specialization = specializations.lookup(key);
  if (!specialization)
    specialization = specialize(key, arguments);
  specialization->lastUse = ++context.useCount;
  // A profile takes one run at a time.
  if (!context.options.profile)
    lock.unlock();
  specialization->run(arguments, results, *context.workspaces.borrow());
}

void JitFunction::report(StringRef activity) const {
  if (context.options.reportProgress)
    context.options.reportProgress(activity);
}

CompiledForm JitFunction::getForm(StringRef key, ArrayRef<Tensor *> arguments,
                                  std::vector<StepLabel> &labels) {
  std::optional<DiskCache> &cache = context.diskCache;
  if (cache && fingerprint.empty())
    fingerprint = context.compiler.getFingerprint(function);
  std::string cacheKey = fingerprint + key.str();
  if (cache)
    if (std::optional<CompiledForm> form = cache->load(cacheKey);
        form && weights.fit(*form)) {
      ++context.times.cacheHits;
      return std::move(*form);
    }

  report("compiling");
  CompiledForm form = takeOrThrow(
      context.compiler.compile(function, weights, arguments,
                               context.options.profile ? &labels : nullptr));
  if (cache)
    cache->store(cacheKey, form);
  return form;
}

void JitFunction::evictStale() {
  auto entries = llvm::to_vector(llvm::make_pointer_range(specializations));
  llvm::sort(entries, [](auto *a, auto *b) {
    return a->second->lastUse > b->second->lastUse;
  });
  size_t staleBytes = 0;
  for (size_t i = minSpecializations - 1; i < entries.size(); ++i) {
    staleBytes += entries[i]->second->getPrivateBytes();
    if (i + 1 >= maxSpecializations || staleBytes > maxStaleBytes)
      specializations.erase(entries[i]->first());
  }
  context.prune();
}

std::shared_ptr<Specialization>
JitFunction::specialize(StringRef key, ArrayRef<Tensor *> arguments) {
  throwIfFailed(checkArguments(function, arguments, context.options.precision));
  auto specialization = std::make_shared<Specialization>();
  std::vector<StepLabel> labels;
  timeInto(context.times.compileMs, [&] {
    throwIfFailed(
        specialization->load(getForm(key, arguments, labels), context.kernels));
  });
  report("packing weights");
  timeInto(context.times.prepareMs,
           [&] { specialization->prepare(weights, context.prepared); });
  if (context.options.profile)
    specialization->reportTo(*context.options.profile, std::move(labels));
  report("running");

  evictStale();
  specializations[key] = specialization;
  return specialization;
}

} // namespace mps
