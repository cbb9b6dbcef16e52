#include "tools/python/Interrupt.h"

#include <nanobind/nanobind.h>

namespace nb = nanobind;

namespace mps {

static volatile std::sig_atomic_t wasInterrupted;
static struct sigaction pythonAction;

static void noteInterrupt(int number) {
  // Python must know by the time that the run stops.
  PyErr_SetInterruptEx(number);
  wasInterrupted = 1;
}

static bool raisesKeyboardInterrupt() {
  // The module `signal` wraps this one in slow conversions. These are looked up
  // under Python's lock, and never released.
  static nb::handle getHandler, defaultHandler, getMainThread;
  if (!getMainThread) {
    nb::module_ signals = nb::module_::import_("_signal");
    getHandler = nb::getattr(signals, "getsignal").release();
    defaultHandler = nb::getattr(signals, "default_int_handler").release();
    getMainThread =
        nb::getattr(nb::module_::import_("threading"), "main_thread").release();
  }
  static thread_local bool isMainThread =
      nb::cast<unsigned long>(getMainThread().attr("ident")) ==
      PyThread_get_thread_ident();
  return isMainThread && getHandler(SIGINT).is(defaultHandler);
}

InterruptWatch::InterruptWatch() {
  if (!raisesKeyboardInterrupt())
    return;
  wasInterrupted = 0;
  struct sigaction action = {};
  action.sa_handler = noteInterrupt;
  sigaction(SIGINT, &action, &pythonAction);
  flag = &wasInterrupted;
}

InterruptWatch::~InterruptWatch() {
  if (flag)
    sigaction(SIGINT, &pythonAction, nullptr);
}

} // namespace mps
