// mps_model_load. The libraries that it opens stay in the process, since a
// status, a tensor or an idle OpenMP thread may still need their code.

#include "runtime/Api/Load.h"

#include "runtime/Api/GitLfs.h"
#include "runtime/Api/Handles.h"
#include "runtime/Api/OwnFolder.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <elf.h>
#include <fstream>
#include <map>
#include <mutex>
#include <sys/stat.h>
#include <vector>

namespace fs = std::filesystem;

namespace mps {

#ifdef __x86_64__
static constexpr Elf64_Half hostMachine = EM_X86_64;
#else
static constexpr Elf64_Half hostMachine = EM_AARCH64;
#endif

static constexpr const char *compilerLibrary = "libmps_compiler.so";

/// Zeros stand for what a short file lacks.
static Elf64_Ehdr readHeader(const std::string &path) {
  Elf64_Ehdr header{};
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored))
    std::ifstream(path).read(reinterpret_cast<char *>(&header), sizeof(header));
  return header;
}

bool isCompiledFile(const std::string &path) {
  return std::memcmp(readHeader(path).e_ident, ELFMAG, SELFMAG) == 0;
}

/// Finds what the dynamic linker would crash on, or explain badly.
static void checkLibrary(const std::string &path) {
  Elf64_Ehdr header = readHeader(path);
  // The section table comes last.
  uintmax_t size = fs::file_size(path);
  if (size < sizeof(header) || header.e_shoff > size ||
      size - header.e_shoff < header.e_shnum * sizeof(Elf64_Shdr))
    throw InvalidUse("the file is cut short");
  if (header.e_machine != hostMachine)
    throw std::runtime_error(std::string("it is compiled for ") +
                             (header.e_machine == EM_AARCH64 ? "AArch64"
                              : header.e_machine == EM_X86_64
                                  ? "x86-64"
                                  : "another architecture") +
                             ", which this CPU is not");
  if (header.e_type == ET_REL)
    throw InvalidUse(
        "an object must be linked into a program; to load a model, "
        "compile it to a .so");
}

/// dlopen knows a library by its name, and would give the old one for a file
/// that has been compiled again. Each file gets a spelling of its own.
static std::string getUniqueName(const std::string &path) {
  static std::mutex mutex;
  static std::map<std::string, std::vector<ino_t>> filesByName;
  std::string name = fs::canonical(path);
  struct stat status{};
  stat(name.c_str(), &status);
  std::scoped_lock lock(mutex);
  std::vector<ino_t> &files = filesByName[name];
  size_t index = std::ranges::find(files, status.st_ino) - files.begin();
  if (index == files.size())
    files.push_back(status.st_ino);
  return std::string(index, '/') + name;
}

static mps_status *loadCompiled(const std::string &path,
                                const mps_options *options, mps_model **model) {
  checkLibrary(path);
  void *library = dlopen(getUniqueName(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    throw InvalidUse(dlerror());
  const auto *version =
      static_cast<const uint32_t *>(dlsym(library, artifactVersionSymbol));
  if (version && *version > artifactVersion)
    throw std::runtime_error("it has format version " +
                             std::to_string(*version) +
                             ", and needs a later release of mps-cpu");
  auto open =
      reinterpret_cast<OpenFunction>(dlsym(library, artifactOpenSymbol));
  if (!version || !open)
    throw InvalidUse("this is not a library that mps-compile wrote");
  return open(options, model);
}

static mps_status *loadSource(const char *path, const mps_options *options,
                              mps_model **model) {
  if (std::error_code code; !fs::exists(fs::status(path, code)))
    throw InvalidUse(code.message());
  Elf64_Ehdr start = readHeader(path);
  refuseLfsPointer(path, {reinterpret_cast<char *>(&start), sizeof(start)});
  fs::path beside = getOwnFolder() / compilerLibrary;
  void *library = dlopen(fs::exists(beside) ? beside.c_str() : compilerLibrary,
                         RTLD_NOW | RTLD_LOCAL);
  void *load = library ? dlsym(library, "mps_compiler_load") : nullptr;
  if (!load)
    throw std::runtime_error(
        std::string("this is no compiled model, and the compiler that it would "
                    "need is not installed (") +
        dlerror() + ")");
  return reinterpret_cast<decltype(&mps_model_load)>(load)(path, options,
                                                           model);
}

} // namespace mps

mps_status *mps_model_load(const char *path, const mps_options *options,
                           mps_model **model) {
  using namespace mps;
  return catchIntoStatus([&] {
    if (!path || !model)
      throw InvalidUse("the path or the model is NULL");
    *model = nullptr;
    auto withPath = [&](std::string_view message) {
      std::string prefix = path + std::string(": ");
      return (message.starts_with(prefix) ? "" : prefix).append(message);
    };
    try {
      throwIfFailed(isCompiledFile(path) ? loadCompiled(path, options, model)
                                         : loadSource(path, options, model));
    } catch (const InvalidUse &error) {
      throw InvalidUse(withPath(error.what()));
    } catch (const std::runtime_error &error) {
      throw std::runtime_error(withPath(error.what()));
    }
  });
}
