#include "runtime/Api/ApiModel.h"

#include "kernels/Base/Cancellation.h"
#include "kernels/Base/Threads.h"
#include "runtime/Api/HostCall.h"
#include "runtime/Io/TensorNames.h"

#include <algorithm>
#include <cstring>

namespace mps {
namespace {

struct Storage : mps_storage {
  Tensor tensor;
};

/// The bytes of a tensor that has been checked.
struct ByteRange {
  uintptr_t begin, end;
  const PortSpec *port;
  bool isWritten;
};

} // namespace

bool PortSpec::isStatic() const {
  return hasRank && std::ranges::count(spec.shape, MPS_DYNAMIC) == 0;
}

bool PortSpec::fits(std::span<const int64_t> shape) const {
  return !hasRank || std::ranges::equal(shape, spec.shape,
                                        [](int64_t given, int64_t declared) {
                                          return given == declared ||
                                                 declared == MPS_DYNAMIC;
                                        });
}

std::string PortSpec::str() const {
  std::string text = hasRank ? "" : "*x";
  for (int64_t extent : spec.shape)
    text += (extent == MPS_DYNAMIC ? "?" : std::to_string(extent)) + "x";
  return text.append(getName(spec.type));
}

Tensor PortSpec::makeDefault() const {
  Tensor tensor({spec.type, defaultShape});
  for (size_t offset = 0; offset < tensor.getSpec().getByteCount();
       offset += defaultElement.size())
    std::memcpy(tensor.data() + offset, defaultElement.data(),
                defaultElement.size());
  return tensor;
}

static ByteRange checkTensor(const mps_tensor &tensor, const PortSpec &port,
                             bool isOutput) {
  auto refuse = [&](const std::string &fault) {
    throw InvalidUse((isOutput ? "the output '" : "the input '") + port.name +
                     "' " + fault);
  };
  if (!isKnownType(tensor.type))
    refuse("has no valid type");
  if (tensor.rank > maxTensorRank)
    refuse("has rank " + std::to_string(tensor.rank) + "; the limit is " +
           std::to_string(maxTensorRank));
  if (tensor.rank < 0 || (tensor.rank > 0 && !tensor.shape))
    refuse("has no valid shape");

  ElementType type = fromApiType(tensor.type);
  std::span shape(tensor.shape, tensor.rank);
  if ((type != port.spec.type && type != port.otherType) || !port.fits(shape))
    refuse("is " + getSpec(tensor).str() + ", but must be " + port.str());

  auto byteCount = static_cast<int64_t>(getByteWidth(type));
  uintptr_t alignment = getByteWidth(getFacts(type).part);
  for (int64_t extent : shape)
    if (extent < 0 || __builtin_mul_overflow(byteCount, extent, &byteCount))
      refuse("has no valid shape");
  auto address = reinterpret_cast<uintptr_t>(tensor.data);
  if (byteCount > 0 && !tensor.data)
    refuse("has no data");
  if (byteCount > 0 && (address & (alignment - 1)) != 0)
    refuse("is not aligned for its type");
  return {address, address + byteCount, &port, isOutput || port.isState};
}

ApiModel::ApiModel(ModelSignature given, int threadCount,
                   std::string warningText)
    : mps_model{sizeof(mps_model)}, signature(std::move(given)),
      threadCount(threadCount), warningText(std::move(warningText)) {
  for (const auto *list : {&signature.inputs, &signature.outputs})
    for (const PortSpec &port : *list) {
      checkPortName(port.name);
      ports.push_back({port.name.c_str(), toApiType(port.spec.type),
                       port.hasRank
                           ? static_cast<int32_t>(port.spec.shape.size())
                           : MPS_DYNAMIC,
                       port.spec.shape.data(), port.isState});
    }
  for (const mps_port &port : ports)
    portAddresses.push_back(&port);
  for (const PortSpec &port : signature.inputs) {
    const mps_tensor *&address = defaultAddresses.emplace_back();
    if (!port.isOptional())
      continue;
    auto &[tensor, view] =
        defaultTensors.emplace_back(port.makeDefault(), mps_tensor{});
    view = toApiTensor(tensor);
    address = &view;
  }
  defaults = defaultAddresses.data();
  inputCount = signature.inputs.size();
  outputCount = signature.outputs.size();
  inputs = portAddresses.data();
  outputs = inputs + inputCount;
  warnings = this->warningText.c_str();

  release = [](mps_model *self) {
    HostCall call;
    delete static_cast<ApiModel *>(self);
  };
  reset = [](mps_model *self) {
    return catchIntoStatus([&] {
      HostCall call;
      static_cast<ApiModel *>(self)->resetVariables();
    });
  };
  run = [](mps_model *self, const mps_tensor *given, size_t givenCount,
           mps_tensor *wanted, size_t wantedCount) {
    return self->runCancellable(self, given, givenCount, wanted, wantedCount,
                                nullptr);
  };
  runCancellable = [](mps_model *self, const mps_tensor *given,
                      size_t givenCount, mps_tensor *wanted, size_t wantedCount,
                      const volatile int *cancel) {
    CancellationFlag::getCurrent() = {cancel};
    mps_status *status = catchIntoStatus([&] {
      HostCall call;
      static_cast<ApiModel *>(self)->checkAndCompute(
          {given, given ? givenCount : 0}, {wanted, wanted ? wantedCount : 0});
    });
    CancellationFlag::getCurrent() = {};
    return status;
  };
}

mps_model *
ApiModel::load(const std::function<std::unique_ptr<ApiModel>()> &make) {
  HostCall call;
  FileWatch files;
  FileWatch::Scope watching(files);
  std::unique_ptr<ApiModel> model = make();
  files.check();
  model->files = std::move(files);
  return model.release();
}

/// Makes `output` own `tensor`.
static void handOver(Tensor tensor, mps_tensor &output) {
  auto *storage = new Storage{
      {[](mps_storage *self) { delete static_cast<Storage *>(self); }},
      std::move(tensor)};
  output = toApiTensor(storage->tensor);
  output.storage = storage;
}

static Tensor borrow(const mps_tensor &tensor) {
  return {getSpec(tensor), static_cast<std::byte *>(tensor.data)};
}

static void deliver(Tensor result, mps_tensor &output,
                    const std::string &name) {
  if (!output.data)
    handOver(std::move(result), output);
  else if (getSpec(output) == result.getSpec())
    std::memcpy(output.data, result.data(), result.getSpec().getByteCount());
  else
    throw InvalidUse("the output '" + name + "' is " + getSpec(output).str() +
                     ", but must be " + result.getSpec().str());
}

void ApiModel::check(std::span<const mps_tensor> given,
                     std::span<const mps_tensor> wanted) const {
  if (given.size() != inputCount || wanted.size() != outputCount)
    throw InvalidUse("the model has " + std::to_string(inputCount) +
                     " inputs and " + std::to_string(outputCount) +
                     " outputs, not " + std::to_string(given.size()) + " and " +
                     std::to_string(wanted.size()));
  std::vector<ByteRange> ranges;
  ranges.reserve(inputCount + outputCount);
  for (size_t i = 0; i < inputCount; ++i)
    ranges.push_back(checkTensor(given[i], signature.inputs[i], false));
  for (size_t i = 0; i < outputCount; ++i)
    if (wanted[i].data)
      ranges.push_back(checkTensor(wanted[i], signature.outputs[i], true));

  std::erase_if(ranges, [](const ByteRange &e) { return e.begin == e.end; });
  std::ranges::sort(ranges, {}, &ByteRange::begin);
  for (auto a = ranges.begin(); a != ranges.end(); ++a)
    for (auto b = a + 1; b != ranges.end() && b->begin < a->end; ++b)
      if (a->isWritten || b->isWritten)
        throw InvalidUse("'" + a->port->name + "' and '" + b->port->name +
                         "' overlap, and one is written to");
}

void ApiModel::checkAndCompute(std::span<const mps_tensor> given,
                               std::span<mps_tensor> wanted) {
  check(given, wanted);
  FileWatch::Scope watching(files);
  files.check();
  std::optional<ScopedThreadCount> threads;
  if (threadCount != 0)
    threads.emplace(threadCount);

  std::vector<Tensor> arguments, results;
  arguments.reserve(inputCount);
  results.reserve(outputCount);
  std::ranges::transform(given, std::back_inserter(arguments), borrow);
  // No result fits the stand-in, so the run allocates one.
  for (const mps_tensor &output : wanted)
    results.push_back(output.data ? borrow(output)
                                  : Tensor({.shape = {MPS_DYNAMIC}}, nullptr));

  std::vector<mps_tensor *> allocated;
  for (mps_tensor &output : wanted)
    if (!output.data)
      *allocated.emplace_back(&output) = {};
  try {
    compute(arguments, results);
    files.check();
    for (size_t i = 0; i < outputCount; ++i)
      if (!wanted[i].data || wanted[i].data != results[i].data())
        deliver(std::move(results[i]), wanted[i], signature.outputs[i].name);
  } catch (...) {
    std::ranges::for_each(allocated, mps_tensor_free);
    // An engine reports that as it does any other failure.
    checkCancellation();
    throw;
  }
}

} // namespace mps
