#include "dialect/Import/StableHlo/Import.h"
#include "dialect/Formats/Text.h"
#include "dialect/Import/Module.h"
#include "dialect/Import/StableHlo/Scope.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Nesting.h"
#include "dialect/Support/Rewriting.h"
#include "mlir/Dialect/Quant/IR/Quant.h"

using namespace mlir;

namespace mps::stablehlo {

static constexpr StringLiteral advice =
    "; only MLIR's generic text form is read here. In Python, with jaxlib "
    "installed, mps_cpu.load takes this file, and this command converts it: "
    "python -m mps_cpu.stablehlo FILE -o generic.mlir";

static bool namesOp(StringRef word) {
  return word.starts_with("stablehlo.") || word.starts_with("chlo.") ||
         word.starts_with("vhlo.");
}

/// The first name of such an op, with its quotes if it has the generic form.
static StringRef findOpName(StringRef text, bool isGeneric) {
  if (!text.contains("hlo."))
    return "";
  for (StringRef token; !(token = takeToken(text)).empty();)
    if (isGeneric ? token.starts_with('"') && namesOp(token.drop_front()) &&
                        (text.ltrim().starts_with("(%") ||
                         text.ltrim().starts_with("()"))
                  : namesOp(token) && !text.ltrim().starts_with('='))
      return token;
  return "";
}

bool isProgram(StringRef text) {
  // A function that only returns its arguments has no such op.
  return !findOpName(text, true).empty() || !findOpName(text, false).empty() ||
         (text.contains("mhlo.num_replicas") && !text.contains("mps."));
}

llvm::Error explainBinary(StringRef content, llvm::Error error) {
  if (!error || !content.contains('\0') ||
      (!content.contains("StableHLO_v") &&
       !content.contains(StringRef("stablehlo\0", 10))))
    return error;
  llvm::consumeError(std::move(error));
  return makeUnsupportedError("this is StableHLO in a binary form" + advice);
}

/// MLIR 22 reads bools in hexadecimal as bits, but later versions print a byte
/// for each. Those become bits.
static std::string packBools(StringRef text) {
  std::string packed;
  constexpr StringLiteral opening = "dense<\"0x";
  for (size_t start = 0; (start = text.find(opening)) != StringRef::npos;) {
    packed += text.take_front(start + opening.size());
    text = text.drop_front(start + opening.size());
    StringRef digits = text.take_while(llvm::isHexDigit),
              type = text = text.drop_front(digits.size());
    uint64_t count = 1, extent = 0;
    type = type.ltrim("\">: \t\r\n");
    for (type.consume_front("tensor<");
         !type.consumeInteger(10, extent) && type.consume_front("x");)
      count = llvm::SaturatingMultiply(count, extent);
    if (!type.starts_with("i1>") || count < 2 || digits.size() / 2 != count) {
      packed += digits;
      continue;
    }
    SmallVector<uint8_t> bits(llvm::divideCeil(count, 8));
    for (uint64_t i : llvm::seq(count))
      bits[i / 8] |= (digits.substr(2 * i, 2) != "00") << i % 8;
    packed += llvm::toHex(bits);
  }
  return packed += text;
}

namespace {

/// The ops as the file has them. Weights point into its attributes.
struct Program {
  Program() {
    context.loadDialect<func::FuncDialect, quant::QuantDialect>();
    context.allowUnregisteredDialects();
    context.printOpOnDiagnostic(false);
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  Block block;
};

class ProgramImporter final : public Importer {
public:
  ProgramImporter(MLIRContext *context, std::shared_ptr<const void> owner)
      : Importer(context), source{builder, std::move(owner)} {}

  /// Finds the functions, and fails with all that they use and we lack.
  llvm::Error survey(Block &top);

  void addFunctions() override {
    source.opCount = 0;
    for (Operation *function : entries)
      addFunction(function);
  }

private:
  void addFunction(Operation *function);

