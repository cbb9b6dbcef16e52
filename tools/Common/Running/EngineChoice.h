// The options that say how a function is run, for every tool that runs one.

#ifndef MPS_TOOLS_COMMON_RUNNING_ENGINECHOICE_H
#define MPS_TOOLS_COMMON_RUNNING_ENGINECHOICE_H

#include "lowering/Driver/Engine.h"
#include "tools/Common/Options.h"

namespace mps {

void addEngineOption(OptionParser &parser, bool &usesReference);
void addPrecisionOption(OptionParser &parser, Precision &precision);
/// The option takes effect as it is parsed.
void addThreadsOption(OptionParser &parser);

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_ENGINECHOICE_H
