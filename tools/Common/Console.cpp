#include "tools/Common/Console.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>
#include <condition_variable>

using namespace llvm;

namespace mps {

Console::Console(StringRef toolName)
    : toolName(toolName),
      reporter([this](const std::stop_token &stop) { reportProgress(stop); }) {}

void Console::print(const Twine &line) {
  // Messages quote files, whose control codes must not reach a terminal.
  std::string text = line.str();
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' && letter != '\n'; },
      '?');
  std::scoped_lock lock(mutex);
  errs() << toolName + ": " + text + "\n";
}

void Console::setActivity(StringRef text) {
  std::scoped_lock lock(mutex);
  activity = text;
}

void Console::reportProgress(const std::stop_token &stop) {
  constexpr unsigned secondsBetweenRepeats = 10;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  std::string shown;
  for (unsigned seconds = 1;; ++seconds) {
    if (stopped.wait_for(lock, stop, std::chrono::seconds(1),
                         [&] { return stop.stop_requested(); }))
      return;
    if (!activity.empty() &&
        (activity != shown || seconds % secondsBetweenRepeats == 0))
      print(activity + " (" + Twine(seconds) + " s)");
    shown = activity;
  }
}

} // namespace mps
