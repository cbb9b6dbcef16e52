// Branches and loops, built from callbacks that convert their bodies.

#ifndef MPS_DIALECT_IMPORT_CONTROLFLOW_H
#define MPS_DIALECT_IMPORT_CONTROLFLOW_H

#include "dialect/Import/ImportBuilder.h"

namespace mps::importer {

/// Builds only one branch if the condition is known.
Terms buildIf(ImportBuilder &builder, Term condition,
              llvm::function_ref<Terms(bool)> branch);

/// Gives `x`, but makes a run fail with `message` unless the scalar `condition`
/// holds.
Term checkInRun(ImportBuilder &builder, Term x, Term condition,
                llvm::StringRef message);

struct Trip {
  /// Null to go on.
  Term condition;
  Terms carried;
  /// Stacked over the trips, along a new first axis.
  Terms scanned;
};

using LoopBody = llvm::function_ref<Trip(Term, Term, llvm::ArrayRef<Term>)>;

/// Runs `body` on a rank-0 index, the condition and the carried values. A null
/// `count` is no limit, and a null `condition` is true. Gives the carried
/// values, then the scanned ones.
Terms buildLoop(ImportBuilder &builder, Term count, Term condition,
                llvm::ArrayRef<Term> initial, LoopBody body);

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_CONTROLFLOW_H
