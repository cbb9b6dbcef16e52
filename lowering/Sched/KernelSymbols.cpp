#include "lowering/Sched/KernelSymbols.h"

#include "lowering/Sched/Ops.h"

#include <set>

using namespace mlir;

namespace mps::sched {

using Renaming = function_ref<unsigned(unsigned)>;

static Extent rename(const Extent &extent, Renaming renaming) {
  return extent.rewrite([&](const Factor &factor) {
    if (factor.kind == Factor::Kind::Symbol)
      return Extent::ofSymbol(renaming(factor.symbol));
    return factor.with(rename(factor.lhs, renaming),
                       rename(factor.rhs, renaming));
  });
}

static void rename(func::FuncOp kernel, Renaming renaming) {
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](ExtentsAttr attr) -> std::pair<Attribute, WalkResult> {
        Extents values = attr.getValues();
        for (Extent &value : values)
          value = rename(value, renaming);
        return {ExtentsAttr::get(attr.getContext(), attr.getType(), values),
                WalkResult::skip()};
      });
  replacer.recursivelyReplaceElementsIn(kernel, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

SmallVector<int64_t> findSymbols(func::FuncOp kernel) {
  std::set<int64_t> symbols;
  rename(kernel, [&](unsigned symbol) {
    symbols.insert(symbol);
    return symbol;
  });
  return llvm::to_vector(symbols);
}

void renumberSymbols(func::FuncOp kernel) {
  auto held = kernel->getAttrOfType<DenseI64ArrayAttr>(symbolicAttrName);
  if (!held)
    return;
  ArrayRef<int64_t> symbols = held;
  rename(kernel, [&](unsigned symbol) {
    return llvm::find(symbols, symbol) - symbols.begin();
  });
  kernel->setAttr(symbolicAttrName,
                  Builder(kernel).getDenseI64ArrayAttr(
                      llvm::to_vector(llvm::seq(held.size()))));
}

} // namespace mps::sched
