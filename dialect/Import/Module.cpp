#include "dialect/Import/Module.h"

#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"

using namespace mlir;

namespace mps::importer {

FunctionBuilder::FunctionBuilder(Emitter &emitter, StringRef name)
    : emitter(emitter), function(func::FuncOp::create(
                            emitter, name, emitter.getFunctionType({}, {}))),
      guard(emitter) {
  emitter.setInsertionPointToEnd(function.addEntryBlock());
}

static void addName(Builder &builder, SmallVectorImpl<DictionaryAttr> &names,
                    StringRef key, StringRef name) {
  names.push_back(builder.getDictionaryAttr(builder.getNamedAttr(
      (key + Twine(names.size())).str(), builder.getStringAttr(name))));
}

Tensor FunctionBuilder::addInput(StringRef name, Type type) {
  addName(emitter, inputNames, "mps.arg", name);
  return emitter.wrap(function.front().addArgument(type, emitter.getLoc()));
}

Tensor FunctionBuilder::addState(StringRef name, Type type) {
  stateIndices.push_back(std::ssize(inputNames));
  return addInput(name, type).apply("variable_from_tensor");
}

void FunctionBuilder::addOutput(StringRef name, Tensor value) {
  addName(emitter, outputNames, "mps.output", name);
  results.push_back(value.getValue());
}

static bool writesState(Operation &op) {
  return op.walk([](AssignVariableOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// Shape arithmetic that turned out to be constant leaves unused ops behind.
static void eraseUnused(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (op.use_empty() && !op.hasTrait<OpTrait::IsTerminator>() &&
        !writesState(op)) {
      op.erase();
      continue;
    }
    for (Region &region : op.getRegions())
      eraseUnused(region.front());
  }
}

func::FuncOp FunctionBuilder::finish() {
  func::ReturnOp::create(emitter, results);
  function.setType(emitter.getFunctionType(function.front().getArgumentTypes(),
                                           TypeRange(results)));
  function.setAllArgAttrs(inputNames);
  function.setAllResultAttrs(outputNames);
  if (!stateIndices.empty())
    function->setAttr("mps.stateInputIndices",
                      emitter.getI64ArrayAttr(stateIndices));
  eraseUnused(function.front());
  return function;
}

static GraphSize measure(Operation *root) {
  Survey survey(root->getContext());
  root->walk([&](Operation *op) {
    survey.noteOp(op->getName().getStringRef());
    auto constant = dyn_cast<ConstantOp>(op);
    if (constant && isa<BufferTensorAttr>(constant.getValue()))
      survey.noteWeight(constant.getType());
    else if (constant)
      survey.noteInlineConstant(
          getStorageBytes(constant.getType()).value_or(0));
  });
  return survey.getSize();
}

llvm::Expected<OwningOpRef<Operation *>>
buildModule(MLIRContext *context, ModelSummary &summary,
            function_ref<void(Emitter &)> addFunctions) {
  Emitter emitter(UnknownLoc::get(context), context);
  OwningOpRef<Operation *> root(ModuleOp::create(emitter.getLoc()));
  emitter.setInsertionPointToEnd(&root->getRegion(0).front());
  try {
    addFunctions(emitter);
  } catch (const Failure &failure) {
    return failure.isUnsupported ? makeUnsupportedError(failure.message)
                                 : makeInputError(failure.message);
  }
  summary.size = measure(*root);
  return root;
}

} // namespace mps::importer
