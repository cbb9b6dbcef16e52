#include "dialect/Formats/Survey/ModelOps.h"

#include "dialect/Formats/Survey/Aliases.h"

#include <map>

using namespace mlir;

namespace mps {

/// The slots of each op of another dialect.
static const auto &getForeignOps() {
  static const std::map<StringRef, std::vector<StringLiteral>> ops = {
      {"builtin.module", {"sym_name?", "sym_visibility?"}},
      {"func.func",
       {"arg_attrs?", "function_type", "no_inline?", "res_attrs?", "sym_name",
        "sym_visibility?"}},
      {"func.return", {}},

      // Model/UpstreamOps.h
      {"arith.constant", {"value"}},
      {"arith.index_cast", {}},
      {"builtin.unrealized_conversion_cast", {}},
      {"func.call", {"arg_attrs?", "callee", "no_inline?", "res_attrs?"}},
      {"scf.condition", {}},
      {"scf.for", {"unsignedCmp?"}},
      {"scf.if", {}},
      {"scf.while", {}},
      {"scf.yield", {}},
      {"tensor.extract", {}},
      {"tensor.from_elements", {}},

      // Specialized/Generalize.h
      {"memref.alloc", {"alignment?", segmentArraySlot}},
      {"memref.dealloc", {}},
      {"memref.view", {}},
      {"mps_spi.rms_norm", {}},
      {"mps_spi.sdpa", {"?", "?", segmentArraySlot}},
      {"mps_spi.strided_array_view",
       {"offset", "shape", "strides", segmentArraySlot}},
      {"mpsx.ane", {}},
      {"mpsx.gpu", {}},
      {"mpsx.memref_backed", {}},
      {"mpsx.region_return", {}},
      {"mpsx.stitched", {}},
      {"mpsx.stitched_return", {}},
      {"mpsx.use_memref", {}},
      {"placement.memref_to_tensor", {}},
      {"placement.region_call", {}},
      {"placement.tensor_to_memref", {}},
  };
  return ops;
}

std::optional<ModelOp> lookupModelOp(StringRef name, MLIRContext *context) {
  if (auto foreign = getForeignOps().find(name);
      foreign != getForeignOps().end())
    return ModelOp{foreign->second};
  std::optional<RegisteredOperationName> registered =
      RegisteredOperationName::lookup(resolveOpAlias(name), context);
  auto *graphOp = registered ? registered->getInterface<GraphOp>() : nullptr;
  if (!graphOp)
    return std::nullopt;
  return ModelOp{graphOp->getPropertySlots(), graphOp->getEvidence()};
}

StringRef getLevelName(Evidence evidence) {
  static constexpr std::array names{"file", "text", "name", "api"};
  return names[llvm::to_underlying(evidence)];
}

} // namespace mps
