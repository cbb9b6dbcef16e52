// The builder of all importers.

#ifndef MPS_DIALECT_IMPORT_IMPORTBUILDER_H
#define MPS_DIALECT_IMPORT_IMPORTBUILDER_H

#include "dialect/Builder/CheckedBuilder.h"
#include "dialect/Builder/Formulas.h"

namespace mps::importer {

struct ImportBuilder final : CheckedBuilder {
  using CheckedBuilder::CheckedBuilder;

  /// Each message is kept once, however many ops give it.
  void warn(const llvm::Twine &message) {
    if (!llvm::is_contained(warnings, message.str()))
      warnings.push_back(message.str());
  }

  std::vector<std::string> warnings;
  /// Set while a deferred function is converted, to its name and the shapes of
  /// its inputs.
  std::optional<std::pair<llvm::StringRef, llvm::ArrayRef<Shape>>> binding;
  /// The loops around the insertion point.
  unsigned loopDepth = 0;
};

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_IMPORTBUILDER_H
