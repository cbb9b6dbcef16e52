#ifndef MPS_LOWERING_DRIVER_OPENSIZES_H
#define MPS_LOWERING_DRIVER_OPENSIZES_H

#include "dialect/IR/Symbols.h"
#include "runtime/Core/SizeRules.h"

namespace mps {

/// The sizes that one compile leaves open, and what it assumes of them.
class OpenSizes {
public:
  /// The arguments give each symbol its example.
  OpenSizes(std::vector<SymbolSource> sources,
            std::span<Tensor *const> arguments);

  const std::vector<SymbolSource> &getSources() const { return sources; }
  const SymbolScope &getScope() const { return scope; }

  /// Puts symbols in the open places of an argument's shape, or of its
  /// elements.
  Extents open(size_t argument, bool isElement, Extents numbers) const;

private:
  std::vector<SymbolSource> sources;
  SymbolScope scope;
};

} // namespace mps

#endif // MPS_LOWERING_DRIVER_OPENSIZES_H
