#include "lowering/Jit/KernelLoader.h"

#include "runtime/Core/HalfRoutines.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

using namespace llvm;

namespace mps {

KernelLoader::KernelLoader() = default;
KernelLoader::~KernelLoader() = default;

Error KernelLoader::createLinker() {
  if (Error error = orc::LLJITBuilder()
                        .setPlatformSetUp(orc::setUpInactivePlatform)
                        .create()
                        .moveInto(linker))
    return error;
  orc::SymbolMap routines;
  auto add = [&](StringRef name, auto *routine) {
    routines[linker->mangleAndIntern(name)] =
        orc::ExecutorSymbolDef::fromPtr(routine, JITSymbolFlags::Exported);
  };
  add("__extendhfsf2", __extendhfsf2);
  add("__extendhfdf2", __extendhfdf2);
  add("__truncsfhf2", __truncsfhf2);
  add("__truncdfhf2", __truncdfhf2);
  add("__truncsfbf2", __truncsfbf2);
  add("__truncdfbf2", __truncdfbf2);
  orc::JITDylib &support = linker->getMainJITDylib();
  // The process may have these only as a plugin's private dependencies. The
  // second divides 128-bit integers.
  for (const char *name : {"libm.so.6", "libgcc_s.so.1"}) {
    auto library = orc::DynamicLibrarySearchGenerator::Load(name, '\0');
    if (!library)
      return library.takeError();
    support.addGenerator(std::move(*library));
  }
  return support.define(orc::absoluteSymbols(std::move(routines)));
}

std::shared_ptr<const LoadedKernel> KernelLoader::find(StringRef name) const {
  return kernels.lookup(name).lock();
}

Expected<std::shared_ptr<const LoadedKernel>>
KernelLoader::load(KernelCode code) {
  if (std::shared_ptr<const LoadedKernel> known = find(code.name))
    return known;
  if (!linker)
    if (Error error = createLinker())
      return error;

  // In a library of its own, a kernel can be loaded again while another thread
  // is still letting go of the last copy.
  orc::ExecutionSession &session = linker->getExecutionSession();
  orc::JITDylib &library =
      session.createBareJITDylib(std::to_string(loadCount++));
  library.addToLinkOrder(linker->getMainJITDylib());
  library.addToLinkOrder(linker->defaultLinkOrder());
  std::shared_ptr<LoadedKernel> kernel(
      new LoadedKernel{std::move(code)}, [&](LoadedKernel *unused) {
        consumeError(session.removeJITDylib(library));
        delete unused;
      });
  if (Error error = linker->addObjectFile(
          library, MemoryBuffer::getMemBufferCopy(kernel->code.object)))
    return error;
  Expected<orc::ExecutorAddr> address =
      linker->lookup(library, kernel->code.name);
  if (!address)
    return address.takeError();
  kernel->function = address->toPtr<KernelFunction>();
  kernels[kernel->code.name] = kernel;
  return kernel;
}

void KernelLoader::prune() {
  for (auto &entry : make_early_inc_range(kernels))
    if (entry.second.expired())
      kernels.erase(entry.first());
}

} // namespace mps
