// Recurrent layers with options that the mps ops lack, spelled out as loops.

#ifndef MPS_DIALECT_IMPORT_COREML_RECURRENTLOOP_H
#define MPS_DIALECT_IMPORT_COREML_RECURRENTLOOP_H

#include "dialect/Import/ImportBuilder.h"

namespace mps::coreml {

/// The gates are in the order of an ML Program's weights.
struct Cell {
  llvm::StringRef mnemonic;
  Term inputWeight, weight;
  /// These may be null.
  Term bias, peepholes;
  /// The activations, by an ML Program's names.
  llvm::StringRef gate, candidate, output;
  /// Of the magnitude of an LSTM's cell, and of what an activation takes.
  double cellLimit, gateLimit;
  /// An LSTM forgets as much as it takes in.
  bool isCoupled;
};

/// Gives the states of every step, and then an LSTM's last cell as one step.
Terms runCells(importer::ImportBuilder &builder, const Cell &cell, Term x,
               llvm::ArrayRef<Term> initial);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_RECURRENTLOOP_H
