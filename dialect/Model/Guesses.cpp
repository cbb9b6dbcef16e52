#include "dialect/Model/Guesses.h"

#include "dialect/Formats/Bytecode/Producer.h"
#include "dialect/Formats/Survey/ModelOps.h"
#include "dialect/Support/Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace mps {

void labelOps(ModelSummary &summary, MLIRContext *context) {
  bool isFromApple = isAppleWritten(summary.producer, summary.dialectVersion);
  summary.opLevels.clear();
  summary.guessedOps.clear();
  for (const auto &[name, count] : summary.size.opCounts) {
    std::optional<ModelOp> op = lookupModelOp(name, context);
    if (!op || !op->evidence)
      continue;
    summary.opLevels[name] = getLevelName(*op->evidence);
    if (isFromApple && *op->evidence != Evidence::File)
      summary.guessedOps.push_back(name);
  }
}

std::string describeGuesses(const ModelSummary &summary) {
  return "Apple's encoding of these ops is unconfirmed, and is guessed: " +
         llvm::join(summary.guessedOps, ", ");
}

llvm::Error blameGuesses(llvm::Error error, const ModelSummary &summary) {
  if (!error || summary.guessedOps.empty())
    return error;
  return makeUnsupportedError(llvm::toString(std::move(error)) + "\n" +
                              describeGuesses(summary));
}

} // namespace mps
