// Where the time of an engine's runs goes.

#ifndef MPS_LOWERING_DRIVER_PROFILE_H
#define MPS_LOWERING_DRIVER_PROFILE_H

#include <chrono>
#include <span>
#include <string>
#include <vector>

namespace mps {

/// What one step of a compiled function does.
struct StepLabel {
  /// "kernel", "copy", or the name of a primitive.
  std::string kind;
  /// A kernel's fingerprint, or the code that a primitive chose.
  std::string code;
  /// For example "2x3xf32, 3xf32 -> 2x3xf32".
  std::string operands;
  /// The model's ops that the step does work for.
  std::vector<std::string> ops;
  std::string location;
  int64_t flopCount = 0;
  int64_t byteCount = 0;
};

class Profile {
public:
  using Clock = std::chrono::steady_clock;

  struct Step {
    StepLabel label;
    uint64_t callCount = 0;
    Clock::duration total{};
    Clock::duration shortest = Clock::duration::max();
  };

  struct Event {
    size_t step;
    Clock::time_point start, end;
  };

  /// Gives the index of the first.
  size_t addSteps(std::vector<StepLabel> labels);
  /// `times` has the start of step `first`, then the end of each step.
  void addRun(size_t first, std::span<const Clock::time_point> times);
  /// Forgets the runs so far, as after a warm-up.
  void restart();

  const std::vector<Step> &getSteps() const { return steps; }
  /// The first calls, up to a limit.
  const std::vector<Event> &getEvents() const { return events; }

private:
  std::vector<Step> steps;
  std::vector<Event> events;
};

} // namespace mps

#endif // MPS_LOWERING_DRIVER_PROFILE_H
