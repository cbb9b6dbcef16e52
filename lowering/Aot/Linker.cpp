#include "lowering/Aot/Linker.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "runtime/Api/Handles.h"
#include "runtime/Api/OwnFolder.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ObjCopy/ConfigManager.h"
#include "llvm/ObjCopy/ObjCopy.h"
#include "llvm/Object/Binary.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace mps {

static constexpr std::array apiSymbols{"mps_model_*", "mps_status_*",
                                       "mps_tensor_*", "mps_type_*"};

static Expected<std::string> readText(const std::string &path) {
  Expected<std::unique_ptr<MemoryBuffer>> buffer = readFile(path);
  if (!buffer)
    return buffer.takeError();
  return (*buffer)->getBuffer().str();
}

static Error writeScratch(const std::string &path, StringRef content) {
  return writeToOutput(path, [&](raw_ostream &os) {
    os << content;
    return Error::success();
  });
}

Expected<Linker> Linker::find(const Triple &triple, StringRef sysroot) {
  Linker linker;
  std::string architecture = triple.getArchName().str();
  linker.sysroot = sysroot;
  std::string prefix = getOwnFolder().parent_path();
  if (sysroot.empty() &&
      triple.getArch() != Triple(sys::getProcessTriple()).getArch())
    linker.sysroot = prefix + "/" + architecture + "/sysroot";
  if (!linker.sysroot.empty())
    prefix = linker.sysroot + "/usr";
  linker.runtimeFolder = sys::Process::GetEnv("MPS_RUNTIME_DIR")
                             .value_or(prefix + "/lib/mps-cpu/" + architecture);
  if (!sys::fs::exists(linker.runtimeFolder + "/libMPSRuntime.a"))
    return makeInputError("there is no runtime for " + architecture + " in " +
                          linker.runtimeFolder +
                          (linker.sysroot.empty()
                               ? ""
                               : "; './dev build --arm' makes one for AArch64, "
                                 "and --sysroot names it"));

  if (Error error = linker.findDriver(architecture))
    return error;
  return linker;
}

Error Linker::findDriver(StringRef architecture) {
  for (std::string suffix : {"-22", ""}) {
    ErrorOr<std::string> clang = sys::findProgramByName("clang++" + suffix);
    if (!clang || !sys::findProgramByName("ld.lld" + suffix))
      continue;
    driver = {*clang, "--target=" + architecture.str() + "-linux-gnu",
              "-fuse-ld=lld"};
    if (!sysroot.empty())
      driver.push_back("--sysroot=" + sysroot);
    return Error::success();
  }
  if (!sysroot.empty())
    return makeInputError("linking with a sysroot needs Clang and lld on the "
                          "path; on Debian, install clang-22 and lld-22");
  for (StringRef name : {"c++", "g++", "clang++"})
    if (ErrorOr<std::string> program = sys::findProgramByName(name)) {
      driver = {*program};
      return Error::success();
    }
  return makeInputError("linking needs the system's C++ compiler and linker, "
                        "and there is no c++, g++ or clang++ on the path; on "
                        "Debian, install g++");
}

Expected<std::string> Linker::readApiHeader() const {
  return readText(runtimeFolder + "/mps_cpu.h");
}

/// OpenMP and oneDNN, as the runtime was built against them. The wheel has its
/// own, in the folder that its list calls {lib}.
Error Linker::addSharedLibraries(std::vector<std::string> &arguments) const {
  Expected<std::string> list = readText(runtimeFolder + "/libraries.txt");
  if (!list)
    return list.takeError();
  for (StringRef line : split(StringRef(*list).trim(), '\n'))
    if (auto [before, after] = line.split("{lib}"); before != line)
      arguments.push_back(before.str() + getOwnFolder().string() + after.str());
    else
      arguments.push_back((line.starts_with("/") ? sysroot : "") + line.str());
  return Error::success();
}

