#include "lowering/Sched/Ops.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

#include "lowering/Sched/Dialect.cpp.inc"

namespace mps::sched {

static mlir::FailureOr<Extents> parseExtents(mlir::AsmParser &parser) {
  Shape numbers;
  if (parser.parseCommaSeparatedList(mlir::AsmParser::Delimiter::Square, [&] {
        return parser.parseInteger(numbers.emplace_back());
      }))
    return mlir::failure();
  return Extents(numbers);
}

static void printExtents(mlir::AsmPrinter &printer, const Extents &list) {
  printer << "[";
  llvm::interleaveComma(list, printer,
                        [&](const Extent &extent) { printer << extent.str(); });
  printer << "]";
}

} // namespace mps::sched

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

Extent getByteCount(Type type) {
  return extentsOf(type).getProduct() * getElementByteCount(type);
}

Attribute getExtentAttr(MLIRContext *context, const Extent &value) {
  if (value.isConstant())
    return Builder(context).getI64IntegerAttr(value.getConstantPart());
  return ExtentsAttr::get(context, NoneType::get(context), {value});
}

Extent getExtent(Attribute attr) {
  if (auto number = dyn_cast<IntegerAttr>(attr))
    return number.getInt();
  return cast<ExtentsAttr>(attr).getValues().front();
}

Extents getLoopExtents(linalg::GenericOp op) {
  Extents loops(op.getNumLoops());
  for (auto [operand, map] :
       llvm::zip(op->getOperands(), op.getIndexingMapsArray()))
    for (auto [index, extent] : llvm::zip(map.getResults(), extentsOf(operand)))
      if (auto loop = dyn_cast<AffineDimExpr>(index))
        loops[loop.getPosition()] = extent;
  return loops;
}

bool hasFormulas(Operation *op) {
  if (auto view = dyn_cast<ViewOp>(op); view && !view.getOffset().isConstant())
    return true;
  if (auto scatter = dyn_cast<ScatterOp>(op);
      scatter && !scatter.getBase().isConstant())
    return true;
  if (auto call = dyn_cast<KernelCallOp>(op);
      call && !call.getBase().isConstant())
    return true;
  auto isFormula = [](Value operand) {
    return operand.getDefiningOp<ExtentOp>() != nullptr;
  };
  return isa<ExtentOp, SymbolsOp>(op) ||
         llvm::any_of(op->getOperands(), isFormula) ||
         llvm::any_of(op->getOperandTypes(), isSymbolic) ||
         llvm::any_of(op->getResultTypes(), isSymbolic);
}

} // namespace mps::sched
