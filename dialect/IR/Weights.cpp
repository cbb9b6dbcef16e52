#include "dialect/IR/Weights.h"

#include "dialect/IR/Dialect.h"

using namespace mlir;

namespace mps {

Weight &WeightStore::declare(StringRef key) {
  auto &entry = *weights.try_emplace(key).first;
  entry.second.key = entry.first();
  return entry.second;
}

Weight &WeightStore::add(StringRef prefix, AsmResourceBlob blob) {
  std::string key;
  size_t number = weights.size();
  do
    key = (prefix + "_" + Twine(number++)).str();
  while (weights.contains(key));
  Weight &weight = declare(key);
  weight.blob = std::move(blob);
  return weight;
}

MPSDialect *WeightResourceInterface::getMPSDialect() const {
  return cast<MPSDialect>(getDialect());
}

FailureOr<AsmDialectResourceHandle>
WeightResourceInterface::declareResource(StringRef key) const {
  MPSDialect *dialect = getMPSDialect();
  return AsmDialectResourceHandle(
      WeightHandle(&dialect->getWeights().declare(key), dialect));
}

std::string WeightResourceInterface::getResourceKey(
    const AsmDialectResourceHandle &handle) const {
  return cast<WeightHandle>(handle).getResource()->key.str();
}

LogicalResult
WeightResourceInterface::parseResource(AsmParsedResourceEntry &entry) const {
  FailureOr<AsmResourceBlob> blob = entry.parseAsBlob();
  if (failed(blob))
    return failure();
  getMPSDialect()->getWeights().declare(entry.getKey()).blob = std::move(*blob);
  return success();
}

void WeightResourceInterface::buildResources(
    Operation *, const SetVector<AsmDialectResourceHandle> &used,
    AsmResourceBuilder &builder) const {
  for (const AsmDialectResourceHandle &handle : used) {
    const Weight *weight = cast<WeightHandle>(handle).getResource();
    if (weight->blob)
      builder.buildBlob(weight->key, *weight->blob);
  }
}

} // namespace mps
