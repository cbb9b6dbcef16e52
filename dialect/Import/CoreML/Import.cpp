#include "dialect/Import/CoreML/Import.h"

#include "dialect/Import/CoreML/Defaults.h"
#include "dialect/Import/CoreML/Scope.h"
#include "dialect/Import/Module.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Nesting.h"
#include "dialect/Support/Protobuf.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace mps::coreml {

static constexpr unsigned newestOpset = 9;

namespace {

/// Notes all the ops and types that we lack, so that one error can list them.
struct SupportCheck {
  void visit(const TypeProto &type) {
    int64_t code = type.tensor().data_type();
    if (type.has_state())
      visit(type.state().wrapped());
    else if (!type.has_tensor())
      survey.noteUnsupported("Core ML types", "list, tuple or dictionary");
    else if (!findElementType(code, builder))
      survey.noteUnsupported("Core ML types", getTypeName(code));
  }

  void visit(const BlockProto &block) {
    for (const OperationProto &op : block.operations()) {
      if (!isKnownOp(op.type()))
        survey.noteUnsupported("Core ML ops", op.type());
      for (const PortProto &port : op.outputs())
        if (!isSymbolic(port.type()) ||
            (op.type() != "const" && op.type() != "classify"))
          visit(port.type());
      for (const BlockProto &inner : op.blocks())
        visit(inner);
    }
  }

  llvm::Error run(const ProgramProto &program) {
    for (const ProgramProto::Entry &function : program.functions()) {
      StringRef opset = function.value().opset();
      unsigned version = 0;
      if (!opset.consume_front("CoreML") || opset.getAsInteger(10, version) ||
          version > newestOpset)
        survey.noteUnsupported("Core ML opsets", function.value().opset());
      for (const PortProto &input : function.value().inputs())
        visit(input.type());
      for (const FunctionProto::Entry &body : function.value().bodies())
        if (body.key() == function.value().opset())
          visit(body.value());
    }
    return survey.checkSupported();
  }

  Builder builder;
  Survey survey{builder.getContext()};
};

} // namespace

static bool isCompiledModel(StringRef path) {
  return llvm::sys::fs::exists(path + "/coremldata.bin");
}

bool isModel(StringRef path) {
  if (!llvm::sys::fs::is_directory(path))
    return path.ends_with(".mlmodel");
  return isCompiledModel(path) || path.rtrim('/').ends_with(".mlpackage") ||
         llvm::sys::fs::exists(path + "/Data/com.apple.CoreML");
}

/// The manifest lists the package's files, and says which is the model.
static llvm::Expected<std::string> findModelFile(StringRef path) {
  if (!llvm::sys::fs::is_directory(path))
    return path.str();
  if (isCompiledModel(path))
    return makeUnsupportedError("unsupported: a compiled Core ML model; give "
                                "the .mlpackage that it was made from");
  auto file = readFile(path + "/Manifest.json");
  if (!file)
    return file.takeError();
  std::optional<llvm::json::Value> manifest =
      llvm::expectedToOptional(parseJSON((*file)->getBuffer()));
  const llvm::json::Object *top = manifest ? manifest->getAsObject() : nullptr;
  const llvm::json::Object *items =
      top ? top->getObject("itemInfoEntries") : nullptr;
  const llvm::json::Object *item =
      items
          ? items->getObject(top->getString("rootModelIdentifier").value_or(""))
          : nullptr;
  if (!item || !item->getString("path"))
    return makeInputError("Manifest.json is damaged, or names no model");
  return resolveInside((path + "/Data").str(), *item->getString("path"));
}

static llvm::MapVector<StringRef, Type>
getDeclaredOutputs(const FunctionProto &function, const BlockProto &body,
                   Builder &builder) {
  llvm::StringMap<Type> types;
  for (const PortProto &input : function.inputs())
    types[input.name()] =
        findElementType(input.type().tensor().data_type(), builder);
  for (const OperationProto &op : body.operations())
    for (auto [index, port] : llvm::enumerate(op.outputs()))
      types[port.name()] =
          op.type() != "classify"
              ? findElementType(port.type().tensor().data_type(), builder)
          : index == 0 ? getSi32(builder.getContext())
                       : builder.getF32Type();
  llvm::MapVector<StringRef, Type> outputs;
  for (const std::string &name : body.outputs())
    outputs.try_emplace(name, types.lookup(name));
  return outputs;
}

