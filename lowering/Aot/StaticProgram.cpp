#include "lowering/Aot/StaticProgram.h"
#include "lowering/Aot/SegmentForms.h"
#include "lowering/Driver/SharingKeys.h"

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

using Specs = std::vector<TensorSpec>;

static Specs getPatterns(const Samples &samples) {
  Specs patterns;
  for (const Sample &sample : samples)
    patterns.push_back(sample.pattern);
  return patterns;
}

namespace {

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
  /// These two give the results.
  Samples visitSegment(size_t index, const Samples &arguments);
  Samples visitRoutine(size_t index, const Samples &arguments);

  Samples visitStep(const FlowStep &step, Samples inputs);

  Compiler compiler;
  ExportedFlow exported;
  StaticProgram compiled;
  std::map<std::pair<const char *, size_t>, size_t> weightIndices;
  std::map<std::pair<size_t, Specs>, Samples> visitedSegments;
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

Samples StaticCompiler::visitSegment(size_t index, const Samples &arguments) {
  auto [visited, isNew] =
      visitedSegments.try_emplace({index, getPatterns(arguments)});
  if (!isNew)
    return visited->second;

  FunctionOpInterface function = exported.segments[index];
  HeldWeights held(function);
  auto [forms, results] = compileSegment(compiler, function, held, arguments);
  for (CompiledForm &form : forms) {
    for (const KernelCode &code : form.kernels)
      compiled.kernels.try_emplace(code.name, code);
    LinkedProgram &linked =
        compiled.code.segments[index].emplace_back(std::move(form.program));
    std::vector<std::string> weightKeys;
    for (WeightSource &source : form.weights)
      weightKeys.push_back(serialize(
          linked.weights.emplace_back(addWeight(std::move(source), held))));
    linked.sizes = std::move(form.sizes);
    linked.keys = getSharingKeys(linked.program, weightKeys);
  }
  return visited->second = results;
}

Samples StaticCompiler::visitStep(const FlowStep &step, Samples inputs) {
  if (++visitedSteps > maxVisitedSteps)
    refuse(step.origin, "with its calls inlined, the model has more than " +
                            std::to_string(maxVisitedSteps) + " ops");
  for (const Sample &input : inputs)
    if (!input.isOpen())
      step.checkInput(input.pattern);

  if (step.kind == FlowStep::Kind::Segment) {
    if (findShapeArguments(exported.segments[step.index]).any())
      refuse(step.origin,
             "a shape or an axis depends on data that is known only in a run");
    return visitSegment(step.index, inputs);
  }
  if (step.kind == FlowStep::Kind::Call) {
    if (llvm::is_contained(callStack, step.index))
      refuse(step.origin, "it is recursive");
    exported.flow.checkDepth(step, callStack.size() - 1);
    return visitRoutine(step.index, inputs);
  }
  if (step.kind == FlowStep::Kind::Append) {
    bool isOpen = inputs[0].isOpen() || inputs[1].isOpen();
    int64_t length = inputs[0].example.shape[0] += inputs[1].example.shape[0];
    inputs[0].pattern.shape[0] = isOpen ? MPS_DYNAMIC : length;
  }
  // Any other step's outputs are like its first inputs.
  return inputs;
}

Samples StaticCompiler::visitRoutine(size_t index, const Samples &arguments) {
  const Routine &routine = exported.flow.routines[index];
  std::vector<std::optional<Sample>> registers(arguments.begin(),
                                               arguments.end());
  registers.resize(routine.registerCount);
  callStack.push_back(index);

  // The last step is the one return, so its inputs stay here.
  Samples samples;
  // Where paths join, an extent in which they differ opens.
  for (bool hasOpened = true; std::exchange(hasOpened, false);) {
    for (const FlowStep &step : routine.steps) {
      samples.clear();
      for (size_t input : step.inputs)
        samples.push_back(registers[input].value());
      samples = visitStep(step, samples);
      for (auto [output, sample] : llvm::zip(step.outputs, samples)) {
        Sample &known = registers[output] ? *registers[output]
                                          : registers[output].emplace(sample);
        TensorSpec before = known.pattern;
        if (!known.merge(sample))
          refuse(step.origin, "a value is " + known.example.str() +
                                  " on one path and " + sample.example.str() +
                                  " on another");
        hasOpened |= known.pattern != before;
      }
    }
  }
  callStack.pop_back();
  return samples;
}

StaticProgram StaticCompiler::compile(const Specs &arguments) && {
  if (exported.flow.routines.empty()) {
    FunctionOpInterface function = exported.segments.front();
    if (int index = findShapeArguments(function).find_first(); index >= 0)
      refuse("", "the value of the input '" +
                     getSignature(function).arguments[index].name +
                     "' decides a shape or an axis");
  }
  compiled.code = {exported.flow};
  compiled.code.segments.resize(exported.segments.size());
  Samples samples;
  for (const TensorSpec &argument : arguments)
    samples.push_back(Sample::of(argument));
  compiled.results =
      getPatterns(exported.flow.routines.empty() ? visitSegment(0, samples)
                                                 : visitRoutine(0, samples));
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
