#include "lowering/Codegen/FormulaEmitter.h"

#include "lowering/Conversion/Scalar.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mps {

Value FormulaEmitter::emit(const Extent &extent) {
  if (auto known = sums.find(extent); known != sums.end())
    return known->second;
  if (last)
    builder.setInsertionPointAfter(last);
  else
    builder.setInsertionPointToStart(entry);
  Value value = emitSum(extent);
  last = &*std::prev(builder.getInsertionPoint());
  return value;
}

Value FormulaEmitter::emitSum(const Extent &extent) {
  if (auto known = sums.find(extent); known != sums.end())
    return known->second;
  Value sum = arith::ConstantIndexOp::create(builder, extent.getConstantPart());
  for (const Monomial &term : extent.getTerms()) {
    Value product = emitSum(term.coefficient);
    for (const Factor &factor : term.factors)
      product =
          builder.createOrFold<arith::MulIOp>(emitFactor(factor), product);
    sum = builder.createOrFold<arith::AddIOp>(product, sum);
  }
  return sums[extent] = sum;
}

Value FormulaEmitter::emitFactor(const Factor &factor) {
  Value &value = factors[factor];
  if (value)
    return value;
  if (factor.kind == Factor::Kind::Symbol)
    return value = memref::LoadOp::create(
               builder, symbolValues,
               emitSum(llvm::find(symbols, factor.symbol) - symbols.begin()));

  Scalar lhs(builder, emitSum(factor.lhs));
  if (factor.kind == Factor::Kind::Minimum)
    return value = lhs.apply<arith::MinSIOp>(emitSum(factor.rhs));
  if (factor.kind == Factor::Kind::Maximum)
    return value = lhs.apply<arith::MaxSIOp>(emitSum(factor.rhs));
  if (factor.rhs.isConstant() && factor.rhs.getConstantPart() > 0)
    if (uint64_t size = factor.rhs.getConstantPart(); std::has_single_bit(size))
      return value = lhs.apply<arith::ShRSIOp>(emitSum(std::countr_zero(size)));
  Value divisor = emitSum(maxOf(factor.rhs, 1));
  Scalar truncated = lhs.apply<arith::DivSIOp>(divisor);
  return value = select(lhs.apply<arith::RemSIOp>(divisor) < 0, truncated - 1,
                        truncated);
}

} // namespace mps
