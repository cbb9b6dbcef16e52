#include "lowering/Jit/JitFunction.h"

#include "dialect/Support/Errors.h"
#include "lowering/Driver/Arguments.h"
#include "lowering/Jit/ArgumentFamily.h"
#include "llvm/ADT/ScopeExit.h"

using namespace mlir;

namespace mps {

/// A shape that keeps changing must not take ever more memory. Beyond the few
/// that ran last, specialisations stay only within these limits.
static constexpr size_t minSpecializations = 4, maxSpecializations = 256;
static constexpr size_t maxStaleBytes = size_t{128} << 20;

/// Where the code for any size keeps assuming what the next shapes deny, code
/// for one size is as general, and faster.
static constexpr size_t maxFormsInFamily = 8, maxFamilies = 16;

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

  std::unique_lock lock(context.store->mutex, std::defer_lock);
  std::optional<Specialization> code = findReady(key);
  if (!code || context.options.profile)
    lock.lock();
  // Another thread may have compiled it meanwhile.
  if (!code)
    code = findReady(key);
  if (!code) {
    code = specialize(key, arguments);
    std::scoped_lock tableLock(tableMutex);
    if (bindings.size() == maxSpecializations)
      bindings.clear();
    if (!specializations.contains(key))
      bindings[key] = {code->form, code->executable};
  }
  // A profile takes one run at a time.
  if (lock && !context.options.profile)
    lock.unlock();
  code->run(arguments, results, *context.store->workspaces.borrow());
}

std::optional<Specialization> JitFunction::findReady(StringRef key) {
  std::scoped_lock lock(tableMutex);
  if (auto known = specializations.find(key); known != specializations.end()) {
    known->second.lastUse = ++useCount;
    return known->second.code;
  }
  if (auto known = bindings.find(key); known != bindings.end())
    if (std::shared_ptr<const Executable> executable =
            known->second.second.lock())
      return Specialization{known->second.first, executable};
  return std::nullopt;
}

void JitFunction::report(StringRef activity) const {
  if (context.options.reportProgress)
    context.options.reportProgress(activity);
}

llvm::Expected<CompiledForm>
JitFunction::getForm(StringRef key, ArrayRef<Tensor *> arguments,
                     const OpenSizes *open, std::vector<StepLabel> *labels) {
  return timeInto(
      context.store->times.compileMs, [&]() -> llvm::Expected<CompiledForm> {
        std::optional<DiskCache> &cache = context.diskCache;
        if (cache && fingerprint.empty())
          fingerprint = context.compiler.getFingerprint(function);
        std::string cacheKey =
            serialize(fingerprint, open != nullptr, key.str());
        if (cache)
          if (std::optional<CompiledForm> form = cache->load(cacheKey);
              form && weights.fit(*form)) {
            ++context.store->times.cacheHits;
            return std::move(*form);
          }

        report("compiling");
        ++context.store->times.compileCount;
        llvm::Expected<CompiledForm> form = context.compiler.compile(
            function, weights, arguments, open, labels);
        if (form && cache)
          cache->store(cacheKey, *form);
        return form;
      });
}

std::shared_ptr<LoadedForm> JitFunction::load(CompiledForm form) {
  return timeInto(context.store->times.compileMs, [&] {
    return std::make_shared<LoadedForm>(std::move(form), context.store->kernels,
                                        weights, context.store->prepared);
  });
}

std::optional<Specialization>
JitFunction::bind(const std::shared_ptr<LoadedForm> &form,
                  ArrayRef<Tensor *> arguments) {
  std::optional<Sizes::Misfit> misfit;
  std::shared_ptr<const Executable> executable =
      timeInto(context.store->times.prepareMs,
               [&] { return form->getBinder().bind(arguments, misfit); });
  if (!executable)
    return std::nullopt;
  context.store->times.bindingCount +=
      !executable->getProgram().symbols.empty();
  return Specialization{form, executable};
}

