#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/MovementOps.h"
#include "dialect/Support/Errors.h"
#include "lowering/Conversion/CodedProducts.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_CONVERTTOLINALGPASS
#include "lowering/Sched/Passes.h.inc"

#define MPS_CONVERSION(Name) void add##Name##Lowerings(LoweringTable &table);
#include "dialect/IR/Families.def"

Value LoweringBuilder::getNarrow(Value operand) {
  // Importers widen a weight first, and then give it the shape that they need.
  constexpr size_t maxViewCount = 8;
  SmallVector<Operation *> views;
  Value source = operand;
  while (isa_and_present<PermuteOp, ReshapeOp>(source.getDefiningOp()) &&
         views.size() < maxViewCount)
    source = views.emplace_back(source.getDefiningOp())->getOperand(0);
  auto cast = source.getDefiningOp<CastOp>();
  if (!cast || !elementTypeOf(source).isF32() ||
      !isa<Float16Type, BFloat16Type>(elementTypeOf(cast.getInput())))
    return get(operand);

  Value narrow = get(cast.getInput());
  for (Operation *view : llvm::reverse(views))
    narrow = isa<ReshapeOp>(view)
                 ? reshape(narrow, extentsOf(view->getResult(0)))
                 : permute(narrow,
                           *getAxes(view, view->getOperand(1), rankOf(narrow)));
  return narrow;
}

Value LoweringBuilder::mapOperands(const Extents &shape, ValueRange operands,
                                   Body body) {
  return map(shape, get(operands), [&](ArrayRef<Scalar> signless) {
    SmallVector<Scalar> elements;
    for (auto [element, operand] : llvm::zip(signless, operands))
      elements.push_back(element.to(elementTypeOf(operand)));
    return body(elements);
  });
}

static Value lowerToTosa(LoweringBuilder &builder, Operation *op,
                         StringRef name) {
  Value result = op->getResult(0);
  SmallVector<Value> operands;
  for (Value operand : builder.get(op->getOperands()))
    operands.push_back(builder.raiseRank(operand, rankOf(result)));
  if (name == tosa::MulOp::getOperationName()) {
    auto shiftType = RankedTensorType::get(1, builder.getI8Type());
    operands.push_back(
        arith::ConstantOp::create(builder, builder.getZeroAttr(shiftType)));
  }
  OperationState state(op->getLoc(), name, operands, result.getType());
  return static_cast<OpBuilder &>(builder).create(state)->getResult(0);
}

static Value lowerToFormula(LoweringBuilder &builder, Operation *op,
                            LoweringTable::Formula formula) {
  Value result = op->getResult(0);
  return builder.mapOperands(
      extentsOf(result), op->getOperands(), [&](ArrayRef<Scalar> elements) {
        auto widen = [&](Scalar x) {
          return isNarrow(x.getType()) ? x.to(builder.getF32Type()) : x;
        };
        return formula(llvm::map_to_vector(elements, widen))
            .to(elementTypeOf(result));
      });
}

void LoweringTable::addElementwise(StringRef mnemonic, Formula formula,
                                   StringRef tosa) {
  lowerings[("mps." + mnemonic).str()] = [=](LoweringBuilder &builder,
                                             Operation *op) {
    // TOSA has no unsigned integers, so only floats can trust it. Nor has it
    // f64, or formulas.
    if (!tosa.empty() && !sched::hasFormulas(op) &&
        getWideType(elementTypeOf(op->getOperand(0))).isF32())
      return Results{lowerToTosa(builder, op, tosa)};
    return Results{lowerToFormula(builder, op, formula)};
  };
}

void LoweringTable::addDouble(StringRef mnemonic, Formula formula) {
  doubleLowerings[("mps." + mnemonic).str()] = [=](LoweringBuilder &builder,
                                                   Operation *op) {
    return Results{lowerToFormula(builder, op, formula)};
  };
}

void LoweringTable::addComplex(StringRef mnemonic, ComplexFormula formula) {
  complexLowerings[("mps." + mnemonic).str()] = [=](LoweringBuilder &builder,
                                                    Operation *op) {
    Value result = op->getResult(0);
    return Results{builder.mapOperands(
        extentsOf(result), op->getOperands(), [&](ArrayRef<Scalar> elements) {
          SmallVector<ComplexScalar> numbers;
          for (auto [element, operand] : llvm::zip(elements, op->getOperands()))
            numbers.push_back(
                ComplexScalar::unpack(element, elementTypeOf(operand)));
          return formula(numbers).pack(elementTypeOf(result));
        })};
  };
}

const LoweringTable::Lowering *LoweringTable::find(Operation *op) const {
  auto isComplex = [](Value value) {
    return isa<ComplexType>(elementTypeOf(value));
  };
  if (auto wide = doubleLowerings.find(op->getName().getStringRef());
      wide != doubleLowerings.end() && elementTypeOf(op->getOperand(0)).isF64())
    return &wide->second;
  auto plain = lowerings.find(op->getName().getStringRef());
  auto complex = complexLowerings.find(op->getName().getStringRef());
  if (complex != complexLowerings.end() &&
      (plain == lowerings.end() || isComplex(op->getOperand(0)) ||
       isComplex(op->getResult(0))))
    return &complex->second;
  return plain == lowerings.end() ? nullptr : &plain->second;
}

static LogicalResult convert(func::FuncOp function) {
  LoweringTable table;
#define MPS_CONVERSION(Name) add##Name##Lowerings(table);
#include "dialect/IR/Families.def"
  addDoubleLowerings(table);

  // The old ops stay whole until the end, so that lowerings can ask them for
  // signedness and constant operands.
  Block &body = function.front();
  IRMapping converted;
  unsigned argumentCount = body.getNumArguments();
  for (unsigned i = 0; i < argumentCount; ++i) {
    BlockArgument argument = body.getArgument(i);
    converted.map(argument, body.addArgument(getSignless(argument.getType()),
                                             argument.getLoc()));
  }

  auto oldOps =
      llvm::to_vector(llvm::make_pointer_range(body.without_terminator()));
  for (Operation *op : oldOps) {
    if (SymbolScope *scope = SymbolScope::getCurrent())
      scope->setOrigin(op);
    LoweringBuilder builder(op, converted);
    if (hasOnlyEmptyResults(op)) {
      for (Value result : op->getResults())
        converted.map(result,
                      builder.empty(extentsOf(result),
                                    getSignless(elementTypeOf(result))));
      continue;
    }
    // These take in the ops before theirs, which are then left unused.
    Value whole = lowerCodedProduct(builder, op);
    whole = whole ? whole : lowerClippedCast(builder, op);
    if (whole) {
      converted.map(op->getResult(0), whole);
      continue;
    }
    const LoweringTable::Lowering *lower = table.find(op);
    if (!lower)
      return emitUnsupported(op) << "cannot be compiled";
    converted.map(op->getResults(), (*lower)(builder, op));
  }

  Operation *terminator = body.getTerminator();
  for (OpOperand &operand : terminator->getOpOperands())
    operand.set(converted.lookup(operand.get()));
  for (Operation *op : llvm::reverse(oldOps))
    op->erase();
  body.eraseArguments(0, argumentCount);
  function.setType(FunctionType::get(function.getContext(),
                                     body.getArgumentTypes(),
                                     terminator->getOperandTypes()));
  return success();
}

namespace {

struct ConvertToLinalg final : impl::ConvertToLinalgPassBase<ConvertToLinalg> {
  void runOnOperation() override {
    if (failed(convert(getOperation())))
      signalPassFailure();
  }
};

} // namespace

} // namespace mps
