#include "lowering/Sched/Ops.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

#include "lowering/Sched/Dialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "lowering/Sched/Primitives.cpp.inc"

#define GET_OP_CLASSES
#include "lowering/Sched/Ops.cpp.inc"

using namespace mlir;

namespace mps::sched {

void ScheduleDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "lowering/Sched/Primitives.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "lowering/Sched/Ops.cpp.inc"
      >();
}

int64_t getElementByteCount(Type type) {
  Type element = getElementTypeOrSelf(type);
  return element.isIndex() ? 8 : (element.getIntOrFloatBitWidth() + 7) / 8;
}

int64_t getByteCount(Type type) {
  return cast<ShapedType>(type).getNumElements() * getElementByteCount(type);
}

} // namespace mps::sched
