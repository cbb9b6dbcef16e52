#include "lowering/Aot/StaticProgram.h"

#include "dialect/IR/Signature.h"
#include "dialect/Support/Errors.h"

using namespace mlir;

namespace mps {

/// Calls of calls can make a small file ask for any number.
static constexpr size_t maxVisitedSteps = 1'000'000;

[[noreturn]] static void refuse(const std::string &origin,
                                const std::string &reason) {
  throw std::runtime_error(origin +
                           "cannot be compiled ahead of time: " + reason);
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

/// Carries shapes along every path of a flow, and compiles the segments on the
/// way. Throws as a run does.
class StaticCompiler {
public:
  StaticCompiler(FunctionOpInterface function, const Target &target,
                 bool isDeterministic)
      : compiler(function.getContext(), target,
                 {.isDeterministic = isDeterministic},
                 [this](StringRef name) { return findKernel(name); }),
        exported(takeOrThrow(Compiler::compileFlow(function))) {}

  StaticProgram compile(const Specs &arguments) &&;

private:
  std::optional<KernelCode> findKernel(StringRef name) const;
  size_t addWeight(WeightSource source, const HeldWeights &held);
  /// These two give the results' specs.
  Specs visitSegment(size_t index, const Specs &arguments);
  Specs visitRoutine(size_t index, const Specs &arguments);

  Compiler compiler;
  ExportedFlow exported;
  StaticProgram compiled;
  std::map<std::pair<const char *, size_t>, size_t> weightIndices;
  SmallVector<size_t> callStack;
  size_t visitedSteps = 0;
};

} // namespace

std::optional<KernelCode> StaticCompiler::findKernel(StringRef name) const {
  auto known = compiled.kernels.find(name.str());
  if (known == compiled.kernels.end())
    return std::nullopt;
  return known->second;
}

size_t StaticCompiler::addWeight(WeightSource source, const HeldWeights &held) {
  std::span<const char> bytes =
      source.held == WeightSource::none
          ? compiled.madeWeights.emplace_back(std::move(source.bytes))
          : held.getData(source).bytes;
  auto [entry, isNew] = weightIndices.try_emplace({bytes.data(), bytes.size()},
                                                  compiled.weights.size());
  if (isNew)
    compiled.weights.push_back(bytes);
  return entry->second;
}

Specs StaticCompiler::visitSegment(size_t index, const Specs &arguments) {
  std::vector<LinkedProgram> &programs = compiled.code.segments[index];
  for (const LinkedProgram &linked : programs)
    if (linked.program.arguments == arguments)
      return linked.program.results;

  FunctionOpInterface function = exported.segments[index];
  HeldWeights held(function);
  CompiledForm form =
      takeOrThrow(compiler.compile(function, held, StandIns(arguments)));

  for (const KernelCode &code : form.kernels)
    compiled.kernels.try_emplace(code.name, code);
  LinkedProgram &linked = programs.emplace_back(std::move(form.program));
  for (WeightSource &source : form.weights)
    linked.weights.push_back(addWeight(std::move(source), held));
  return linked.program.results;
}

Specs StaticCompiler::visitRoutine(size_t index, const Specs &arguments) {
  const Routine &routine = exported.flow.routines[index];
  std::vector<std::optional<TensorSpec>> registers(arguments.begin(),
                                                   arguments.end());
  registers.resize(routine.registerCount);
  callStack.push_back(index);
  // The last step is the one return, so its inputs stay here.
  Specs specs;
  for (const FlowStep &step : routine.steps) {
    if (++visitedSteps > maxVisitedSteps)
      refuse(step.origin, "with its calls inlined, the model has more than " +
                              std::to_string(maxVisitedSteps) + " ops");
    specs.clear();
    for (size_t input : step.inputs)
      step.checkInput(specs.emplace_back(registers[input].value()));

    if (step.kind == FlowStep::Kind::Segment) {
      if (findShapeArguments(exported.segments[step.index]).any())
        refuse(step.origin, "a shape or an axis depends on data that is known "
                            "only in a run");
      specs = visitSegment(step.index, specs);
    } else if (step.kind == FlowStep::Kind::Call) {
      if (llvm::is_contained(callStack, step.index))
        refuse(step.origin, "it is recursive");
      exported.flow.checkDepth(step, callStack.size() - 1);
      specs = visitRoutine(step.index, specs);
    } else if (step.kind == FlowStep::Kind::Append) {
      specs[0].shape[0] += specs[1].shape[0];
    }
    // Any other step's outputs are like its first inputs.
    for (auto [output, spec] : llvm::zip(step.outputs, specs)) {
      std::optional<TensorSpec> &known = registers[output];
      if (known && *known != spec)
        refuse(step.origin, "a value is " + known->str() + " on one path and " +
                                spec.str() + " on another");
      known = spec;
    }
  }
  callStack.pop_back();
  return specs;
}

StaticProgram StaticCompiler::compile(const Specs &arguments) && {
  if (exported.flow.routines.empty()) {
    FunctionOpInterface function = exported.segments.front();
    if (int index = findShapeArguments(function).find_first(); index >= 0)
      refuse("", "the value of the input '" +
                     getSignature(function).arguments[index].name +
                     "' decides a shape or an axis");
    exported =
        takeOrThrow(Compiler::loopRecurrences(function, StandIns(arguments)));
  }
  compiled.code = {exported.flow};
  compiled.code.segments.resize(exported.segments.size());
  compiled.results = exported.flow.routines.empty()
                         ? visitSegment(0, arguments)
                         : visitRoutine(0, arguments);
  return std::move(compiled);
}

llvm::Expected<StaticProgram> compileStatically(FunctionOpInterface function,
                                                ArrayRef<TensorSpec> arguments,
                                                const Target &target,
                                                bool isDeterministic) {
  StaticProgram compiled;
  if (llvm::Error error = catchIntoError([&] {
        compiled = StaticCompiler(function, target, isDeterministic)
                       .compile(arguments);
      }))
    return error;
  return compiled;
}

} // namespace mps
