// Does at compile time, on shapes, what StagedRunner does on tensors.

#include "lowering/Aot/StaticProgram.h"

#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/Signature.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "lowering/Aot/ProgramBuilder.h"
#include "lowering/Driver/Segments.h"

using namespace mlir;

namespace mps {

/// Inlining calls can make a small file ask for any number.
static constexpr size_t maxWrittenOps = 1'000'000;
static constexpr StringLiteral refusal = "cannot be compiled ahead of time: ";

namespace {

using Slots = SmallVector<Slot>;
using Kind = Step::Kind;

class Flattener {
public:
  Flattener(MLIRContext *context, const Target &target, bool isDeterministic)
      : compiler(context, target, {.isDeterministic = isDeterministic},
                 [this](StringRef name) { return builder.findKernel(name); }) {}

  llvm::Expected<StaticProgram> compile(FunctionOpInterface function,
                                        ArrayRef<TensorSpec> argumentSpecs);

private:
  /// The slots of one call's values.
  using Frame = DenseMap<Value, Slot>;

  llvm::Expected<const ProgramBuilder::Segment *>
  getSegment(FunctionOpInterface function, const Slots &arguments);
  Slots copyToFresh(ArrayRef<Slot> slots);
  LogicalResult pass(Operation *op, ArrayRef<Slot> sources,
                     const Slots &targets);
  FailureOr<size_t> jumpUnless(Operation *op, const Slot &predicate);

  FailureOr<Slots> writeBlock(Block &block, const Slots &arguments,
                              Frame &frame);
  FailureOr<Slots> writeOp(Operation *op, const Slots &operands, Frame &frame);
  FailureOr<Slots> writeSegment(func::CallOp call, const Slots &operands);
  FailureOr<Slots> writeCall(CallOp call, const Slots &operands);
  Slots writeVariable(Operation *op, const Slot &first);
  FailureOr<Slots> writeIf(Operation *op, const Slots &operands, Frame &frame);
  FailureOr<Slots> writeWhile(Operation *op, const Slots &operands,
                              Frame &frame);
  FailureOr<Slots> writeFor(Operation *op, const Slots &operands, Frame &frame);

