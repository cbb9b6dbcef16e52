#include "tools/mps-run/CompiledEngine.h"

#include "dialect/IR/ElementTypes.h"
#include "dialect/Support/Errors.h"
#include "runtime/Api/Types.h"
#include "tools/Common/Running/Execution.h"

using namespace llvm;

namespace mps {

static Error toError(mps_status *status) {
  if (!status)
    return Error::success();
  Error error = mps_status_code(status) == MPS_INVALID
                    ? makeInputError(mps_status_message(status))
                    : makeUnsupportedError(mps_status_message(status));
  mps_status_free(status);
  return error;
}

Expected<std::unique_ptr<CompiledEngine>>
CompiledEngine::load(const std::string &path, const mps_options &options) {
  std::unique_ptr<CompiledEngine> engine(new CompiledEngine);
  Stopwatch stopwatch;
  if (Error error =
          toError(mps_model_load(path.c_str(), &options, &engine->model)))
    return error;
  engine->times.prepareMs = stopwatch.getMs();

  for (auto getPort : {mps_model_input, mps_model_output}) {
    for (size_t i = 0; const mps_port *port = getPort(engine->model, i); ++i) {
      if (!isKnownType(port->type))
        return makeUnsupportedError(path +
                                    ": it needs a later release of mps-cpu");
      TensorSpec spec = getSpec(*port);
      std::ranges::replace(spec.shape, MPS_DYNAMIC, mlir::ShapedType::kDynamic);
      Port typed{port->name,
                 mlir::RankedTensorType::get(
                     spec.shape, toMlirType(spec.type, &engine->context)),
                 port->is_state != 0};
      if (getPort == mps_model_input) {
        if (const mps_tensor *value = mps_model_input_default(engine->model, i))
          typed.defaultValue = cast<mlir::SplatElementsAttr>(
              mlir::DenseElementsAttr::getFromRawBuffer(
                  cast<mlir::ShapedType>(typed.type)
                      .clone(ArrayRef(value->shape, value->rank)),
                  {static_cast<const char *>(value->data),
                   mps_type_size(value->type)}));
        engine->signature.arguments.push_back(typed);
      } else {
        engine->signature.results.push_back(typed);
      }
    }
  }
  return engine;
}

Error CompiledEngine::run(MutableArrayRef<Tensor> arguments,
                          std::vector<Tensor> &results) {
  return toError(runModel(model, arguments, results));
}

} // namespace mps
