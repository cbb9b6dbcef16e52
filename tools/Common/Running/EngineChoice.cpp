#include "tools/Common/Running/EngineChoice.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "kernels/Base/Threads.h"

using namespace llvm;

namespace mps {

void addEngineOption(OptionParser &parser, bool &usesReference) {
  parser.addValue("--engine", "jit|reference",
                  "compile (default), or interpret slowly in f64",
                  [&usesReference](StringRef name) -> Error {
                    if (name != "jit" && name != "reference")
                      return makeInputError(
                          "expected 'jit' or 'reference'" +
                          suggestName(name, {"jit", "reference"}));
                    usesReference = name == "reference";
                    return Error::success();
                  });
}

void addPrecisionOption(OptionParser &parser, Precision &precision) {
  parser.addValue(
      "--precision", "declared|wide",
      "wide carries f16 and bf16 as f32 (default declared)",
      [&precision](StringRef name) -> Error {
        if (name != "declared" && name != "wide")
          return makeInputError("expected 'declared' or 'wide'" +
                                suggestName(name, {"declared", "wide"}));
        precision = name == "wide" ? Precision::Wide : Precision::Declared;
        return Error::success();
      });
}

void addThreadsOption(OptionParser &parser) {
  parser.addValue("--threads", "N", "how many threads (default: one per CPU)",
                  [](StringRef text) -> Error {
                    int count = 0;
                    if (text.getAsInteger(10, count) || count < 1 ||
                        count > maxThreadCount)
                      return makeInputError("expected an integer from 1 to " +
                                            Twine(maxThreadCount));
                    setThreadCount(count);
                    return Error::success();
                  });
}

} // namespace mps
