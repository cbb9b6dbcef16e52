#include "dialect/IR/Dialect.h"

#include "dialect/IR/Dialect.cpp.inc"

namespace mps {

#define MPS_FAMILY(Name) void register##Name##Ops(MPSDialect &dialect);
#include "dialect/IR/Families.def"

void MPSDialect::initialize() {
  registerAttributes();
#define MPS_FAMILY(Name) register##Name##Ops(*this);
#include "dialect/IR/Families.def"
  addInterfaces<WeightResourceInterface>();
}

} // namespace mps
