// mps_model_load.

#include "runtime/Api/Load.h"

#include "runtime/Api/Handles.h"
#include "runtime/Api/OwnFolder.h"
#include "runtime/Api/PrivateLibrary.h"
#include "runtime/Core/Archive.h"
#include "runtime/Io/GitLfs.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <elf.h>
#include <fstream>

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
static void checkLibrary(std::string_view content) {
  Elf64_Ehdr header{};
  content.copy(reinterpret_cast<char *>(&header), sizeof(header));
  // The section table comes last.
  size_t size = content.size();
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

static std::string readLibrary(const std::string &path) {
  std::string content(fs::file_size(path), 0);
  std::ifstream file(path);
  content.resize(file.read(content.data(), std::ssize(content)).gcount());
  return content;
}

/// A copy of a library cannot tell where it came from. It holds the name of its
/// weights, which differs from its own only if it has been renamed.
static std::string findWeights(const std::string &path,
                               std::string_view content) {
  auto isNamed = [&](const fs::path &file) {
    return file.extension() == ".weights" &&
           content.find(serialize(file.filename().string())) != content.npos;
  };
  fs::path usual = fs::canonical(path) += ".weights";
  std::error_code ignored;
  if (!isNamed(usual))
    for (const fs::path &file :
         fs::directory_iterator(usual.parent_path(), ignored))
      if (isNamed(file))
        return file;
  return usual;
}

static mps_status *loadCompiled(const std::string &path,
                                const mps_options *given, mps_model **model) {
  std::string content = readLibrary(path);
  checkLibrary(content);
  void *library = openPrivateLibrary(path, content);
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

  mps_options options = readOptions(given);
  std::string weightsPath =
      options.weights_path ? options.weights_path : findWeights(path, content);
  options.weights_path = weightsPath.c_str();
  return open(&options, model);
}

static mps_status *loadSource(const char *path, const mps_options *options,
                              mps_model **model) {
  if (std::error_code code; !fs::exists(fs::status(path, code)))
    throw InvalidUse(code.message());
  Elf64_Ehdr start = readHeader(path);
  refuseLfsPointer(path, {reinterpret_cast<char *>(&start), sizeof(start)});
  fs::path beside = getOwnFolder() / compilerLibrary;
  void *library =
      openLibrary(fs::exists(beside) ? beside.c_str() : compilerLibrary);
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
