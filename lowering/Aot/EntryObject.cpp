#include "lowering/Aot/EntryObject.h"

#include "runtime/Core/Archive.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mps {

std::string emitEntryObject(const Artifact &artifact, const Target &target,
                            StringRef openSymbol) {
  // This code runs before the CPU has been checked.
  std::unique_ptr<TargetMachine> machine =
      cantFail(Target::get(target.triple.str(), "")).createMachine();
  LLVMContext context;
  Module module("entry", context);
  module.setTargetTriple(target.triple);
  module.setDataLayout(machine->createDataLayout());
  IRBuilder<> builder(context);
  Type *pointer = builder.getPtrTy(), *size = builder.getInt64Ty();
  auto define = [&](Constant *value, StringRef name,
                    GlobalValue::LinkageTypes linkage) {
    return new GlobalVariable(module, value->getType(), /*isConstant=*/true,
                              linkage, value, name);
  };

  SmallVector<Constant *> kernels;
  auto *kernelType =
      FunctionType::get(builder.getVoidTy(), {pointer, size, size}, false);
  for (const std::vector<LinkedProgram> &programs : artifact.code.segments)
    for (const LinkedProgram &linked : programs)
      for (const std::string &name : linked.program.kernels)
        kernels.push_back(cast<Constant>(
            module.getOrInsertFunction(name, kernelType).getCallee()));
  Constant *table = define(
      ConstantArray::get(ArrayType::get(pointer, kernels.size()), kernels),
      "kernels", GlobalValue::PrivateLinkage);
  std::string bytes = serialize(artifact);
  Constant *data = define(ConstantDataArray::getString(context, bytes),
                          "artifact", GlobalValue::PrivateLinkage);
  define(builder.getInt32(artifactVersion), artifactVersionSymbol,
         GlobalValue::ExternalLinkage);

  Function *open = Function::Create(
      FunctionType::get(pointer, {pointer, pointer}, false),
      GlobalValue::ExternalLinkage, artifactOpenSymbol, module);
  builder.SetInsertPoint(BasicBlock::Create(context, "", open));
  builder.CreateRet(builder.CreateCall(
      module.getOrInsertFunction("mpsOpenArtifact", pointer, pointer, pointer,
                                 pointer, size, pointer),
      {open->getArg(0), open->getArg(1), data, builder.getInt64(bytes.size()),
       table}));
  if (!openSymbol.empty())
    GlobalAlias::create(openSymbol, open);
  return emitObject(module, *machine);
}

} // namespace mps
