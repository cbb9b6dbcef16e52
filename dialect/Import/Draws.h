// Random numbers for sources that do not say how theirs are made.

#ifndef MPS_DIALECT_IMPORT_DRAWS_H
#define MPS_DIALECT_IMPORT_DRAWS_H

#include "dialect/Import/ImportBuilder.h"

namespace mps::importer {

/// Standard numbers of f32 from the op `mnemonic`. Each call has a variable for
/// its generator, so that every run draws anew. `key` is the source's seed, or
/// if it has none, a number that no other call has.
Term draw(GraphBuilder &builder, llvm::StringRef mnemonic, Term shape,
          int32_t key, bool isSeeded);

/// Numbers from `low` to below `high`, of their type, from standard ones.
Term scaleUniform(Term unit, Term low, Term high);

/// For each of `unit`'s numbers, the si64 class that it picks by these weights.
Term pickClasses(Term weights, Term unit);

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_DRAWS_H
