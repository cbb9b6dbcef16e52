#include "dialect/Import/Module.h"

#include "dialect/IR/StructureOps.h"
#include "dialect/Import/Deferred.h"
#include "dialect/Support/Errors.h"

using namespace mlir;

namespace mps::importer {

FunctionBuilder::FunctionBuilder(ImportBuilder &builder, StringRef name)
    : builder(builder), function(func::FuncOp::create(
                            builder, name, builder.getFunctionType({}, {}))),
      guard(builder) {
  builder.setInsertionPointToEnd(function.addEntryBlock());
}

static void addName(Builder &builder, SmallVectorImpl<DictionaryAttr> &names,
                    StringRef key, StringRef name) {
  names.push_back(builder.getDictionaryAttr(builder.getNamedAttr(
      (key + Twine(names.size())).str(), builder.getStringAttr(name))));
}

Term FunctionBuilder::addInput(StringRef name, Type type) {
  if (builder.binding && builder.binding->first == function.getName())
    type = cast<TensorType>(type).clone(
        builder.binding->second[inputNames.size()]);
  addName(builder, inputNames, "mps.arg", name);
  return builder.get(function.front().addArgument(type, builder.getLoc()));
}

Term FunctionBuilder::addState(StringRef name, Type type) {
  stateIndices.push_back(std::ssize(inputNames));
  return addInput(name, type).apply("variable_from_tensor");
}

void FunctionBuilder::addOutput(StringRef name, Term value) {
  addName(builder, outputNames, "mps.output", name);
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
  function.setType(builder.getFunctionType(function.front().getArgumentTypes(),
                                           resultTypes));
  function.setAllArgAttrs(inputNames);
  function.setAllResultAttrs(outputNames);
  if (!stateIndices.empty())
    function->setAttr("mps.stateInputIndices",
                      builder.getI64ArrayAttr(stateIndices));
}

func::FuncOp FunctionBuilder::finish() {
  func::ReturnOp::create(builder, results);
  setSignature(TypeRange(results));
  builder.folder.rollBack(0);
  eraseUnused(function.front());
  return function;
}

bool FunctionBuilder::canDefer(const BuildFailure &failure) const {
  return failure.dependsOnShapes &&
         llvm::any_of(func::FuncOp(function).front().getArgumentTypes(),
                      [](Type type) {
                        return !cast<TensorType>(type).hasStaticShape();
                      });
}

func::FuncOp
FunctionBuilder::defer(const BuildFailure &failure,
                       ArrayRef<std::pair<StringRef, Type>> outputs) {
  SmallVector<Type> types;
  for (auto [name, elementType] : outputs) {
    if (!elementType)
      throw BuildFailure{
          failure.message +
              "; that would do for known input shapes, if the output '" +
              name.str() + "' had a type",
          true};
    addName(builder, outputNames, "mps.output", name);
    types.push_back(UnrankedTensorType::get(elementType));
  }
  setSignature(types);
  builder.folder.rollBack(0);
  builder.setLoc(function.getLoc());
  function.eraseBody();
  function.setPrivate();
  function->setAttr(deferralAttrName, builder.getStringAttr(failure.message));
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
  ImportBuilder &builder = importer.builder;
  builder.setLoc(UnknownLoc::get(builder.getContext()));
  OwningOpRef<Operation *> root(ModuleOp::create(builder.getLoc()));
  builder.setInsertionPointToEnd(&root->getRegion(0).front());
  try {
    importer.addFunctions();
  } catch (const BuildFailure &failure) {
    builder.folder.rollBack(0);
    return failure.isUnsupported ? makeUnsupportedError(failure.message)
                                 : makeInputError(failure.message);
  }
  return root;
}

llvm::Expected<OwningOpRef<Operation *>>
buildModule(std::unique_ptr<Importer> importer, ModelSummary &summary) {
  llvm::Expected<OwningOpRef<Operation *>> root = build(*importer);
  llvm::append_range(summary.warnings, importer->builder.warnings);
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
  importer.builder.binding = {function.getName(), shapes};
  importer.builder.warnings.clear();
  return build(importer);
}

} // namespace mps::importer
