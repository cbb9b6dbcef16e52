#include "runtime/Api/PrivateLibrary.h"

#include "runtime/Io/Descriptor.h"

#include <dlfcn.h>
#include <filesystem>
#include <map>
#include <mutex>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace fs = std::filesystem;

namespace mps {

/// A fork waits for it, since its child could not finish a dlopen.
static std::mutex mutex;

static std::unique_lock<std::mutex> takeTurn() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    auto unlock = [] { mutex.unlock(); };
    pthread_atfork([] { mutex.lock(); }, unlock, unlock);
  });
  return std::unique_lock(mutex);
}

void *openLibrary(const std::string &name) {
  auto turn = takeTurn();
  return dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
}

/// dlopen knows a library by its name, and would give the earlier one for a
/// name that now leads to another file. This spells the inode into the path.
static void *openByInode(const std::string &path) {
  struct stat status{};
  stat(path.c_str(), &status);
  std::string name;
  for (ino_t rest = status.st_ino; rest != 0; rest /= 2)
    name += rest % 2 ? "/." : "//";
  return dlopen((name + path).c_str(), RTLD_NOW | RTLD_LOCAL);
}

/// Null if the system runs no code from a file in memory.
static void *openCopy(const Descriptor &copy) {
  // To a debugger, "self" would be the debugger.
  std::error_code code;
  fs::path process = fs::canonical("/proc/self", code);
  return code ? nullptr
              : openByInode(process / "fd" / std::to_string(copy.get()));
}

void *openPrivateLibrary(const std::string &path, std::string_view content) {
  auto turn = takeTurn();
  // A thread may still load a model while the process exits.
  static auto &libraries = *new std::map<std::string_view, void *>;
  if (auto known = libraries.find(content); known != libraries.end())
    return known->second;

  Descriptor copy(memfd_create("mps-cpu model", MFD_CLOEXEC));
  void *library =
      copy && writeWhole(copy.get(), content) ? openCopy(copy) : nullptr;
  if (!library)
    return openByInode(fs::canonical(path));
  void *kept =
      mmap(nullptr, content.size(), PROT_READ, MAP_PRIVATE, copy.get(), 0);
  if (kept != MAP_FAILED)
    libraries[{static_cast<char *>(kept), content.size()}] = library;
  return library;
}

} // namespace mps
