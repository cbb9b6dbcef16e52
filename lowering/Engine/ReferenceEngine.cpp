// Puts the interpreter behind the interface of an engine.

#include "dialect/IR/Signature.h"
#include "dialect/Model/Deferral.h"
#include "dialect/Reference/Interpreter.h"
#include "dialect/Support/Errors.h"
#include "kernels/Base/Allocation.h"
#include "lowering/Driver/Arguments.h"

using namespace mlir;

namespace mps {

static void store(const Grid &grid, Tensor &tensor) {
  grid.toBytes({reinterpret_cast<char *>(tensor.data()),
                tensor.getSpec().getByteCount()});
}

namespace {

class ReferenceEngine final : public Engine {
public:
  ReferenceEngine(FunctionOpInterface function, Precision precision)
      : function(function), precision(precision),
        interpreter(precision == Precision::Wide) {
    setMemoryCheck(checkMemory);
  }

  llvm::Error run(MutableArrayRef<Tensor> arguments,
                  std::vector<Tensor> &results) override {
    std::scoped_lock lock(mutex);
    if (llvm::Error error =
            checkArguments(function,
                           llvm::to_vector_of<const Tensor *>(
                               llvm::make_pointer_range(arguments)),
                           precision))
      return error;
    try {
      return nameInputs(interpret(arguments, results), function, arguments);
    } catch (const std::bad_alloc &) {
      return makeUnsupportedError("not enough memory for the reference engine, "
                                  "which takes 8 bytes for each element");
    } catch (const std::exception &error) {
      return makeUnsupportedError(error.what());
    }
  }

  void resetVariables() override {
    std::scoped_lock lock(mutex);
    interpreter = Interpreter(precision == Precision::Wide);
  }

  SetupTimes getSetupTimes() const override { return {}; }

private:
  llvm::Error interpret(MutableArrayRef<Tensor> arguments,
                        std::vector<Tensor> &results) {
    SmallVector<Grid> grids;
    for (auto [tensor, type] :
         llvm::zip(arguments, function.getArgumentTypes()))
      grids.push_back(
          Grid::fromBytes(getGivenType(tensor, type), getBytes(tensor)));
    BoundFunction bound{nullptr, function};
    if (isDeferred(function))
      if (llvm::Error error =
              convertForShapes(function, getShapes(arguments)).moveInto(bound))
        return error;
    DiagnosticCollector diagnostics(function.getContext());
    FailureOr<SmallVector<Grid>> values =
        interpreter.run(bound.function, grids);
    if (failed(values))
      return diagnostics.takeError("the reference engine failed");

    for (unsigned index : getStateArguments(function))
      store(grids[index], arguments[index]);
    results.clear();
    for (const Grid &value : *values)
      store(value, results.emplace_back(getTensorSpec(value.getType())));
    return llvm::Error::success();
  }

  FunctionOpInterface function;
  Precision precision;
  std::mutex mutex;
  Interpreter interpreter;
};

} // namespace

// Both engines' factories have one type.
// NOLINTBEGIN(performance-unnecessary-value-param)
std::unique_ptr<Engine> createReferenceEngine(FunctionOpInterface function,
                                              EngineOptions options) {
  return std::make_unique<ReferenceEngine>(function, options.precision);
}
// NOLINTEND(performance-unnecessary-value-param)

} // namespace mps
