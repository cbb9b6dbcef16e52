#include "dialect/Import/Deferred.h"

using namespace mlir;

namespace mps {

bool isDeferred(FunctionOpInterface function) {
  return function.isExternal() && function->hasAttr(deferralAttrName);
}

FunctionOpInterface findDeferred(Operation *root) {
  for (auto function : root->getRegion(0).getOps<FunctionOpInterface>())
    if (isDeferred(function))
      return function;
  return nullptr;
}

} // namespace mps
