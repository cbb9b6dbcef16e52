#include "lowering/Driver/HeldWeights.h"

#include "dialect/Formats/WeightBinding.h"
#include "dialect/IR/ConstantData.h"
#include "dialect/IR/Dialect.h"
#include "dialect/Support/Errors.h"
#include "lowering/Driver/Fingerprint.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace mps {

/// The same for a weight under any type.
static const void *getIdentity(TypedAttr value) {
  if (auto buffer = dyn_cast<BufferTensorAttr>(value))
    return buffer.getHandle().getResource();
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return resource.getRawHandle().getResource();
  return value.getAsOpaquePointer();
}

/// The bytes as kernels read them, if they lie anywhere in that form.
static std::optional<WeightData> findData(TypedAttr value) {
  // MLIR packs eight i1 into a byte.
  if (auto dense = dyn_cast<DenseElementsAttr>(value);
      dense && !dense.getElementType().isInteger(1))
    return WeightData{dense.getRawData()};
  if (std::optional<ConstantData> data = getExternalData(value))
    return WeightData{data->bytes, data->isMapped};
  return std::nullopt;
}

HeldWeights::HeldWeights(Operation *function) {
  function->walk([&](Operation *op) {
    TypedAttr value = getHeldValue(op);
    std::optional<WeightData> data = value ? findData(value) : std::nullopt;
    if (data && indices.try_emplace(getIdentity(value), weights.size()).second)
      weights.push_back(*data);
  });
}

llvm::Expected<WeightSource> HeldWeights::getSource(TypedAttr value) const {
  if (auto held = indices.find(getIdentity(value)); held != indices.end())
    return WeightSource{held->second};
  if (std::optional<WeightData> data = findData(value))
    return WeightSource{.bytes = {data->bytes.begin(), data->bytes.end()}};
  if (auto bools = dyn_cast<DenseElementsAttr>(value))
    return WeightSource{
        .bytes = {bools.value_begin<bool>(), bools.value_end<bool>()}};
  return makeInputError(llvm::formatv("the data of {0} is missing", value));
}

WeightData HeldWeights::getData(const WeightSource &source) const {
  return source.held == WeightSource::none ? WeightData{source.bytes}
                                           : weights.at(source.held);
}

std::string HeldWeights::getFingerprint(size_t index) const {
  std::span<const char> bytes = weights.at(index).bytes;
  return mps::getFingerprint({bytes.data(), bytes.size()});
}

std::vector<ReadWeight>
HeldWeights::describeReads(ArrayRef<TypedAttr> values) const {
  std::vector<ReadWeight> reads;
  for (TypedAttr value : values)
    if (auto held = indices.find(getIdentity(value)); held != indices.end())
      reads.push_back({held->second, getFingerprint(held->second)});
  return reads;
}

bool HeldWeights::fit(const CompiledForm &form) const {
  return llvm::all_of(form.readWeights, [&](const ReadWeight &read) {
    return getFingerprint(read.held) == read.fingerprint;
  });
}

} // namespace mps
