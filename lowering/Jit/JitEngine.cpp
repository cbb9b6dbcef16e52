#include "dialect/IR/GraphBuilder.h"
#include "dialect/Model/Signature.h"
#include "dialect/Support/Errors.h"
#include "lowering/Graph/FoldIntegers.h"
#include "lowering/Jit/CompiledModel.h"
#include "lowering/Jit/ExportProgram.h"
#include "lowering/Pipelines.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/ScopeExit.h"

#include <chrono>

using namespace mlir;

namespace mps {

/// The arguments whose values, not only shapes, decide a shape or an axis.
static llvm::BitVector findShapeArguments(FunctionOpInterface function) {
  SetVector<Value> deciding;
  function.getFunctionBody().walk(
      [&](GraphOp op) { deciding.insert_range(op.getShapeOperands()); });
  llvm::BitVector arguments(function.getNumArguments());
  for (size_t i = 0; i < deciding.size(); ++i) {
    if (auto argument = dyn_cast<BlockArgument>(deciding[i]))
      arguments.set(argument.getArgNumber());
    else
      deciding.insert_range(deciding[i].getDefiningOp()->getOperands());
  }
  return arguments;
}

static ArrayRef<char> getBytes(const Tensor &tensor) {
  return {reinterpret_cast<const char *>(tensor.data()),
          tensor.getSpec().getByteCount()};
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

namespace {

class JitEngine final : public Engine {
public:
  JitEngine(FunctionOpInterface function, EngineOptions options)
      : function(function), options(std::move(options)),
        shapeArguments(findShapeArguments(function)),
        stateArguments(getStateArguments(function)) {
    DialectRegistry registry;
    registerLoweringDialects(registry);
    function.getContext()->appendDialectRegistry(registry);
  }

  llvm::Error run(MutableArrayRef<Tensor> arguments,
                  std::vector<Tensor> &results) override {
    try {
      llvm::Expected<CompiledModel *> model = specialize(arguments);
      if (!model)
        return model.takeError();
      (*model)->run(arguments, results);
      return llvm::Error::success();
    } catch (const std::exception &error) {
      return makeUnsupportedError(error.what());
    }
  }

  SetupTimes getSetupTimes() const override { return times; }

private:
  llvm::Expected<CompiledModel *> specialize(ArrayRef<Tensor> arguments);
  llvm::Expected<ShapedType> getBoundType(unsigned index, const Tensor &tensor);
  llvm::Error bindArguments(FunctionOpInterface copy,
                            ArrayRef<Tensor> arguments);
  bool isState(unsigned argument) const {
    return llvm::is_contained(stateArguments, argument);
  }
  void report(StringRef activity) const {
    if (options.reportProgress)
      options.reportProgress(activity);
  }

  FunctionOpInterface function;
  EngineOptions options;
  llvm::BitVector shapeArguments;
  SmallVector<unsigned> stateArguments;
  llvm::StringMap<std::unique_ptr<CompiledModel>> specializations;
  /// Kept between runs, so that a lookup allocates nothing.
  std::string key;
  SetupTimes times;
};

} // namespace

llvm::Expected<ShapedType> JitEngine::getBoundType(unsigned index,
                                                   const Tensor &tensor) {
  const TensorSpec &spec = tensor.getSpec();
  auto declared = cast<TensorType>(function.getArgument(index).getType());
  RankedTensorType bound = declared.clone(spec.shape);
  bool isWidened = options.precision == Precision::Wide &&
                   isa<FloatType>(declared.getElementType());
  ElementType wanted = getTensorSpec(bound).type;
  if (isWidened && (spec.type == ElementType::F32 || isState(index)))
    wanted = ElementType::F32;
  if (spec.type != wanted || failed(verifyCompatibleShape(declared, bound)))
    return makeInputError(llvm::formatv("argument {0} is {1}, but must be {2}",
                                        index, spec.str(), Type(declared)));
  return bound;
}

llvm::Error JitEngine::bindArguments(FunctionOpInterface copy,
                                     ArrayRef<Tensor> arguments) {
  if (arguments.size() != copy.getNumArguments())
    return makeInputError(
        llvm::formatv("the model takes {0} arguments, not {1}",
                      copy.getNumArguments(), arguments.size()));
  GraphBuilder builder(&copy.front().front());
  for (auto [argument, tensor] : llvm::zip(copy.getArguments(), arguments)) {
    llvm::Expected<ShapedType> type =
        getBoundType(argument.getArgNumber(), tensor);
    if (!type)
      return type.takeError();
    argument.setType(*type);
    unsigned index = argument.getArgNumber();
    if (shapeArguments[index] && isFoldableType(*type) && !isState(index)) {
      argument.replaceAllUsesWith(
          builder.constant(readIntegers(*type, getBytes(tensor))));
    } else if (tensor.getSpec().type != getTensorSpec(*type).type &&
               !isState(index)) {
      // The cast keeps the graph well typed until widening removes it.
      argument.setType(type->clone(builder.getF32Type()));
      Value narrow = builder.cast(argument, type->getElementType());
      argument.replaceAllUsesExcept(narrow, narrow.getDefiningOp());
    }
  }
  copy.setType(FunctionType::get(copy.getContext(),
                                 copy.front().getArgumentTypes(),
                                 copy.getResultTypes()));
  return llvm::Error::success();
}

llvm::Expected<CompiledModel *>
JitEngine::specialize(ArrayRef<Tensor> arguments) {
  key.clear();
  for (auto [index, tensor] : llvm::enumerate(arguments)) {
    const TensorSpec &spec = tensor.getSpec();
    key += {static_cast<char>(spec.type), static_cast<char>(spec.shape.size())};
    key.append(reinterpret_cast<const char *>(spec.shape.data()),
               spec.shape.size() * sizeof(int64_t));
    if (index < shapeArguments.size() && shapeArguments[index])
      key.append(getBytes(tensor).begin(), getBytes(tensor).end());
  }
  if (auto known = specializations.find(key); known != specializations.end())
    return known->second.get();

  report("compiling");
  auto model = std::make_unique<CompiledModel>();
  if (llvm::Error error = timeInto(times.compileMs, [&]() -> llvm::Error {
        OwningOpRef<ModuleOp> module = ModuleOp::create(function.getLoc());
        auto copy = cast<FunctionOpInterface>(function->clone());
        module->push_back(copy);
        if (llvm::Error error = bindArguments(copy, arguments))
          return error;
        return model->compile(*module, options.precision);
      }))
    return error;
  report("packing weights");
  timeInto(times.prepareMs, [&] { model->prepare(); });
  report("running");
  return (specializations[key] = std::move(model)).get();
}

std::unique_ptr<Engine> createJitEngine(FunctionOpInterface function,
                                        EngineOptions options) {
  return std::make_unique<JitEngine>(function, std::move(options));
}

} // namespace mps
