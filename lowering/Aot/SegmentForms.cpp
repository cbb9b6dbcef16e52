#include "lowering/Aot/SegmentForms.h"

#include "dialect/Support/Errors.h"
#include "runtime/Api/mps_cpu.h"

#include <list>

using namespace mlir;

namespace mps {

/// For all open extents at once: what sentences and images mostly allow.
static constexpr std::array<int64_t, 6> ordinarySizes = {32, 224, 4096,
                                                         8,  2,   1};
/// How often one example may be mended so that an equality holds.
static constexpr int maxRepairs = 64;
/// The sizes at which ops tend to change their meaning.
static constexpr std::array<int64_t, 9> specialSizes = {1,  2,  3,   4,   0,
                                                        31, 33, 224, 4096};
static constexpr size_t maxForms = 8, maxAttempts = 32;

Sample Sample::of(const TensorSpec &pattern) {
  Sample sample{pattern, pattern};
  std::ranges::replace(sample.example.shape, MPS_DYNAMIC,
                       ordinarySizes.front());
  return sample;
}

bool Sample::merge(const Sample &other) {
  if (pattern.type != other.pattern.type ||
      pattern.shape.size() != other.pattern.shape.size())
    return false;
  for (size_t axis : llvm::seq(pattern.shape.size())) {
    if (pattern.shape[axis] == other.pattern.shape[axis])
      continue;
    pattern.shape[axis] = MPS_DYNAMIC;
    example.shape[axis] =
        std::max(example.shape[axis], other.example.shape[axis]);
  }
  return true;
}

namespace {

using Specs = std::vector<TensorSpec>;

/// Tensors without elements, for the compiler.
struct StandIns : SmallVector<Tensor *> {
  explicit StandIns(const Specs &specs) {
    for (const TensorSpec &spec : specs)
      push_back(&tensors.emplace_back(spec, nullptr));
  }

  std::list<Tensor> tensors;
};

class FormSearch {
public:
  FormSearch(Compiler &compiler, FunctionOpInterface function,
             const HeldWeights &weights, const Samples &arguments)
      : compiler(compiler), function(function), weights(weights) {
    for (auto [index, sample] : llvm::enumerate(arguments)) {
      examples.push_back(sample.example);
      for (auto [axis, extent] : llvm::enumerate(sample.pattern.shape))
        if (extent == MPS_DYNAMIC)
          symbols.push_back({index, axis});
    }
  }

  SegmentForms run() && {
    if (symbols.empty()) {
      add(takeOrThrow(compiler.compile(function, weights, StandIns(examples),
                                       /*open=*/nullptr)),
          examples);
    } else {
      throwIfFailed(findFirstForm());
      findOtherForms();
    }
    return std::move(found);
  }

private:
  static int64_t &at(Specs &specs, const SymbolSource &symbol) {
    return specs[symbol.argument].shape[symbol.position];
  }

  llvm::Error tryExamples(Specs &specs, int repairs);
  void add(CompiledForm form, const Specs &specs);
  llvm::Error findFirstForm();
  bool needsForm(const Specs &specs) const;
  void findOtherForms();

  Compiler &compiler;
  FunctionOpInterface function;
  const HeldWeights &weights;
  std::vector<SymbolSource> symbols;
  Specs examples;
  SegmentForms found;
};

} // namespace

/// Leaves out a form whose results have other ranks than those of the first.
void FormSearch::add(CompiledForm form, const Specs &specs) {
  StandIns arguments(specs);
  Sizes sizes(form.sizes, arguments);
  Samples results;
  for (const TensorSpec &spec : form.program.results) {
    Sample &result = results.emplace_back(spec, spec);
    std::ranges::replace_if(result.pattern.shape, SizeRules::isReference,
                            MPS_DYNAMIC);
    sizes.fill(result.example);
  }
  for (auto [result, earlier] : llvm::zip(results, found.results)) {
    Sample merged = earlier;
    if (!merged.merge(result))
      return;
    result = merged;
  }
  found.results = std::move(results);
  found.forms.push_back(std::move(form));
}

llvm::Error FormSearch::tryExamples(Specs &specs, int repairs) {
  StandIns arguments(specs);
  OpenSizes open(symbols, arguments);
  llvm::Expected<CompiledForm> form =
      compiler.compile(function, weights, arguments, &open);
  ArrayRef<int64_t> better = open.getScope().getBetterExamples();
  if (!form && repairs > 0 && !better.empty()) {
    llvm::consumeError(form.takeError());
    for (auto [symbol, value] : llvm::zip(symbols, better))
      at(specs, symbol) = value;
    return tryExamples(specs, repairs - 1);
  }
  if (!form)
    return form.takeError();
  if (StringRef origin = open.getScope().getPinningOrigin(); !origin.empty())
    return makeUnsupportedError(
        origin +
        "cannot be compiled for any size; fix the inputs' shapes with --shape");
  add(std::move(*form), specs);
  return llvm::Error::success();
}

llvm::Error FormSearch::findFirstForm() {
  llvm::Error error = tryExamples(examples, maxRepairs);
  if (!error || error.isA<UnsupportedError>())
    return error;
  std::string fault = llvm::toString(std::move(error));
  for (int64_t size : ordinarySizes) {
    for (const SymbolSource &symbol : symbols)
      at(examples, symbol) = size;
    llvm::Error next = tryExamples(examples, maxRepairs);
    if (!next || next.isA<UnsupportedError>())
      return next;
    llvm::consumeError(std::move(next));
  }
  return makeInputError("found no size that the open extents can have; fix "
                        "more of them with --shape. With the first guess: " +
                        fault);
}

/// Whether the graph may take these shapes, though no form does yet.
bool FormSearch::needsForm(const Specs &specs) const {
  StandIns arguments(specs);
  return llvm::all_of(found.forms, [&](const CompiledForm &form) {
    std::optional<Sizes::Misfit> misfit =
        Sizes(form.sizes, arguments).findMisfit();
    return misfit && misfit->isValid;
  });
}

void FormSearch::findOtherForms() {
  size_t attempts = 0;
  // First with the extents that follow the changed one, then with that alone.
  for (bool keepsEqualities : {true, false}) {
    for (int64_t size : specialSizes) {
      for (const SymbolSource &symbol : symbols) {
        Specs specs = examples;
        at(specs, symbol) = size;
        if (keepsEqualities) {
          const CompiledForm &first = found.forms.front();
          StandIns changed(specs);
          specs = first.program.arguments;
          Sizes(first.sizes, changed).fill(specs);
        }
        if (found.forms.size() < maxForms && needsForm(specs) &&
            ++attempts <= maxAttempts)
          llvm::consumeError(tryExamples(specs, /*repairs=*/0));
      }
    }
  }
}

SegmentForms compileSegment(Compiler &compiler, FunctionOpInterface function,
                            const HeldWeights &weights,
                            const Samples &arguments) {
  return FormSearch(compiler, function, weights, arguments).run();
}

} // namespace mps
