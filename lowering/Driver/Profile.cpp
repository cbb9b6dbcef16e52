#include "lowering/Driver/Profile.h"

namespace mps {

/// About what a trace viewer can open.
static constexpr size_t maxEvents = 200'000;

size_t Profile::addSteps(std::vector<StepLabel> labels) {
  size_t first = steps.size();
  for (StepLabel &label : labels)
    steps.push_back({std::move(label)});
  return first;
}

void Profile::addRun(size_t first, std::span<const Clock::time_point> times) {
  for (size_t i = 0; i + 1 < times.size(); ++i) {
    Step &step = steps[first + i];
    ++step.callCount;
    step.total += times[i + 1] - times[i];
    step.shortest = std::min(step.shortest, times[i + 1] - times[i]);
    if (events.size() < maxEvents)
      events.push_back({first + i, times[i], times[i + 1]});
  }
}

void Profile::restart() {
  for (Step &step : steps)
    step = {std::move(step.label)};
  events.clear();
}

} // namespace mps
