#include "dialect/Import/Module.h"

#include "dialect/IR/StructureOps.h"
#include "dialect/Import/Deferred.h"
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
  if (emitter.binding && emitter.binding->first == function.getName())
    type = cast<TensorType>(type).clone(
        emitter.binding->second[inputNames.size()]);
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

void FunctionBuilder::setSignature(TypeRange resultTypes) {
  function.setType(emitter.getFunctionType(function.front().getArgumentTypes(),
                                           resultTypes));
  function.setAllArgAttrs(inputNames);
  function.setAllResultAttrs(outputNames);
  if (!stateIndices.empty())
    function->setAttr("mps.stateInputIndices",
                      emitter.getI64ArrayAttr(stateIndices));
}

func::FuncOp FunctionBuilder::finish() {
  func::ReturnOp::create(emitter, results);
  setSignature(TypeRange(results));
  emitter.known.rollBack(0);
  eraseUnused(function.front());
  return function;
}

bool FunctionBuilder::canDefer(const Failure &failure) const {
  return failure.dependsOnShapes &&
         llvm::any_of(func::FuncOp(function).front().getArgumentTypes(),
                      [](Type type) {
                        return !cast<TensorType>(type).hasStaticShape();
                      });
}

func::FuncOp
FunctionBuilder::defer(const Failure &failure,
                       ArrayRef<std::pair<StringRef, Type>> outputs) {
  SmallVector<Type> types;
  for (auto [name, elementType] : outputs) {
    if (!elementType)
      throw Failure{
          failure.message +
              "; that would do for known input shapes, if the output '" +
              name.str() + "' had a type",
          true};
    addName(emitter, outputNames, "mps.output", name);
    types.push_back(UnrankedTensorType::get(elementType));
  }
  setSignature(types);
  emitter.known.rollBack(0);
  emitter.setLoc(function.getLoc());
  function.eraseBody();
  function.setPrivate();
  function->setAttr(deferralAttrName, emitter.getStringAttr(failure.message));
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

namespace {

/// Ties an importer's life to that of the context, as the weights' is.
struct KeptImporter final : DialectInterface::Base<KeptImporter> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(KeptImporter)

  KeptImporter(Dialect *dialect, std::unique_ptr<Importer> importer)
      : Base(dialect), importer(std::move(importer)) {}

  std::unique_ptr<Importer> importer;
};

} // namespace

static llvm::Expected<OwningOpRef<Operation *>> build(Importer &importer) {
  Emitter &emitter = importer.emitter;
  emitter.setLoc(UnknownLoc::get(emitter.getContext()));
  OwningOpRef<Operation *> root(ModuleOp::create(emitter.getLoc()));
  emitter.setInsertionPointToEnd(&root->getRegion(0).front());
  try {
    importer.addFunctions();
  } catch (const Failure &failure) {
    emitter.known.rollBack(0);
    return failure.isUnsupported ? makeUnsupportedError(failure.message)
                                 : makeInputError(failure.message);
  }
  return root;
}

llvm::Expected<OwningOpRef<Operation *>>
buildModule(std::unique_ptr<Importer> importer, ModelSummary &summary) {
  llvm::Expected<OwningOpRef<Operation *>> root = build(*importer);
  llvm::append_range(summary.warnings, importer->warnings);
  if (!root)
    return root;
  summary.size = measure(root->get());
  if (findDeferred(root->get()))
    root->get()
        ->getContext()
        ->getLoadedDialect<MPSDialect>()
        ->addInterface<KeptImporter>(std::move(importer));
  return root;
}

llvm::Expected<OwningOpRef<Operation *>>
rebuildModule(FunctionOpInterface function, ArrayRef<Shape> shapes) {
  Importer &importer = *function.getContext()
                            ->getLoadedDialect<MPSDialect>()
                            ->getRegisteredInterface<KeptImporter>()
                            ->importer;
  importer.emitter.binding = {function.getName(), shapes};
  importer.warnings.clear();
  return build(importer);
}

} // namespace mps::importer
