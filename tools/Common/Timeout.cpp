#include "tools/Common/Timeout.h"

#include "dialect/Support/Errors.h"
#include "tools/Common/FatalErrors.h"

using namespace llvm;

namespace mps {

void Timeout::addTo(OptionParser &parser) {
  parser.addValue("--timeout", "SECONDS", "give up after this long",
                  [this](StringRef text) -> Error {
                    if (!to_float(text, seconds) ||
                        !(seconds > 0 && seconds <= 1e9))
                      return makeInputError("expected a positive number");
                    return Error::success();
                  });
}

void Timeout::start(StringRef modelPath) const {
  exitAfter(seconds,
            formatv("stopped by --timeout after {0} s", format("%g", seconds)),
            modelPath.str());
}

} // namespace mps
