#include "dialect/Formats/Text.h"

#include "dialect/Formats/Survey/Aliases.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Nesting.h"
#include "dialect/Support/Rewriting.h"
#include "dialect/Support/TextCheck.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

namespace mps {

/// Custom syntax that upstream's parser lacks, and its equal that it has.
static constexpr auto respellings =
    std::to_array<std::pair<StringLiteral, StringLiteral>>(
        {{"func", "func.func"},
         {"builtin.func", "func.func"},
         {"mps.func", "func.func"},
         {"mps.module", "module"},
         {"mps.return", "func.return"}});

static bool isWordLetter(char letter) {
  return llvm::isAlnum(letter) || StringRef("_.$%@#!^-").contains(letter);
}

static std::string respell(StringRef text) {
  std::string result;
  size_t copied = 0;
  for (size_t i = 0; (i = skipStringsAndComments(text, i)) < text.size();) {
    StringRef word = text.substr(i).take_while(isWordLetter);
    for (auto [old, current] : respellings) {
      // The same word could be the name of an attribute or a weight.
      if (word != old || text.substr(i + word.size())
                                 .ltrim()
                                 .take_front()
                                 .find_first_of("=:,>") == 0)
        continue;
      result.append(text.slice(copied, i)).append(current);
      copied = i + word.size();
    }
    i += std::max<size_t>(word.size(), 1);
  }
  return result.append(text.substr(copied));
}

llvm::Expected<std::string> prepareText(StringRef content) {
  std::string decoded = decodeText(content);
  content = decoded;
  if (content.trim().empty())
    return makeInputError("the file is empty");
  if (size_t null = content.find('\0'); null != StringRef::npos)
    return makeInputError(
        "not a model: expected MLIR bytecode, MLIR text or a package; it is no "
        "text, since line " +
        Twine(content.take_front(null).count('\n') + 1) +
        " has a null character");
  if (llvm::Error error = checkMlirText(content))
    return error;
  return respell(content);
}

llvm::Error parseText(const std::string &text, StringRef name,
                      MLIRContext *context, Block &block) {
  DiagnosticCollector diagnostics(context);
  // Takes the metadata of other tools, on which the parser would warn.
  FallbackAsmResourceMap otherMetadata;
  ParserConfig config(context, /*verifyAfterParse=*/false, &otherMetadata);
  if (failed(parseSourceString(text, &block, config, name)))
    return diagnostics.takeError("not valid MLIR text");
  return llvm::Error::success();
}

std::string printGeneric(Block &block) {
  // One top op keeps the numbers of values and locations distinct.
  OwningOpRef<ModuleOp> wrapper;
  if (!llvm::hasSingleElement(block)) {
    wrapper = ModuleOp::create(UnknownLoc::get(block.front().getContext()));
    Block *body = wrapper->getBody();
    body->getOperations().splice(body->end(), block.getOperations());
  }
  std::string text;
  llvm::raw_string_ostream os(text);
  Operation *top = wrapper ? wrapper->getOperation() : &block.front();
  top->print(os, OpPrintingFlags().printGenericOpForm().enableDebugInfo());
  return text;
}

/// The section of resources, which only a registered dialect can take.
static StringRef findResources(StringRef text) {
  for (size_t i = 0; (i = skipStringsAndComments(text, i)) < text.size(); ++i)
    if (text.substr(i).starts_with("{-#"))
      return text.substr(i).drop_back(
          text.substr(i).split("#-}").second.size());
  return text.take_back(0);
}

static void surveyProperties(Operation *op, DictionaryAttr properties,
                             MLIRContext *context, Survey &survey) {
  StringRef name = op->getName().getStringRef();
  std::optional<RegisteredOperationName> known =
      RegisteredOperationName::lookup(name, context);
  if (!known)
    return;
  for (NamedAttribute property : properties) {
    StringRef key = property.getName();
    // Apple's name for a cast's type is unconfirmed.
    bool isCastType = name == "mps.cast" && isa<TypeAttr>(property.getValue());
    if (!isCastType && !llvm::is_contained(known->getAttributeNames(),
                                           StringAttr::get(context, key)))
      survey.noteUnsupported("properties", "'" + key + "' of " + name);
  }
}

static void surveyAttribute(Attribute attribute, Survey &survey) {
  if (auto opaque = dyn_cast<OpaqueAttr>(attribute);
      opaque && opaque.getDialectNamespace() == "mps") {
    survey.noteDialectAttribute(opaque.getAttrData());
    if (opaque.getAttrData().starts_with("buffer_tensor"))
      survey.noteWeight(opaque.getType());
  } else if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute)) {
    survey.noteWeight(resource.getType());
  } else if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute)) {
    survey.noteInlineConstant(dense.getRawData().size());
  }
}

llvm::Error surveyText(std::string &text, StringRef name, MLIRContext *generic,
                       MLIRContext *context, Survey &survey) {
  StringRef resources = findResources(text);
  size_t start = resources.data() - text.data();
  Block block;
  if (llvm::Error error = parseText(text.substr(0, start) +
                                        text.substr(start + resources.size()),
                                    name, generic, block))
    return error;
  DiagnosticCollector diagnostics(generic);
  FailureOr<bool> hadAliases = applyAliases(block, context);
  if (failed(hadAliases))
    return diagnostics.takeError("the graph is not valid");

  AttrTypeWalker walker;
  walker.addWalk([&](Attribute part) { surveyAttribute(part, survey); });
  walker.addWalk([&](Type type) { survey.noteType(type); });
  block.walk<WalkOrder::PreOrder>([&](Operation *op) {
    StringRef opName = op->getName().getStringRef();
    survey.noteOp(opName);
    if (auto properties =
            dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()))
      surveyProperties(op, properties, context, survey);
    DictionaryAttr all = getAllAttributes(op).getDictionary(generic);
    if (opName == "mps.func" || opName == "func.func")
      survey.noteFunction(all);
    walker.walk(all);
    for (Type type : op->getResultTypes())
      walker.walk(type);
  });
  if (*hadAliases)
    text = printGeneric(block) + "\n" + resources.str();
  return llvm::Error::success();
}

} // namespace mps
