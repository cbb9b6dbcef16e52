#include "lowering/Driver/Target.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "runtime/Core/CpuFeatures.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace mps {

static const llvm::Target &getBackend(const Triple &triple) {
  static std::once_flag x86, arm;
  if (triple.isX86())
    std::call_once(x86, [] {
      LLVMInitializeX86TargetInfo();
      LLVMInitializeX86Target();
      LLVMInitializeX86TargetMC();
      LLVMInitializeX86AsmPrinter();
    });
  else
    std::call_once(arm, [] {
      LLVMInitializeAArch64TargetInfo();
      LLVMInitializeAArch64Target();
      LLVMInitializeAArch64TargetMC();
      LLVMInitializeAArch64AsmPrinter();
    });
  std::string ignored;
  return *TargetRegistry::lookupTarget(triple, ignored);
}

static Expected<Triple> parseTriple(StringRef text) {
  Triple triple(text.empty() ? sys::getProcessTriple()
                             : Triple::normalize(text));
  if (triple.getArch() == Triple::UnknownArch)
    return makeInputError("'" + text +
                          "' is not a target triple, such as "
                          "x86_64-linux-gnu or aarch64-linux-gnu");
  if (!is_contained({Triple::x86_64, Triple::aarch64}, triple.getArch()) ||
      !is_contained({Triple::UnknownOS, Triple::Linux}, triple.getOS()) ||
      !is_contained({Triple::UnknownEnvironment, Triple::GNU},
                    triple.getEnvironment()))
    return makeUnsupportedError(
        "cannot compile for " + text +
        "; the targets are x86_64-linux-gnu and aarch64-linux-gnu");
  return Triple(triple.isX86() ? "x86_64-unknown-linux-gnu"
                               : "aarch64-unknown-linux-gnu");
}

static std::string getHostFeatureChanges() {
  std::vector<std::string> changes;
  for (const auto &[name, isPresent] : sys::getHostCPUFeatures())
    changes.push_back((isPresent ? "+" : "-") + name.str());
  sort(changes);
  return join(changes, ",");
}

static Error checkCpuName(const Triple &triple, StringRef cpu) {
  std::unique_ptr<MCSubtargetInfo> info(
      getBackend(triple).createMCSubtargetInfo(triple, "", ""));
  if (info->isCPUStringValid(cpu))
    return Error::success();
  std::vector<std::string> names;
  for (const SubtargetSubTypeKV &known : info->getAllProcessorDescriptions())
    names.emplace_back(known.Key);
  std::string suggestion = suggestName(cpu, names);
  if (suggestion.empty())
    suggestion = triple.isX86() ? "; try x86-64, x86-64-v3 or x86-64-v4"
                                : "; try generic or neoverse-n1";
  return makeInputError("LLVM knows no " + triple.getArchName() +
                        " CPU named '" + cpu + "'" + suggestion);
}

Expected<Target> Target::get(StringRef triple, StringRef cpu) {
  Target target;
  if (Error error = parseTriple(triple).moveInto(target.triple))
    return error;
  bool isX86 = target.triple.isX86();
  bool isHost = cpu == "native" || (cpu.empty() && triple.empty());
  if (isHost) {
    if (target.triple.getArch() != Triple(sys::getProcessTriple()).getArch())
      return makeInputError("the native CPU is not one of " + triple);
    target.cpu = sys::getHostCPUName();
    target.featureChanges = getHostFeatureChanges();
  } else {
    target.cpu = !cpu.empty() ? cpu : isX86 ? "x86-64" : "generic";
    if (Error error = checkCpuName(target.triple, target.cpu))
      return error;
  }

  std::unique_ptr<MCSubtargetInfo> info(
      getBackend(target.triple)
          .createMCSubtargetInfo(target.triple, target.cpu,
                                 target.featureChanges));
  if (isX86 && !info->checkFeatures("+64bit"))
    return makeInputError("'" + cpu + "' is not a 64-bit CPU");
  for (std::string &feature :
       listCpuFeatures(isX86 ? Architecture::X86 : Architecture::AArch64))
    if (info->checkFeatures("+" + feature))
      target.requiredFeatures.push_back(std::move(feature));

  if (isHost || cpu.empty())
    return target;
  target.maxInstructionSet = InstructionSet::Baseline;
  if (isX86 && info->checkFeatures("+avx2,+fma,+f16c"))
    target.maxInstructionSet = InstructionSet::Avx2;
  if (isX86 && info->checkFeatures("+avx512vl,+avx512bw,+avx512dq"))
    target.maxInstructionSet = InstructionSet::Avx512;
  return target;
}

Expected<Target> Target::getRunnable(StringRef cpu) {
  Expected<Target> target = get("", cpu);
  if (!target || cpu.empty() || cpu == "native")
    return target;
  std::string missing = findMissingFeatures(target->requiredFeatures);
  if (!missing.empty())
    return makeInputError("this CPU cannot run code for " + cpu +
                          ": it lacks " + missing);
  return target;
}

std::unique_ptr<TargetMachine> Target::createMachine() const {
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(getBackend(triple).createTargetMachine(
      triple, cpu, featureChanges, options, Reloc::PIC_, CodeModel::Small));
}

std::string emitObject(Module &module, TargetMachine &machine) {
  SmallString<0> object;
  raw_svector_ostream os(object);
  legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, os, nullptr, CodeGenFileType::ObjectFile);
  passes.run(module);
  return object.str().str();
}

} // namespace mps
