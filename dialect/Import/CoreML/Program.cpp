#include "dialect/Import/CoreML/Program.h"

#include "dialect/Import/CoreML/Defaults.h"
#include "dialect/Import/CoreML/Kinds.h"
#include "dialect/Import/Module.h"

using namespace mlir;

namespace mps::coreml {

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

static const BlockProto &getBody(const ProgramProto::Entry &function) {
  for (const FunctionProto::Entry &body : function.value().bodies())
    if (body.key() == function.value().opset())
      return body.value();
  reject("the function '" + function.key() + "' has no body");
}

void readAllWeights(const ModelProto &model, ConstantReader &constants) {
  for (const ProgramProto::Entry &function : model.program().functions())
    readAllWeights(getBody(function), constants);
  for (const ModelProto &stage : getStages(model))
    readAllWeights(stage, constants);
}

static void buildFunction(Source &source, StringRef name,
                          const ProgramProto::Entry &entry,
                          const ModelProto &model) {
  ImportBuilder &builder = source.builder;
  const FunctionProto &proto = entry.value();
  const BlockProto &body = getBody(entry);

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
    for (auto [output, value] : llvm::zip(body.outputs(), scope.convert(body)))
      if (outputs.insert(output).second)
        function.addOutput(output, value);
    built = function.finish();
  } catch (const BuildFailure &failure) {
    if (!function.canDefer(failure))
      throw;
    readAllWeights(body, source.constants);
    built = function.defer(
        failure, getDeclaredOutputs(proto, body, builder).getArrayRef());
  }
  addDefaults(built, model, entry.key());
  addFeatures(built, model, entry.key());
}

void buildProgram(Source &source, const ModelProto &model) {
  std::map<StringRef, const ProgramProto::Entry *> functions;
  for (const ProgramProto::Entry &entry : model.program().functions())
    functions[entry.key()] = &entry;
  // The tools run `main` unless told otherwise.
  StringRef preferred = model.description().default_function();
  if (auto found = functions.find(preferred);
      found != functions.end() && functions.size() > 1)
    if (!functions.emplace("main", found->second).second && preferred != "main")
      source.builder.warn("the model's default function is '" + preferred +
                          "', but ours is 'main'");
  for (auto [name, entry] : functions)
    buildFunction(source, name, *entry, model);
}

void inlineProgram(Source &source, const ModelProto &model,
                   NamedTerms &values) {
  StringRef name = model.description().default_function();
  const auto &functions = model.program().functions();
  auto entry =
      llvm::find_if(functions, [&](const ProgramProto::Entry &function) {
        return function.key() == (name.empty() ? "main" : name);
      });
  require(entry != functions.end(), "the program has no default function");
  Scope scope(source);
  for (const PortProto &input : entry->value().inputs()) {
    if (input.type().has_state())
      refuse("state inside a pipeline");
    TensorType type = getTensorType(input.type(), source.builder);
    scope.define(input.name(), {fitRank(getNamed(values, input.name()), type)
                                    .cast(type.getElementType()),
                                &input.type()});
  }
  const BlockProto &body = getBody(*entry);
  for (auto [output, value] : llvm::zip(body.outputs(), scope.convert(body)))
    values[output] = value;
}

} // namespace mps::coreml
