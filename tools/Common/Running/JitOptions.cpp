#include "tools/Common/Running/JitOptions.h"

#include "dialect/Support/Errors.h"
#include "tools/Common/Running/ProfileReport.h"

using namespace llvm;

namespace mps {

void JitOptions::addCodeOptionsTo(OptionParser &parser) {
  parser.addFlag("--deterministic",
                 "give the same bits on any CPU and at any thread count",
                 isDeterministic);
  parser.addValue("--cpu", "NAME", "compile for an LLVM CPU, such as x86-64-v3",
                  [this](StringRef name) {
                    cpu = name;
                    return checkRunnableCpu(name);
                  });
  parser.addFlag("--no-cache", "neither read nor write compiled code on disk",
                 skipsCache);
}

void JitOptions::addTo(OptionParser &parser) {
  addCodeOptionsTo(parser);
  parser.addFlag("--any-size",
                 "compile for any size at once, not only when a shape changes",
                 compilesForAnySize);
  parser.addFlag("--profile", "print the time and rates of each kernel",
                 printsProfile);
  parser.addString("--trace", "FILE",
                   "write each kernel's time as a Chrome trace", tracePath);
}

Error JitOptions::refuseFor(StringRef engine) const {
  StringRef given = isDeterministic      ? "--deterministic"
                    : !cpu.empty()       ? "--cpu"
                    : printsProfile      ? "--profile"
                    : !tracePath.empty() ? "--trace"
                                         : "";
  if (given.empty())
    return Error::success();
  return makeInputError(given + " cannot go with " + engine);
}

EngineOptions JitOptions::apply(EngineOptions options) {
  options.cpu = cpu;
  options.isDeterministic = isDeterministic;
  options.compilesForAnySize = compilesForAnySize;
  options.usesDiskCache = !skipsCache;
  options.profile = getProfile();
  return options;
}

Profile *JitOptions::getProfile() {
  return printsProfile || !tracePath.empty() ? &profile : nullptr;
}

Error JitOptions::reportProfile(Tool &tool, size_t runCount) const {
  if (printsProfile) {
    print(profile, runCount, tool.out());
    tool.getReport()["profile"] = toJSON(profile, runCount);
  }
  if (tracePath.empty())
    return Error::success();
  uint64_t callCount = 0;
  for (const Profile::Step &step : profile.getSteps())
    callCount += step.callCount;
  if (size_t kept = profile.getEvents().size(); kept < callCount)
    tool.getConsole().warn("the trace ends at the limit of " + Twine(kept) +
                           " steps");
  return writeTrace(profile, tracePath);
}

} // namespace mps
