#include "tools/Common/Loading.h"

#include "dialect/Model/Guesses.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"

using namespace llvm;

namespace mps {

void LoadOptions::addTo(OptionParser &parser) {
  parser.addFlag("--strict",
                 "refuse guessed encodings, and shapes that a device would",
                 isStrict);
}

Expected<std::string> getModelPath(ArrayRef<std::string> positional) {
  if (positional.empty())
    return makeInputError("no model is given; see --help");
  if (positional.size() > 1)
    return makeInputError("expected one model, but got " +
                          quoteNames(positional));
  return positional.front();
}

Expected<Model> loadModel(StringRef path, LoadOptions options,
                          ModelSummary &summary, Console &console) {
  Expected<Model> model = Model::load(path, summary);
  for (const std::string &warning : summary.warnings)
    console.warn(warning);
  if (!model || summary.guessedOps.empty())
    return model;
  if (options.isStrict)
    return makeUnsupportedError(
        path + ": refused by --strict: " + describeGuesses(summary));
  console.warn(describeGuesses(summary) +
               "; their attributes and result types fit, but check the "
               "numbers, or refuse such files with --strict");
  return model;
}

} // namespace mps
