#include "lowering/Jit/JitFunction.h"

#include "dialect/IR/GraphBuilder.h"
#include "dialect/IR/MovementOps.h"
#include "dialect/Model/Signature.h"
#include "lowering/Arguments.h"
#include "lowering/Graph/FoldIntegers.h"
#include "llvm/ADT/ScopeExit.h"

#include <chrono>

using namespace mlir;

namespace mps {

/// A shape that keeps changing must not take ever more memory.
static constexpr size_t maxSpecializations = 256;

static llvm::BitVector findShapeArguments(FunctionOpInterface function) {
  SetVector<Value> deciding;
  function.getFunctionBody().walk(
      [&](GraphOp op) { deciding.insert_range(op.getShapeOperands()); });
  llvm::BitVector arguments(function.getNumArguments());
  for (size_t i = 0; i < deciding.size(); ++i) {
    if (auto argument = dyn_cast<BlockArgument>(deciding[i]))
      arguments.set(argument.getArgNumber());
    else if (!deciding[i].getDefiningOp<ShapeOp>())
      deciding.insert_range(deciding[i].getDefiningOp()->getOperands());
  }
  return arguments;
}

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
    : function(function), context(context),
      shapeArguments(findShapeArguments(function)) {}

llvm::Error JitFunction::run(ArrayRef<Tensor *> arguments,
                             std::vector<Tensor> &results) {
  llvm::Expected<CompiledModel *> model = specialize(arguments);
  if (!model)
    return model.takeError();
  (*model)->run(arguments, results);
  return llvm::Error::success();
}

void JitFunction::report(StringRef activity) const {
  if (context.options.reportProgress)
    context.options.reportProgress(activity);
}

void JitFunction::bindArguments(FunctionOpInterface copy,
                                ArrayRef<Tensor *> arguments) {
  SmallVector<unsigned> stateArguments = getStateArguments(function);
  GraphBuilder builder(&copy.front().front());
  for (auto [index, argument, tensor] :
       llvm::enumerate(copy.getArguments(), arguments)) {
    Type declared = elementTypeOf(argument);
    RankedTensorType given = getGivenType(*tensor, argument.getType());
    // Widening sees to the type of state.
    bool isState = llvm::is_contained(stateArguments, index);
    argument.setType(isState ? given.clone(declared) : given);
    if (isState)
      continue;
    if (shapeArguments[index] && isa<IntegerType>(declared)) {
      argument.replaceAllUsesWith(
          builder.constant(readIntegers(given, getBytes(*tensor))));
    } else if (given.getElementType() != declared) {
      // The cast keeps the graph well typed until widening removes it.
      Value narrow = builder.cast(argument, declared);
      argument.replaceAllUsesExcept(narrow, narrow.getDefiningOp());
    }
  }
  copy.setType(FunctionType::get(copy.getContext(),
                                 copy.front().getArgumentTypes(),
                                 copy.getResultTypes()));
}

llvm::Expected<CompiledModel *>
JitFunction::specialize(ArrayRef<Tensor *> arguments) {
  key.clear();
  for (auto [index, tensor] : llvm::enumerate(arguments)) {
    const TensorSpec &spec = tensor->getSpec();
    key += {static_cast<char>(spec.type), static_cast<char>(spec.shape.size())};
    key.append(reinterpret_cast<const char *>(spec.shape.data()),
               spec.shape.size() * sizeof(int64_t));
    if (index < shapeArguments.size() && shapeArguments[index])
      key.append(getBytes(*tensor).begin(), getBytes(*tensor).end());
  }
  if (auto known = specializations.find(key); known != specializations.end())
    return known->second.get();

  Precision precision = context.options.precision;
  if (llvm::Error error = checkArguments(function, arguments, precision))
    return error;
  if (specializations.size() == maxSpecializations)
    specializations.clear();

  report("compiling");
  auto model = std::make_unique<CompiledModel>();
  if (llvm::Error error = timeInto(context.times.compileMs, [&] {
        OwningOpRef<ModuleOp> module = ModuleOp::create(function.getLoc());
        auto copy = cast<FunctionOpInterface>(function->clone());
        module->push_back(copy);
        bindArguments(copy, arguments);
        return model->compile(*module, precision);
      }))
    return error;
  report("packing weights");
  timeInto(context.times.prepareMs, [&] { model->prepare(); });
  report("running");
  return (specializations[key] = std::move(model)).get();
}

} // namespace mps
