#include "dialect/Model/GraphReader.h"
#include "dialect/IR/ControlFlowOps.h"

#include "dialect/Formats/Bytecode/Producer.h"
#include "dialect/Formats/Bytecode/Scan.h"
#include "dialect/Formats/Migration.h"
#include "dialect/Formats/Registration.h"
#include "dialect/Formats/Specialized/Generalize.h"
#include "dialect/Formats/Survey/Aliases.h"
#include "dialect/Formats/Text.h"
#include "dialect/Formats/Versioning.h"
#include "dialect/Formats/WeightBinding.h"
#include "dialect/IR/Signature.h"
#include "dialect/Import/StableHlo/Import.h"
#include "dialect/Model/Deferral.h"
#include "dialect/Model/Guesses.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Nesting.h"
#include "dialect/Support/Spelling.h"
#include "dialect/Transforms/Completion.h"
#include "dialect/Transforms/UpstreamOps.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps {
namespace {

/// A context in which mps ops and attributes stay just as the file has them.
struct GenericContext : MLIRContext {
  GenericContext() : MLIRContext(Threading::DISABLED) {
    DialectRegistry registry;
    registerUpstreamDialects(registry);
    appendDialectRegistry(registry);
    getOrLoadDialect("func");
    allowUnregisteredDialects();
    printOpOnDiagnostic(false);
  }
};

} // namespace

static ModelSummary::Function summarize(const Signature &signature) {
  auto describe = [](ArrayRef<Port> ports) {
    std::vector<ModelSummary::Port> described;
    for (const Port &port : ports)
      described.push_back({port.name, llvm::formatv("{0}", port.type),
                           port.isState, port.feature.getAlias().str()});
    return described;
  };
  return {signature.name, describe(signature.arguments),
          describe(signature.results)};
}

static llvm::Error conclude(const Survey &survey, MLIRContext *context,
                            ModelSummary &summary) {
  summary.stage = ModelSummary::Stage::Surveyed;
  summary.size = survey.getSize();
  labelOps(summary, context);
  summary.functions.clear();
  for (const FunctionDeclaration &function : survey.getFunctions())
    summary.functions.push_back(summarize(getDeclaredSignature(
        function.name, function.type, function.attributes)));
  return survey.checkSupported();
}

static llvm::Error readText(std::string text, StringRef name,
                            MLIRContext *context, Block &block,
                            ModelSummary &summary) {
  {
    GenericContext generic;
    Survey survey(context);
    if (llvm::Error error = surveyText(text, name, &generic, context, survey))
      return error;
    if (llvm::Error error = conclude(survey, context, summary))
      return error;
  }
  return parseText(text, name, context, block);
}

static llvm::Error parseBytecode(const std::shared_ptr<llvm::SourceMgr> &file,
                                 MLIRContext *context, Block &block) {
  DiagnosticCollector diagnostics(context);
  FallbackAsmResourceMap otherMetadata;
  ParserConfig config(context, /*verifyAfterParse=*/false, &otherMetadata);
  if (failed(readBytecodeFile(file, &block, config)))
    return diagnostics.takeError("damaged bytecode");
  return llvm::Error::success();
}

/// Our ops would take the dictionaries of generic bytecode for records of
/// slots. Such a file says no more than the text it came from, so it goes back
/// to being text.
static llvm::Expected<std::string>
printGenericBytecode(const std::shared_ptr<llvm::SourceMgr> &file) {
  GenericContext generic;
  Block block;
  if (llvm::Error error = parseBytecode(file, &generic, block))
    return error;
  if (!llvm::hasSingleElement(block))
    return makeInputError("damaged bytecode: one top op is expected");
  return printGeneric(block);
}