Error Linker::runDriver(ArrayRef<std::string> arguments,
                        const std::string &logPath) const {
  std::vector<std::string> command = driver;
  append_range(command, arguments);
  std::string failure;
  if (sys::ExecuteAndWait(driver.front(), to_vector_of<StringRef>(command),
                          std::nullopt, {"", logPath, logPath}, 0, 0,
                          &failure) == 0)
    return Error::success();
  failure += expectedToOptional(readText(logPath)).value_or("");
  return makeInputError("linking failed: " + StringRef(failure).trim());
}

/// Lets several objects, each with a runtime of its own, meet in one program.
static Expected<std::string> hideAllBut(StringRef object,
                                        ArrayRef<std::string> symbols) {
  objcopy::ConfigManager config;
  for (const std::string &symbol : symbols)
    cantFail(config.Common.SymbolsToKeepGlobal.addMatcher(
        objcopy::NameOrPattern::create(symbol, objcopy::MatchStyle::Wildcard,
                                       [](Error error) { return error; })));
  auto binary = object::createBinary({object, "the linked object"});
  if (!binary)
    return binary.takeError();
  std::string hidden;
  raw_string_ostream os(hidden);
  if (Error error = objcopy::executeObjcopyOnBinary(config, **binary, os))
    return error;
  return hidden;
}

Expected<std::string> Linker::link(OutputKind kind,
                                   ArrayRef<std::string> objects,
                                   StringRef openSymbol,
                                   StringRef soname) const {
  SmallString<128> scratch;
  if (std::error_code code =
          sys::fs::createUniqueDirectory("mps-compile", scratch))
    return makeInputError("cannot make a temporary folder: " + code.message());
  scope_exit removeScratch(
      [&] { std::ignore = sys::fs::remove_directories(scratch); });
  auto inScratch = [&](const Twine &name) {
    return (scratch + "/" + name).str();
  };

  std::vector<std::string> arguments{"-o", inScratch("out"),
                                     "-Wl,-u,mps_model_run"};
  for (auto [index, object] : enumerate(objects))
    if (Error error = writeScratch(
            arguments.emplace_back(inScratch(Twine(index) + ".o")), object))
      return error;
  // Unlike lld, GNU ld reads each archive only once.
  arguments.emplace_back("-Wl,--start-group");
  if (kind == OutputKind::Executable)
    for (const char *archive :
         {"/libMPSStandalone.a", "/libarchive.a", "/libbz2.a", "/liblzma.a",
          "/libzstd.a", "/libz.a"})
      arguments.push_back(runtimeFolder + archive);
  for (const char *archive : {"/libMPSRuntime.a", "/libMPSKernels.a"})
    arguments.push_back(runtimeFolder + archive);
  arguments.emplace_back("-Wl,--end-group");

  std::vector<std::string> visible(apiSymbols.begin(), apiSymbols.end());
  visible.push_back(openSymbol.str());
  if (kind == OutputKind::Object) {
    // A linker would keep one model's copy of each template for all of them.
    arguments.insert(arguments.end(),
                     {"-r", "-nostdlib", "-Wl,--force-group-allocation"});
  } else {
    arguments.emplace_back("-Wl,--gc-sections,--no-undefined,--strip-debug");
    if (Error error = addSharedLibraries(arguments))
      return error;
  }
  if (kind == OutputKind::Library) {
    visible.insert(visible.end(), {artifactOpenSymbol, artifactVersionSymbol});
    if (Error error =
            writeScratch(inScratch("exports"),
                         "{ global: " + join(visible, "; ") + "; local: *; };"))
      return error;
    arguments.insert(arguments.end(),
                     {"-shared", "-Wl,-Bsymbolic", "-Xlinker",
                      "--version-script=" + inScratch("exports")});
    if (!soname.empty())
      arguments.insert(arguments.end(),
                       {"-Xlinker", "-soname=" + soname.str()});
  }

  if (Error error = runDriver(arguments, inScratch("log")))
    return error;
  Expected<std::string> linked = readText(inScratch("out"));
  if (!linked || kind != OutputKind::Object)
    return linked;
  return hideAllBut(*linked, visible);
}

} // namespace mps
