#include "lowering/Driver/OpenSizes.h"

namespace mps {

OpenSizes::OpenSizes(std::vector<SymbolSource> sources,
                     std::span<Tensor *const> arguments)
    : sources(std::move(sources)) {
  for (const SymbolSource &source : this->sources)
    scope.addSymbol(source.read(arguments));
}

Extents OpenSizes::open(size_t argument, bool isElement,
                        Extents numbers) const {
  for (auto [symbol, source] : llvm::enumerate(sources))
    if (source.argument == argument && source.isElement == isElement)
      numbers[source.position] = Extent::ofSymbol(symbol);
  return numbers;
}

} // namespace mps