  Source source;
  SmallVector<Operation *> entries;
};

} // namespace

static StringRef getText(Operation *op, StringRef name) {
  auto text = getAllAttributes(op).get(name);
  return isa_and_present<StringAttr>(text) ? cast<StringAttr>(text).getValue()
                                           : "";
}

static void surveyOp(Operation *op, Builder &builder, Survey &survey) {
  if (!op->getName().getStringRef().ends_with(".return") && !findRule(op)) {
    if (op->getName().getStringRef() == "stablehlo.custom_call")
      survey.noteUnsupported("custom calls", getText(op, "call_target_name"));
    else
      survey.noteUnsupported("StableHLO ops", op->getName().getStringRef());
  }
  for (Type type : op->getResultTypes())
    surveyType(type, builder, survey);
}

llvm::Error ProgramImporter::survey(Block &top) {
  Block *module = &top;
  while (llvm::hasSingleElement(*module) && isa<ModuleOp>(module->front()) &&
         module->front().getNumRegions() == 1 &&
         module->front().getRegion(0).hasOneBlock())
    module = &module->front().getRegion(0).front();
  Survey survey(builder.getContext());
  for (auto function : module->getOps<func::FuncOp>()) {
    StringRef name = getText(function, "sym_name");
    if (!source.functions.try_emplace(name, function).second)
      return makeInputError("the function '" + name + "' is defined twice");
    if (getText(function, "sym_visibility") != "private")
      entries.push_back(function);
    for (Region &region : function->getRegions()) {
      for (Type type : region.getArgumentTypes())
        surveyType(type, builder, survey);
      region.walk([&](Operation *op) { surveyOp(op, builder, survey); });
    }
  }
  if (Operation *main = source.functions.lookup("main"))
    entries = {main};
  if (entries.empty())
    return makeInputError("the program has no public function");
  return survey.checkSupported();
}

/// What JAX or TensorFlow calls a port. Empty if the file does not say.
static StringRef findPortName(Operation *function, StringRef list,
                              size_t index) {
  auto all =
      dyn_cast_if_present<ArrayAttr>(getAllAttributes(function).get(list));
  auto own = all && index < all.size() ? dyn_cast<DictionaryAttr>(all[index])
                                       : nullptr;
  if (!own)
    return "";
  for (StringRef key : {"jax.arg_info", "jax.result_info",
                        "jax.global_constant", "tf_saved_model.index_path"}) {
    Attribute name = own.get(key);
    if (auto path = dyn_cast_if_present<ArrayAttr>(name); path && !path.empty())
      name = path[0];
    if (isa_and_present<StringAttr>(name))
      return cast<StringAttr>(name).getValue();
  }
  return "";
}

/// `name` unless it is empty or taken, and then one from the port's place.
static StringRef claimName(llvm::StringSet<> &taken, StringRef name,
                           StringRef prefix) {
  std::string claimed =
      name.empty() ? (prefix + Twine(taken.size())).str() : name.str();
  if (taken.contains(claimed))
    claimed = (prefix + Twine(taken.size())).str();
  while (taken.contains(claimed))
    claimed += '_';
  return taken.insert(claimed).first->getKey();
}

void ProgramImporter::addFunction(Operation *op) {
  Scope scope(source);
  Body body = scope.getFunction(getText(op, "sym_name"));
  FunctionBuilder function(builder, getText(op, "sym_name"));
  llvm::StringSet<> inputNames, outputNames;
  Terms arguments;
  for (BlockArgument argument : body.getBlock().getArguments()) {
    StringRef name = findPortName(op, "arg_attrs", argument.getArgNumber());
    if (auto named = dyn_cast<NameLoc>(argument.getLoc());
        named && name.empty())
      name = named.getName();
    for (RankedTensorType type : listTensors(argument.getType()))
      arguments.push_back(function.addInput(
          claimName(inputNames, name, "arg"),
          getCheckedType(type.getShape(), getStorageType(type, builder),
                         "an input")));
  }
  SmallVector<std::pair<StringRef, Type>> outputs;
  for (auto [index, result] :
       llvm::enumerate(body.getBlock().back().getOperandTypes()))
    for (RankedTensorType type : listTensors(result))
      outputs.emplace_back(
          claimName(outputNames, findPortName(op, "res_attrs", index), "out"),
          getStorageType(type, builder));

  Terms results;
  try {
    results = body.inlineAsRegion(arguments);
  } catch (const BuildFailure &failure) {
    if (!function.canDefer(failure))
      throw;
    function.defer(failure, outputs);
    return;
  }
  for (auto [output, result] : llvm::zip(outputs, results))
    function.addOutput(output.first, result);
  function.finish();
}

llvm::Expected<OwningOpRef<Operation *>> importProgram(const std::string &text,
                                                       StringRef name,
                                                       MLIRContext *context,
                                                       ModelSummary &summary) {
  if (StringRef op = findOpName(text, /*isGeneric=*/false); !op.empty())
    return makeUnsupportedError("'" + op + "' is in StableHLO's own syntax" +
                                advice);
  auto program = std::make_shared<Program>();
  if (llvm::Error error =
          parseText(packBools(text), name, &program->context, program->block))
    return error;
  auto importer = std::make_unique<ProgramImporter>(context, program);
  if (llvm::Error error = importer->survey(program->block))
    return error;
  return buildModule(std::move(importer), summary);
}

} // namespace mps::stablehlo