/// A later conversion must not find files that were replaced meanwhile.
static void readAllWeights(const BlockProto &block, ConstantReader &constants) {
  auto read = [&](const ValueProto &value) {
    if (value.has_blob())
      constants.read(value);
  };
  for (const OperationProto &op : block.operations()) {
    for (const OperationProto::Attribute &attribute : op.attributes())
      read(attribute.value());
    for (const OperationProto::Input &input : op.inputs())
      for (const OperationProto::Binding &binding : input.value().bindings())
        read(binding.value());
    for (const BlockProto &inner : op.blocks())
      readAllWeights(inner, constants);
  }
}

static void buildFunction(Source &source, StringRef name,
                          const FunctionProto &proto,
                          const Features &features) {
  ImportBuilder &builder = source.builder;
  auto body =
      llvm::find_if(proto.bodies(), [&](const FunctionProto::Entry &entry) {
        return entry.key() == proto.opset();
      });
  require(body != proto.bodies().end(),
          "the function '" + name + "' has no body");
  FunctionBuilder function(builder, name);
  Scope scope(source);
  for (const PortProto &input : proto.inputs()) {
    const TypeProto &type = input.type();
    scope.define(
        input.name(),
        {type.has_state()
             ? function.addState(input.name(),
                                 getTensorType(type.state().wrapped(), builder))
             : function.addInput(input.name(), getTensorType(type, builder)),
         &type, nullptr, type.has_state()});
  }
  llvm::StringSet<> outputs;
  func::FuncOp built;
  try {
    for (auto [output, value] :
         llvm::zip(body->value().outputs(), scope.convert(body->value())))
      if (outputs.insert(output).second)
        function.addOutput(output, value);
    built = function.finish();
  } catch (const BuildFailure &failure) {
    if (!function.canDefer(failure))
      throw;
    readAllWeights(body->value(), source.constants);
    built = function.defer(
        failure,
        getDeclaredOutputs(proto, body->value(), builder).getArrayRef());
  }
  addDefaults(built, features);
}

static void buildFunctions(Source &source, const ModelProto &model) {
  std::map<StringRef, const ProgramProto::Entry *> functions;
  for (const ProgramProto::Entry &entry : model.program().functions())
    functions[entry.key()] = &entry;
  // The tools run `main` unless told otherwise.
  StringRef preferred = model.description().default_function();
  if (auto found = functions.find(preferred);
      found != functions.end() && functions.size() > 1)
    if (!functions.emplace("main", found->second).second && preferred != "main")
      source.warnings.push_back("the model's default function is '" +
                                preferred.str() + "', but ours is 'main'");
  for (auto [name, entry] : functions)
    buildFunction(source, name, entry->value(),
                  getInputFeatures(model, entry->key()));
}

namespace {

struct ProgramImporter final : Importer {
  ProgramImporter(MLIRContext *context,
                  const std::shared_ptr<const ModelProto> &model,
                  StringRef folder)
      : Importer(context), model(model),
        source{builder, {builder, model, folder}, warnings} {}

  void addFunctions() override {
    source.opCount = 0;
    buildFunctions(source, *model);
  }

  std::shared_ptr<const ModelProto> model;
  Source source;
};

} // namespace

llvm::Expected<OwningOpRef<Operation *>>
importModel(StringRef path, MLIRContext *context, ModelSummary &summary) {
  summary.container = "coreml";
  if (llvm::Error error = findModelFile(path).moveInto(summary.graphPath))
    return error;
  auto file = readFile(summary.graphPath);
  if (!file)
    return file.takeError();
  auto model = std::make_shared<ModelProto>();
  StringRef content = (*file)->getBuffer();
  if (!mergeMessage(*model, content) || !model->has_description())
    return explainBadMessage(content, "Core ML");
  if (!model->has_program())
    return makeUnsupportedError(
        "unsupported: a Core ML model that is no ML Program; convert it with "
        "convert_to=\"mlprogram\"");
  if (llvm::Error error = SupportCheck{Builder(context)}.run(model->program()))
    return error;

  StringRef folder = llvm::sys::path::parent_path(summary.graphPath);
  return buildModule(std::make_unique<ProgramImporter>(context, model, folder),
                     summary);
}

} // namespace mps::coreml