static llvm::Error readBytecode(const std::shared_ptr<llvm::SourceMgr> &file,
                                MLIRContext *context, Block &block,
                                ModelSummary &summary) {
  const llvm::MemoryBuffer *buffer = file->getMemoryBuffer(1);
  Survey survey(context);
  llvm::Expected<BytecodeHeader> header =
      scanBytecode(buffer->getBuffer(), context, survey);
  if (!header)
    return header.takeError();
  summary.producer = header->producer;
  summary.dialectVersion = header->dialectVersion;
  if (llvm::Error error = conclude(survey, context, summary))
    return error;
  if (Version version = header->dialectVersion.value_or(newestVersion);
      version > newestVersion)
    summary.warnings.push_back("dialect version " + version.str() +
                               " is newer than " + newestVersion.str() +
                               ", the newest known; it is read as that");
  if (!header->isGeneric) {
    if (llvm::Error error = parseBytecode(file, context, block))
      return error;
    DiagnosticCollector diagnostics(context);
    if (failed(applyAliases(block, context)))
      return diagnostics.takeError("the graph is not valid");
    return llvm::Error::success();
  }
  llvm::Expected<std::string> text = printGenericBytecode(file);
  if (!text)
    return text.takeError();
  return readText(std::move(*text), buffer->getBufferIdentifier(), context,
                  block, summary);
}

static OwningOpRef<Operation *> takeModule(Block &block, MLIRContext *context) {
  if (llvm::hasSingleElement(block) &&
      block.front().hasTrait<OpTrait::SymbolTable>()) {
    Operation *module = &block.front();
    module->remove();
    return module;
  }
  ModuleOp module = ModuleOp::create(UnknownLoc::get(context));
  module.getBody()->getOperations().splice(module.getBody()->end(),
                                           block.getOperations());
  return module.getOperation();
}

/// The verifiers of ops look at the ops that define their operands, so those
/// must have been verified by then.
static WalkResult verifyPlacement(Operation *op) {
  for (Value operand : op->getOperands()) {
    Operation *source = operand.getDefiningOp();
    Operation *user = source && source->getBlock()
                          ? source->getBlock()->findAncestorOpInBlock(*op)
                          : nullptr;
    if (source && (!user || !source->isBeforeInBlock(user)))
      return op->emitOpError("uses a value before it is defined");
  }
  for (Region &region : op->getRegions())
    if (region.getBlocks().size() > 1)
      return op->emitOpError("has more than one block");
  unsigned depth = 0;
  for (Operation *outer = op; (outer = outer->getParentOp());)
    if (++depth > maxRegionDepth)
      return op->emitOpError() << "is in regions that nest deeper than the "
                                  "limit of "
                               << maxRegionDepth;
  if ((isa<FunctionOpInterface>(op) || op->hasTrait<OpTrait::SymbolTable>()) &&
      op->getParentOfType<FunctionOpInterface>())
    return op->emitOpError("cannot be inside a function");
  return WalkResult::advance();
}

/// Brings a graph of any origin to today's mps ops, all spelled out.
static LogicalResult normalize(Operation *root, const ModelSummary &summary) {
  if (root->walk(verifyPlacement).wasInterrupted() ||
      failed(generalizeGraph(root)) || failed(rewriteUpstreamOps(root)))
    return failure();
  completeOps(root);
  return upgradeGraph(root, summary.dialectVersion.value_or(newestVersion));
}

/// A callee may have gained arguments since its calls were verified.
static LogicalResult verifyCalls(Operation *root) {
  return failure(
      root->walk([](CallOp call) { return WalkResult(call.verify()); })
          .wasInterrupted());
}

static llvm::Error normalizeAndVerify(Operation *root,
                                      const ModelSummary &summary) {
  DiagnosticCollector diagnostics(root->getContext());
  if (failed(normalize(root, summary)) || failed(verify(root)) ||
      llvm::any_of(getFunctions(root),
                   [](FunctionOpInterface function) {
                     liftPlaceholders(function);
                     return failed(verifySignature(function));
                   }) ||
      failed(verifyCalls(root)))
    return diagnostics.takeError("the graph is not valid");
  if (getFunctions(root).empty())
    return makeInputError("the model has no function");
  return llvm::Error::success();
}

