// The C API's functions. They are weak, since every compiled model holds them
// and several models may be linked into one program.

#include "runtime/Api/Handles.h"
#include "runtime/Api/Types.h"

using namespace mps;

static mps_status *refuseNullModel() {
  return catchIntoStatus([] { throw InvalidUse("the model is NULL"); });
}

[[gnu::weak]] mps_code mps_status_code(const mps_status *status) {
  return status ? status->code : MPS_OK;
}

[[gnu::weak]] const char *mps_status_message(const mps_status *status) {
  return status ? status->message : "";
}

[[gnu::weak]] void mps_status_free(mps_status *status) {
  if (status)
    status->release(status);
}

[[gnu::weak]] size_t mps_type_size(int32_t type) {
  return isKnownType(type) ? getByteWidth(fromApiType(type)) : 0;
}

[[gnu::weak]] const char *mps_type_name(int32_t type) {
  return isKnownType(type) ? getName(fromApiType(type)).data() : "";
}

[[gnu::weak]] void mps_tensor_free(mps_tensor *tensor) {
  if (!tensor || !tensor->storage)
    return;
  tensor->storage->release(tensor->storage);
  *tensor = {};
}

[[gnu::weak]] void mps_model_free(mps_model *model) {
  if (model)
    model->release(model);
}

[[gnu::weak]] const char *mps_model_warnings(const mps_model *model) {
  return model ? model->warnings : "";
}

[[gnu::weak]] const char *mps_model_features(const mps_model *model) {
  return model && model->size > offsetof(mps_model, features) && model->features
             ? model->features
             : "";
}

[[gnu::weak]] size_t mps_model_input_count(const mps_model *model) {
  return model ? model->inputCount : 0;
}

[[gnu::weak]] size_t mps_model_output_count(const mps_model *model) {
  return model ? model->outputCount : 0;
}

[[gnu::weak]] const mps_port *mps_model_input(const mps_model *model,
                                              size_t index) {
  return model && index < model->inputCount ? model->inputs[index] : nullptr;
}

[[gnu::weak]] const mps_port *mps_model_output(const mps_model *model,
                                               size_t index) {
  return model && index < model->outputCount ? model->outputs[index] : nullptr;
}

[[gnu::weak]] const mps_tensor *mps_model_input_default(const mps_model *model,
                                                        size_t index) {
  return mps_model_input(model, index) &&
                 model->size > offsetof(mps_model, defaults)
             ? model->defaults[index]
             : nullptr;
}

[[gnu::weak]] mps_status *mps_model_run(mps_model *model,
                                        const mps_tensor *inputs,
                                        size_t inputCount, mps_tensor *outputs,
                                        size_t outputCount) {
  return model ? model->run(model, inputs, inputCount, outputs, outputCount)
               : refuseNullModel();
}

[[gnu::weak]] mps_status *
mps_model_run_cancellable(mps_model *model, const mps_tensor *inputs,
                          size_t inputCount, mps_tensor *outputs,
                          size_t outputCount, const volatile int *cancel) {
  return model && model->size > offsetof(mps_model, runCancellable)
             ? model->runCancellable(model, inputs, inputCount, outputs,
                                     outputCount, cancel)
             : mps_model_run(model, inputs, inputCount, outputs, outputCount);
}

[[gnu::weak]] mps_status *mps_model_reset(mps_model *model) {
  return model ? model->reset(model) : refuseNullModel();
}
