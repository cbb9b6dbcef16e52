#include "lowering/Jit/JitFunction.h"

#include "dialect/Support/Errors.h"
#include "lowering/Driver/Arguments.h"
#include "lowering/Jit/Runners.h"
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
  auto known = specializations.find(key);
  if (known == specializations.end()) {
    Entry made = specialize(key, arguments);
    evictStale();
    known = specializations.try_emplace(key, std::move(made)).first;
  }
  known->second.lastUse = ++context.useCount;
  Entry entry = known->second;
  // A profile takes one run at a time.
  if (entry.loops || !context.options.profile)
    lock.unlock();
  if (entry.loops)
    entry.loops->run(arguments, results);
  else
    entry.code->run(arguments, results, *context.workspaces.borrow());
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
    return a->second.lastUse > b->second.lastUse;
  });
  size_t staleBytes = 0;
  for (size_t i = minSpecializations - 1; i < entries.size(); ++i) {
    // A flow keeps whole sequences, of a size that is not known here.
    const Specialization *code = entries[i]->second.code.get();
    staleBytes += code ? code->getPrivateBytes() : 0;
    if (!code || i + 1 >= maxSpecializations || staleBytes > maxStaleBytes)
      specializations.erase(entries[i]->first());
  }
  context.prune();
}

JitFunction::Entry JitFunction::specialize(StringRef key,
                                           ArrayRef<Tensor *> arguments) {
  throwIfFailed(checkArguments(function, arguments, context.options.precision));
  ExportedFlow looped = timeInto(context.times.compileMs, [&] {
    return takeOrThrow(Compiler::loopRecurrences(function, arguments));
  });
  if (!looped.flow.routines.empty())
    return {.loops = createFlowRunner(std::move(looped), context)};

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
  return {.code = specialization};
}

} // namespace mps