SmallVector<FunctionOpInterface> getFunctions(Operation *root) {
  SmallVector<FunctionOpInterface> functions;
  root->walk([&](FunctionOpInterface function) {
    if (!function.isExternal() || isDeferred(function))
      functions.push_back(function);
  });
  return functions;
}

/// A type does not show whether narrow elements are packed, or bytes shared.
static void measureWeights(Operation *root, GraphSize &size) {
  DenseSet<const Weight *> weights;
  root->walk([&](Operation *op) {
    if (auto value = dyn_cast_or_null<BufferTensorAttr>(getHeldValue(op)))
      weights.insert(value.getHandle().getResource());
  });
  uint64_t byteCount = 0;
  for (const Weight *weight : weights) {
    if (!weight->blob)
      return;
    byteCount += weight->packedSize.value_or(weight->blob->getData().size());
  }
  if (weights.empty())
    return;
  size.weightCount = weights.size();
  size.weightBytes = byteCount;
}

void noteVerified(Operation *root, ModelSummary &summary) {
  summary.stage = ModelSummary::Stage::Verified;
  measureWeights(root, summary.size);
  // Only the body shows state that the function does not declare.
  summary.functions.clear();
  for (FunctionOpInterface function : getFunctions(root))
    summary.functions.push_back(summarize(getSignature(function)));
}

llvm::Error acceptImportedGraph(Operation *root, ModelSummary &summary) {
  if (llvm::Error error = normalizeAndVerify(root, summary))
    return error;
  if (FunctionOpInterface deferred = findDeferred(root))
    summary.deferral =
        deferred->getAttrOfType<StringAttr>(deferralAttrName).str();
  labelOps(summary, root->getContext());
  noteVerified(root, summary);
  return llvm::Error::success();
}

/// `looksOld` stands in where the file does not say which revision it is of.
static llvm::Error migrate(Operation *root, bool looksOld,
                           ModelSummary &summary) {
  std::optional<uint64_t> revision;
  if (llvm::Error error = takeStatedRevision(root).moveInto(revision))
    return error;
  if (!revision)
    revision = getFormatRevision(summary.producer);
  std::vector<std::string> changed =
      migrateGraph(root, revision.value_or(looksOld ? 1 : formatRevision));
  if (!revision && !changed.empty())
    summary.warnings.push_back(
        "this text looks as if mps-cpu 0.1.0 wrote it, so that release's "
        "meaning is kept for " +
        quoteNames(changed) +
        "; to choose, give the module the "
        "attribute mps.format_revision = 1, or 2 for Apple's meaning");
  return llvm::Error::success();
}

llvm::Expected<OwningOpRef<Operation *>>
readGraph(const std::shared_ptr<llvm::SourceMgr> &file, MLIRContext *context,
          ModelSummary &summary, std::string text) {
  const llvm::MemoryBuffer *buffer = file->getMemoryBuffer(1);
  Block block;
  bool looksOld = false;
  if (isBytecode(*buffer)) {
    if (llvm::Error error = readBytecode(file, context, block, summary))
      return stablehlo::explainBinary(buffer->getBuffer(),
                                      blameGuesses(std::move(error), summary));
  } else {
    if (text.empty())
      if (llvm::Error error = prepareText(buffer->getBuffer()).moveInto(text))
        return error;
    looksOld = looksPrintedByRevisionOne(text);
    if (llvm::Error error =
            readText(std::move(text), buffer->getBufferIdentifier(), context,
                     block, summary))
      return error;
  }

  OwningOpRef<Operation *> root = takeModule(block, context);
  // No importer stands behind a file's functions, whatever it says.
  root->walk([](FunctionOpInterface function) {
    function->removeAttr(deferralAttrName);
  });
  if (llvm::Error error = normalizeAndVerify(*root, summary))
    return blameGuesses(std::move(error), summary);
  if (llvm::Error error = migrate(*root, looksOld, summary))
    return error;
  noteVerified(*root, summary);
  return root;
}

} // namespace mps