  ProgramBuilder builder;
  Compiler compiler;
  std::optional<SymbolTable> symbols;
  std::map<std::pair<Operation *, std::vector<TensorSpec>>,
           ProgramBuilder::Segment>
      segments;
  /// Each one's content, and whether it has been set.
  DenseMap<Operation *, std::pair<Slot, Slot>> variables;
  SmallVector<Operation *> callStack;
  size_t writtenOps = 0;
};

} // namespace

static std::vector<TensorSpec> getSpecs(ArrayRef<Slot> slots) {
  std::vector<TensorSpec> specs;
  for (const Slot &slot : slots)
    specs.push_back(slot.spec);
  return specs;
}

static Slots getCallersSlots(Space space, ArrayRef<TensorSpec> specs) {
  Slots slots;
  for (const TensorSpec &spec : specs)
    slots.push_back({{space, slots.size()}, spec});
  return slots;
}

llvm::Expected<const ProgramBuilder::Segment *>
Flattener::getSegment(FunctionOpInterface function, const Slots &arguments) {
  auto key = std::pair(function.getOperation(), getSpecs(arguments));
  if (auto known = segments.find(key); known != segments.end())
    return &known->second;
  std::vector<Tensor> shapes;
  for (const Slot &argument : arguments)
    shapes.emplace_back(argument.spec, nullptr);
  HeldWeights weights(function);
  llvm::Expected<CompiledForm> form = compiler.compile(
      function, weights, llvm::to_vector(llvm::make_pointer_range(shapes)));
  if (!form)
    return form.takeError();
  return &(segments[key] = builder.addSegment(std::move(*form), weights));
}

Slots Flattener::copyToFresh(ArrayRef<Slot> slots) {
  Slots copies = llvm::map_to_vector(
      slots, [&](const Slot &slot) { return builder.allocate(slot.spec); });
  builder.copy(slots, copies);
  return copies;
}

LogicalResult Flattener::pass(Operation *op, ArrayRef<Slot> sources,
                              const Slots &targets) {
  for (auto [source, target] : llvm::zip_equal(sources, targets))
    if (source.spec != target.spec)
      return emitUnsupported(op)
             << refusal << "a value is " << target.spec.str()
             << " on one path and " << source.spec.str() << " on another";
  builder.copy(sources, targets);
  return success();
}

FailureOr<size_t> Flattener::jumpUnless(Operation *op, const Slot &predicate) {
  if (failed(verifyOneElement(op, predicate.spec.getElementCount())))
    return failure();
  return builder.steer(Kind::JumpUnless, predicate, predicate.spec.type);
}

FailureOr<Slots> Flattener::writeBlock(Block &block, const Slots &arguments,
                                       Frame &frame) {
  auto define = [&](Operation *op, ValueRange values, const Slots &slots) {
    return llvm::all_of(llvm::zip(values, slots), [&](auto pair) {
      auto [value, slot] = pair;
      frame[value] = slot;
      return succeeded(verifyShapeFits(op, slot.spec.shape, value));
    });
  };
  auto getOperands = [&](Operation &op) {
    return llvm::map_to_vector(
        op.getOperands(), [&](Value value) { return frame.lookup(value); });
  };
  if (!define(block.getParentOp(), block.getArguments(), arguments))
    return failure();
  for (Operation &op : block.without_terminator()) {
    if (++writtenOps > maxWrittenOps)
      return emitUnsupported(&op)
             << refusal << "with its calls inlined, the model has more than "
             << maxWrittenOps << " ops";
    FailureOr<Slots> results = writeOp(&op, getOperands(op), frame);
    if (failed(results) || !define(&op, op.getResults(), *results))
      return failure();
  }
  return getOperands(block.back());
}

FailureOr<Slots> Flattener::writeOp(Operation *op, const Slots &operands,
                                    Frame &frame) {
  return TypeSwitch<Operation *, FailureOr<Slots>>(op)
      .Case([&](func::CallOp call) { return writeSegment(call, operands); })
      .Case([&](CallOp call) { return writeCall(call, operands); })
      .Case([&](VariableFromTensorOp) {
        return op->hasAttr(persistentAttrName) ? writeVariable(op, operands[0])
                                               : operands;
      })
      .Case([&](IfOp) { return writeIf(op, operands, frame); })
      .Case([&](WhileOp) { return writeWhile(op, operands, frame); })
      .Case([&](ForOp) { return writeFor(op, operands, frame); })
      .Case([&](ControlDependencyOp) {
        return writeBlock(op->getRegion(0).front(), {}, frame);
      })
      // What is left are the constants that the segments have copied.
      .Default([](Operation *) { return Slots(); });
}

FailureOr<Slots> Flattener::writeSegment(func::CallOp call,
                                         const Slots &operands) {
  auto function = symbols->lookup<FunctionOpInterface>(call.getCallee());
  if (findShapeArguments(function).any())
    return emitUnsupported(call.getLoc())
           << refusal
           << "a shape or an axis depends on data that is known only in a run";
  llvm::Expected<const ProgramBuilder::Segment *> segment =
      getSegment(function, operands);
  if (!segment)
    return emitAgain(call.getContext(), segment.takeError());
  Slots results =
      llvm::map_to_vector((*segment)->results, [&](const TensorSpec &spec) {
        return builder.allocate(spec);
      });
  builder.call(**segment, operands, results);
  return results;
}

FailureOr<Slots> Flattener::writeCall(CallOp call, const Slots &operands) {
  auto callee = symbols->lookup<FunctionOpInterface>(call.getCallee());
  if (llvm::is_contained(callStack, callee.getOperation()))
    return emitUnsupported(call) << refusal << "it is recursive";
  if (failed(verifyCallDepth(call, callStack.size())))
    return failure();
  callStack.push_back(callee);
  Frame frame;
  FailureOr<Slots> results = writeBlock(callee.front(), operands, frame);
  callStack.pop_back();
  return results;
}

Slots Flattener::writeVariable(Operation *op, const Slot &first) {
  auto [entry, isNew] = variables.try_emplace(op);
  auto &[content, isSet] = entry->second;
  if (isNew) {
    content = builder.allocate(first.spec, Space::Variables);
    isSet = builder.allocate({ElementType::Bool}, Space::Variables);
  }
  size_t skip = builder.steer(Kind::Once, isSet);
  builder.copy(first, content);
  builder.setDestination(skip, builder.here());
  return {content};
}

FailureOr<Slots> Flattener::writeIf(Operation *op, const Slots &operands,
                                    Frame &frame) {
  FailureOr<size_t> toElse = jumpUnless(op, operands[0]);
  if (failed(toElse))
    return failure();
  FailureOr<Slots> values = writeBlock(op->getRegion(0).front(), {}, frame);
  if (failed(values))
    return failure();
  Slots results = copyToFresh(*values);
  size_t toEnd = builder.steer(Kind::Jump, {});

  builder.setDestination(*toElse, builder.here());
  if (!op->getRegion(1).empty()) {
    values = writeBlock(op->getRegion(1).front(), {}, frame);
    if (failed(values) || failed(pass(op, *values, results)))
      return failure();
  }
  builder.setDestination(toEnd, builder.here());
  return results;
}

FailureOr<Slots> Flattener::writeWhile(Operation *op, const Slots &operands,
                                       Frame &frame) {
  Slots carried = copyToFresh(operands);
  size_t start = builder.here();
  FailureOr<Slots> tested =
      writeBlock(op->getRegion(0).front(), carried, frame);
  if (failed(tested))
    return failure();
  FailureOr<size_t> toEnd = jumpUnless(op, tested->front());
  if (failed(toEnd))
    return failure();

  Slots forwarded(llvm::drop_begin(*tested));
  FailureOr<Slots> next =
      writeBlock(op->getRegion(1).front(), forwarded, frame);
  if (failed(next) || failed(pass(op, *next, carried)))
    return failure();
  builder.setDestination(builder.steer(Kind::Jump, {}), start);
  builder.setDestination(*toEnd, builder.here());
  return forwarded;
}

FailureOr<Slots> Flattener::writeFor(Operation *op, const Slots &operands,
                                     Frame &frame) {
  Slots bounds(ArrayRef(operands).take_front(3));
  for (const Slot &bound : bounds)
    if (failed(verifyOneElement(op, bound.spec.getElementCount())))
      return failure();
  Slots carried = copyToFresh(ArrayRef(operands).drop_front(3));

  Slot index = builder.allocate(bounds[0].spec);
  Slot state = builder.allocate({ElementType::UI8, {sizeof(LoopState)}});
  bounds.push_back(state);
  builder.steer(Kind::StartLoop, bounds, index.spec.type);
  size_t start = builder.steer(Kind::NextTrip, {state, index}, index.spec.type);

  Slots arguments{index};
  arguments.append(carried);
  FailureOr<Slots> next =
      writeBlock(op->getRegion(0).front(), arguments, frame);
  if (failed(next) || failed(pass(op, *next, carried)))
    return failure();
  builder.setDestination(builder.steer(Kind::Jump, {}), start);
  builder.setDestination(start, builder.here());
  return carried;
}

llvm::Expected<StaticProgram>
Flattener::compile(FunctionOpInterface function,
                   ArrayRef<TensorSpec> argumentSpecs) {
  Slots arguments = getCallersSlots(Space::Argument, argumentSpecs);
  if (!needsSegments(function)) {
    if (int index = findShapeArguments(function).find_first(); index >= 0)
      return makeUnsupportedError(refusal + "the value of the input '" +
                                  getSignature(function).arguments[index].name +
                                  "' decides a shape or an axis");
    llvm::Expected<const ProgramBuilder::Segment *> whole =
        getSegment(function, arguments);
    if (!whole)
      return whole.takeError();
    const std::vector<TensorSpec> &results = (*whole)->results;
    builder.call(**whole, arguments, getCallersSlots(Space::Result, results));
    return builder.finish(argumentSpecs, results);
  }

  OwningOpRef<ModuleOp> module = splitIntoSegments(function);
  symbols.emplace(*module);
  DiagnosticCollector diagnostics(function.getContext());
  Frame frame;
  FailureOr<Slots> values = writeBlock(
      symbols->lookup<FunctionOpInterface>(function.getName()).front(),
      arguments, frame);
  if (failed(values))
    return diagnostics.takeError("the compiler failed");
  std::vector<TensorSpec> results = getSpecs(*values);
  builder.copy(*values, getCallersSlots(Space::Result, results));
  return builder.finish(argumentSpecs, results);
}

llvm::Expected<StaticProgram> compileStatically(FunctionOpInterface function,
                                                ArrayRef<TensorSpec> arguments,
                                                const Target &target,
                                                bool isDeterministic) {
  return Flattener(function.getContext(), target, isDeterministic)
      .compile(function, arguments);
}

} // namespace mps
