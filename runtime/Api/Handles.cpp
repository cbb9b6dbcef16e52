#include "runtime/Api/Handles.h"

#include "kernels/Base/Cancellation.h"
#include "kernels/Base/Threads.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>
#include <string>

namespace mps {
namespace {

struct Status : mps_status {
  Status(mps_code code, const char *text)
      : mps_status{[](mps_status *self) { delete static_cast<Status *>(self); },
                   code},
        text(text) {
    message = this->text.c_str();
  }

  std::string text;
};

} // namespace

mps_status *makeStatusOfException() noexcept {
  static mps_status outOfMemory{[](mps_status *) {}, MPS_UNSUPPORTED,
                                "not enough memory"};
  try {
    try {
      throw;
    } catch (const std::bad_alloc &) {
      return &outOfMemory;
    } catch (const Cancelled &error) {
      return new Status(MPS_CANCELLED, error.what());
    } catch (const InvalidUse &error) {
      return new Status(MPS_INVALID, error.what());
    } catch (const std::exception &error) {
      return new Status(MPS_UNSUPPORTED, error.what());
    } catch (...) {
      return new Status(MPS_UNSUPPORTED, "internal error");
    }
  } catch (const std::bad_alloc &) {
    return &outOfMemory;
  }
}

void throwIfFailed(mps_status *status) {
  if (!status)
    return;
  std::unique_ptr<mps_status, void (*)(mps_status *)> owner(status,
                                                            status->release);
  if (status->code == MPS_INVALID)
    throw InvalidUse(status->message);
  throw std::runtime_error(status->message);
}

// A field that lay in an earlier release's padding would be read as garbage.
static_assert(std::has_unique_object_representations_v<mps_options>,
              "mps_options must grow without padding");

mps_options readOptions(const mps_options *given) {
  mps_options options = MPS_OPTIONS_INIT;
  if (!given)
    return options;
  constexpr size_t firstSize = offsetof(mps_options, flags) + sizeof(uint32_t);
  if (given->size < firstSize || given->size > 4096)
    throw InvalidUse("the options must start as MPS_OPTIONS_INIT");
  size_t knownSize = std::min(given->size, sizeof(options));
  std::memcpy(&options, given, knownSize);
  options.size = sizeof(options);

  const char *bytes = reinterpret_cast<const char *>(given);
  if (options.flags >= 2 * MPS_ANY_SIZE ||
      std::any_of(bytes + knownSize, bytes + given->size, std::identity()))
    throw std::runtime_error("an option needs a later release of mps-cpu");
  if (options.threads < 0 || options.threads > maxThreadCount)
    throw InvalidUse("the thread count must be from 1 to " +
                     std::to_string(maxThreadCount) + ", or 0 for the default");
  return options;
}

} // namespace mps
