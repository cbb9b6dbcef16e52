#include "kernels/OneDnn/OneDnnThreads.h"

#include "kernels/Base/FloatMode.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <dlfcn.h>
#include <link.h>
#include <omp.h>
#include <span>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming): what a region compiles to.
extern "C" void __kmpc_fork_call(void *, int, void *, ...);

namespace mps {

static const link_map *findObject(const void *address) {
  Dl_info info{};
  link_map *object = nullptr;
  dladdr1(address, &info, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP);
  return object;
}

static Elf64_Xword getEntry(const link_map &object, Elf64_Sxword tag) {
  for (const Elf64_Dyn *entry = object.l_ld; entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  return 0;
}

/// `address` may or may not have been relocated.
template <typename T>
static const T *locate(const link_map &object, Elf64_Addr address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): as the loader gives it.
  return reinterpret_cast<const T *>(
      address < object.l_addr ? object.l_addr + address : address);
}

static bool isOfOpenMp(std::string_view symbol) {
  return std::ranges::any_of(
      std::array{"omp_", "GOMP_", "__kmpc_"},
      [&](const char *prefix) { return symbol.starts_with(prefix); });
}

bool sharesOurOpenMp(const void *address) {
  const link_map *library = findObject(address);
  const link_map *runtime =
      findObject(reinterpret_cast<void *>(&__kmpc_fork_call));
  // A program that is linked to two runtimes may split even our own calls.
  if (!library || !runtime ||
      findObject(reinterpret_cast<void *>(&omp_set_num_threads)) != runtime)
    return false;

  // Only the library's own table tells what it was bound to when it loaded.
  const auto *symbols =
      locate<Elf64_Sym>(*library, getEntry(*library, DT_SYMTAB));
  const auto *names = locate<char>(*library, getEntry(*library, DT_STRTAB));
  for (auto [table, size] :
       {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}})
    for (const Elf64_Rela &slot :
         std::span(locate<Elf64_Rela>(*library, getEntry(*library, table)),
                   getEntry(*library, size) / sizeof(Elf64_Rela)))
      if (size_t symbol = ELF64_R_SYM(slot.r_info);
          symbol != 0 && symbols[symbol].st_shndx == SHN_UNDEF &&
          isOfOpenMp(names + symbols[symbol].st_name) &&
          findObject(*locate<void *>(*library, slot.r_offset)) != runtime)
        return false;
  return true;
}

OneDnnTeam::OneDnnTeam(int count)
    : count(count), previousCount(omp_get_max_threads()),
      wasDynamic(omp_get_dynamic()) {
  if (count != previousCount)
    omp_set_num_threads(count);
  if (wasDynamic)
    omp_set_dynamic(0);
}

OneDnnTeam::~OneDnnTeam() {
  if (count != previousCount)
    omp_set_num_threads(previousCount);
  if (wasDynamic)
    omp_set_dynamic(1);
}

bool OneDnnTeam::isGranted() const {
  if (count == 1)
    return true;
  // Nested teams compete for threads, so one says nothing about the next.
  if (omp_get_level() > 0)
    return false;
  // Many settings can shrink a team. An outermost one keeps what it has got.
  std::atomic<int> fitCount = 0;
#pragma omp parallel
  fitCount += DefaultFloatMode().wasDefault() ? 1 : 0;
  return fitCount == count;
}

} // namespace mps