void JitFunction::evictStale() {
  auto entries = llvm::to_vector(llvm::make_pointer_range(specializations));
  llvm::sort(entries, [](auto *a, auto *b) {
    return a->second.lastUse > b->second.lastUse;
  });
  size_t staleBytes = 0;
  for (size_t i = minSpecializations - 1; i < entries.size(); ++i) {
    staleBytes += entries[i]->second.code.executable->getPrivateBytes();
    if (i + 1 >= maxSpecializations || staleBytes > maxStaleBytes)
      specializations.erase(entries[i]->first());
  }
  context.store->prune();
}

Specialization JitFunction::compileFixed(StringRef key,
                                         ArrayRef<Tensor *> arguments) {
  Profile *profile = context.options.profile;
  std::vector<StepLabel> labels;
  std::shared_ptr<LoadedForm> form = load(takeOrThrow(
      getForm(key, arguments, /*open=*/nullptr, profile ? &labels : nullptr)));
  report("packing weights");
  Specialization code = bind(form, arguments).value();
  if (profile)
    code.reportTo(*profile, std::move(labels));
  report("running");

  std::scoped_lock lock(tableMutex);
  evictStale();
  specializations[key] = {code, ++useCount};
  return code;
}

std::optional<Specialization>
JitFunction::findOpen(const Family &family, ArrayRef<Tensor *> arguments) {
  for (const std::shared_ptr<LoadedForm> &form : family.forms)
    if (std::shared_ptr<const Executable> known =
            form->getBinder().find(arguments))
      return Specialization{form, known};
  for (const std::shared_ptr<LoadedForm> &form : family.forms)
    if (std::optional<Specialization> code = bind(form, arguments))
      return code;
  return std::nullopt;
}

std::optional<Specialization>
JitFunction::compileOpen(Family &family, const ArgumentFamily &given,
                         ArrayRef<Tensor *> arguments) {
  // What the disk cache holds may have been made from other examples.
  for (uint64_t earlier = context.store->times.compileCount;
       earlier == context.store->times.compileCount &&
       family.forms.size() < maxFormsInFamily;) {
    OpenSizes open(given.symbols, arguments);
    llvm::Expected<CompiledForm> form =
        getForm(serialize(given.key, family.forms.size()), arguments, &open,
                /*labels=*/nullptr);
    // If the shapes are at fault, compiling for one size says so more clearly.
    if (llvm::errorToBool(form.takeError()))
      break;
    std::optional<Specialization> code =
        bind(family.forms.emplace_back(load(std::move(*form))), arguments);
    report("running");
    if (code)
      return code;
  }
  return std::nullopt;
}

Specialization JitFunction::specialize(StringRef key,
                                       ArrayRef<Tensor *> arguments) {
  auto given = ArgumentFamily::of(function, shapeArguments, arguments);
  auto known = families.find(given.key);
  if (known != families.end())
    if (std::optional<Specialization> code = findOpen(known->second, arguments))
      return *code;

  const EngineOptions &options = context.options;
  throwIfFailed(checkArguments(function, arguments, options.precision));
  // A profile shows each step with its shapes.
  if (given.symbols.empty() || options.profile ||
      (known == families.end() && families.size() == maxFamilies))
    return compileFixed(key, arguments);

  Family &family = families[given.key];
  // What starts empty, as a KV cache does, is about to grow.
  bool willGrow = llvm::any_of(given.symbols, [&](const SymbolSource &symbol) {
    return !symbol.isElement && symbol.read(arguments) == 0;
  });
  bool triesOpen = (family.hasRun || willGrow || options.compilesForAnySize) &&
                   !family.isFixed;
  if (triesOpen)
    if (std::optional<Specialization> code =
            compileOpen(family, given, arguments))
      return *code;
  Specialization code = compileFixed(key, arguments);
  family.hasRun = true;
  family.isFixed |= triesOpen && family.forms.empty();
  return code;
}

} // namespace mps
