// The options of mps-run that only the compiling engine has.

#ifndef MPS_TOOLS_COMMON_RUNNING_JITOPTIONS_H
#define MPS_TOOLS_COMMON_RUNNING_JITOPTIONS_H

#include "lowering/Driver/Engine.h"
#include "lowering/Driver/Profile.h"
#include "tools/Common/Tool.h"

namespace mps {

class JitOptions {
public:
  /// Adds --deterministic, --cpu, --no-cache, --any-size, --profile and
  /// --trace.
  void addTo(OptionParser &parser);
  /// Adds only the first three.
  void addCodeOptionsTo(OptionParser &parser);

  /// Fails if one is given that `engine`, which does not compile, would ignore.
  llvm::Error refuseFor(llvm::StringRef engine) const;

  /// `options`, with these filled in.
  EngineOptions apply(EngineOptions options);

  /// Null unless runs are profiled.
  Profile *getProfile();
  /// Prints the profile and writes the trace, if they were asked for.
  llvm::Error reportProfile(Tool &tool, size_t runCount) const;

  std::string tracePath;

private:
  std::string cpu;
  bool isDeterministic = false;
  bool skipsCache = false;
  bool compilesForAnySize = false;
  bool printsProfile = false;
  Profile profile;
};

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_JITOPTIONS_H
