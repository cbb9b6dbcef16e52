#include "tools/Common/FatalErrors.h"

#include "tools/Common/Tool.h"
#include "llvm/Support/ErrorHandling.h"

#include <atomic>
#include <csignal>
#include <sys/time.h>
#include <unistd.h>

using namespace llvm;

namespace mps {

static const char *reportedName = "";
static bool reportsJSON = false;

static void writeAll(int descriptor, std::initializer_list<StringRef> parts) {
  for (StringRef part : parts)
    std::ignore = write(descriptor, part.data(), part.size());
}

/// Safe in a signal handler. `cause` must need no escaping in JSON.
[[noreturn]] static void exitWith(StringRef cause, StringRef detail = "") {
  // Several threads can fault at once, and only one may speak.
  static std::atomic_flag isExiting;
  while (isExiting.test_and_set())
    pause();
  writeAll(STDERR_FILENO, {reportedName, ": error: ", cause,
                           detail.empty() ? "" : ": ", detail, "\n"});
  if (reportsJSON)
    writeAll(STDOUT_FILENO,
             {R"({"status": "error", "outputs": [], "timing": {}, "error": ")",
              cause, "\"}\n"});
  _exit(to_underlying(Status::Error));
}

static void handleSignal(int number) {
  if (number == SIGBUS)
    exitWith("a file was cut short or became unreadable while in use");
  exitWith("internal error; please report it with the model",
           number == SIGABRT ? "aborted" : "invalid access or instruction");
}

static void installHandlers() {
  // An overflow of the stack leaves no room on it for the handler.
  static std::array<char, size_t{64} << 10> handlerStack;
  stack_t stack{.ss_sp = handlerStack.data(), .ss_size = handlerStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = handleSignal;
  action.sa_flags = SA_ONSTACK;
  for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT})
    sigaction(number, &action, nullptr);
  // The write then fails, and is reported like any other.
  for (int number : {SIGPIPE, SIGXFSZ})
    std::signal(number, SIG_IGN);

  install_fatal_error_handler([](void *, const char *reason, bool) {
    exitWith("internal error in LLVM", reason);
  });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { exitWith("not enough memory"); });
}

void exitOnFatalErrors(const char *toolName, bool printsJSON) {
  reportedName = toolName;
  reportsJSON = printsJSON;
  static std::once_flag installed;
  std::call_once(installed, installHandlers);
}

void exitAfter(double seconds, std::string message, std::string subject) {
  static std::string timeoutMessage, timeoutSubject;
  if (seconds > 0) {
    timeoutMessage = std::move(message);
    timeoutSubject = std::move(subject);
    std::signal(SIGALRM, [](int) { exitWith(timeoutMessage, timeoutSubject); });
  }
  auto microseconds = static_cast<int64_t>(std::ceil(seconds * 1e6));
  itimerval timer{
      .it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

} // namespace mps
