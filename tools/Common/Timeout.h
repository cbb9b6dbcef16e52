#ifndef MPS_TOOLS_COMMON_TIMEOUT_H
#define MPS_TOOLS_COMMON_TIMEOUT_H

#include "tools/Common/Options.h"

namespace mps {

/// The --timeout of a tool that runs a model.
class Timeout {
public:
  void addTo(OptionParser &parser);
  /// Starts the clock, if the option was given.
  void start(llvm::StringRef modelPath) const;

private:
  double seconds = 0;
};

} // namespace mps

#endif // MPS_TOOLS_COMMON_TIMEOUT_H
