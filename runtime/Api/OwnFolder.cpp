#include "runtime/Api/OwnFolder.h"

#include <dlfcn.h>
#include <link.h>

namespace fs = std::filesystem;

namespace mps {

static fs::path findOwnFolder() noexcept {
  Dl_info info{};
  link_map *object = nullptr;
  dladdr1(reinterpret_cast<void *>(&findOwnFolder), &info,
          reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP);
  std::error_code ignored;
  return fs::canonical(object && *object->l_name ? object->l_name
                                                 : "/proc/self/exe",
                       ignored)
      .parent_path();
}

fs::path getOwnFolder() {
  static const fs::path folder = findOwnFolder();
  return folder;
}

/// A library's name may be relative to a working directory that later changes.
[[gnu::constructor]] static void findOwnFolderAtLoad() { getOwnFolder(); }

} // namespace mps
