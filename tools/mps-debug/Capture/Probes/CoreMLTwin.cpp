#include "dialect/Import/CoreML/ProgramText.h"
#include "dialect/Support/Errors.h"
#include "runtime/Io/Elements.h"
#include "tools/mps-debug/Capture/Embedded.h"
#include "tools/mps-debug/Capture/KitWriter.h"
#include "tools/mps-debug/Capture/Probes/Twins.h"

#include <deque>

using namespace llvm;

namespace mps::debug::capture {

using coreml::BlockProto;
using coreml::FeatureProto;
using coreml::FunctionProto;
using coreml::OperationProto;
using coreml::ValueProto;

using TypeCode = std::pair<ElementType, int32_t>;
static constexpr TypeCode typeCodes[] = {{ElementType::Bool, 1},
                                         {ElementType::F16, 10},
                                         {ElementType::F32, 11},
                                         {ElementType::SI32, 23}};
static constexpr int32_t stringType = 2;
/// That of macOS 15.
static constexpr const char *opset = "CoreML8";

static constexpr StringLiteral packageManifest = R"({
  "fileFormatVersion": "1.0.0",
  "itemInfoEntries": {
    "6D70732D-6370-4575-8070-726F62650001": {
      "author": "com.apple.CoreML",
      "description": "CoreML Model Specification",
      "name": "model.mlmodel",
      "path": "com.apple.CoreML/model.mlmodel"
    }
  },
  "rootModelIdentifier": "6D70732D-6370-4575-8070-726F62650001"
}
)";

static void setType(coreml::TypeProto &type, const TensorSpec &spec) {
  auto &tensor = *type.mutable_tensor();
  tensor.set_data_type(
      std::ranges::find(typeCodes, spec.type, &TypeCode::first)->second);
  tensor.set_rank(std::ssize(spec.shape));
  for (int64_t extent : spec.shape)
    if (auto &dimension = *tensor.add_dimensions(); extent < 0)
      dimension.mutable_unknown();
    else
      dimension.mutable_constant()->set_size(extent);
}

static ValueProto makeValue(StringRef text) {
  ValueProto value;
  value.mutable_type()->mutable_tensor()->set_data_type(stringType);
  value.mutable_immediate()->mutable_tensor()->mutable_strings()->add_values(
      text.str());
  return value;
}

static ValueProto makeValue(TensorView view) {
  ValueProto value;
  setType(*value.mutable_type(), view.getSpec());
  auto &elements = *value.mutable_immediate()->mutable_tensor();
  for (size_t i : seq(view.size())) {
    Number number = getElement(view, i).real();
    if (isFloat(view.type))
      elements.mutable_floats()->add_values(static_cast<float>(number));
    else
      (view.type == ElementType::Bool ? elements.mutable_bools()
                                      : elements.mutable_ints())
          ->add_values(static_cast<int64_t>(number));
  }
  return value;
}

static void setAttribute(OperationProto &op, StringRef key, ValueProto value) {
  auto &attribute = *op.add_attributes();
  attribute.set_key(key.str());
  *attribute.mutable_value() = std::move(value);
}

static std::string addConstant(BlockProto &block, const ValueProto &value) {
  std::string name = "constant" + std::to_string(block.operations_size());
  OperationProto &op = *block.add_operations();
  op.set_type("const");
  setAttribute(op, "val", value);
  coreml::PortProto &result = *op.add_outputs();
  result.set_name(name);
  *result.mutable_type() = value.type();
  return name;
}

/// A parameter that is bound again takes a list.
static void bindInput(OperationProto &op, StringRef parameter,
                      const std::string &name) {
  if (op.inputs().empty() || op.inputs().rbegin()->key() != parameter)
    op.add_inputs()->set_key(parameter.str());
  op.mutable_inputs()->rbegin()->mutable_value()->add_bindings()->set_name(
      name);
}

static void describe(coreml::PortProto &port, const std::string &name,
                     const TensorSpec &spec) {
  port.set_name(name);
  setType(*port.mutable_type(), spec);
}

/// The function of a row that spells one op.
static FunctionProto buildFunction(const Twin &twin) {
  FunctionProto function;
  function.set_opset(opset);
  function.add_bodies()->set_key(opset);
  BlockProto &block = *function.mutable_bodies(0)->mutable_value();
  for (const Port &port : twin.signature.arguments)
    describe(*function.add_inputs(), port.name, getSpec(port));

  std::deque<OperationProto> ops(1);
  OperationProto &op = ops.front();
  op.set_type(twin.op.str());
  for (const auto &[parameter, input, constant, text] : twin.arguments)
    bindInput(op, parameter,
              input.empty()
                  ? addConstant(block, constant ? makeValue(constant->view())
                                                : makeValue(text))
                  : input);
  for (const Port &port : twin.signature.results) {
    TensorSpec spec = getSpec(port);
    // A model cannot give booleans.
    bool isCast = spec.type == ElementType::Bool;
    describe(*op.add_outputs(), isCast ? "flags" : port.name, spec);
    if (isCast) {
      OperationProto &cast = ops.emplace_back();
      cast.set_type("cast");
      bindInput(cast, "x", "flags");
      bindInput(cast, "dtype", addConstant(block, makeValue("fp32")));
      describe(*cast.add_outputs(), port.name, {ElementType::F32, spec.shape});
    }
    block.add_outputs(port.name);
  }
  for (const TensorSpec &spec : twin.unusedResults) {
    std::string name = "unused" + std::to_string(op.outputs_size());
    describe(*op.add_outputs(), name, spec);
  }
  block.mutable_operations()->Add(ops.begin(), ops.end());
  return function;
}

static FunctionProto readFunction(StringRef name) {
  coreml::ProgramProto program;
  throwIfFailed(
      coreml::parseProgram(getEmbeddedFiles().at("Twins.mil"), program));
  for (const auto &entry : program.functions())
    if (entry.key() == name)
      return entry.value();
  throw std::logic_error("Twins.mil has no function " + name.str());
}

/// The text's reader keeps numbers as bytes, where Core ML has lists for them.
static void unpack(ValueProto &value) {
  const auto &elements = value.immediate().tensor();
  for (auto [type, code] : typeCodes)
    if (elements.has_raw() && code == value.type().tensor().data_type()) {
      TensorSpec spec{type};
      for (const auto &dimension : value.type().tensor().dimensions())
        spec.shape.push_back(static_cast<int64_t>(dimension.constant().size()));
      value =
          makeValue(Tensor::fromBytes(spec, elements.raw().values()).view());
      return;
    }
}

static void complete(BlockProto &block) {
  for (OperationProto &op : *block.mutable_operations()) {
    setAttribute(
        op, "name",
        makeValue(op.outputs().empty() ? op.type() : op.outputs(0).name()));
    for (auto &input : *op.mutable_inputs())
      for (auto &binding : *input.mutable_value()->mutable_bindings())
        if (binding.has_value())
          unpack(*binding.mutable_value());
    for_each(*op.mutable_blocks(), complete);
  }
}

/// A message of under 128 bytes, as a field that the importer's schema lacks.
static std::string spellField(int number, const std::string &message) {
  return std::string{static_cast<char>((number << 3) | 2),
                     static_cast<char>(message.size())} +
         message;
}

static FeatureProto describeFeature(const Port &port) {
  TensorSpec spec = getSpec(port);
  FeatureProto::Array array;
  array.set_data_type(spec.type == ElementType::SI32  ? 0x20020
                      : spec.type == ElementType::F16 ? 0x10010
                                                      : 0x10020);
  if (all_of(spec.shape, [](int64_t extent) { return extent >= 0; }))
    array.mutable_shape()->Add(spec.shape.begin(), spec.shape.end());
  FeatureProto feature;
  feature.set_name(port.name);
  if (port.isState) // stateType.arrayType
    *feature.mutable_type()->mutable_unknown_fields() =
        spellField(8, spellField(1, array.SerializeAsString()));
  else
    *feature.mutable_type()->mutable_array() = array;
  return feature;
}

void writeCoreMLTwin(const Words &words, mlir::FunctionOpInterface probe,
                     const std::string &folder) {
  Twin twin(words, probe, ElementType::SI32);
  coreml::ModelProto model;
  // The importer's schema lacks these: specificationVersion = 9, version = 1.
  model.mutable_unknown_fields()->assign("\x08\x09");
  model.mutable_program()->mutable_unknown_fields()->assign("\x08\x01");
  auto &entry = *model.mutable_program()->add_functions();
  entry.set_key("main");
  *entry.mutable_value() = twin.op.starts_with("@")
                               ? readFunction(twin.op.drop_front())
                               : buildFunction(twin);
  complete(*entry.mutable_value()->mutable_bodies(0)->mutable_value());

  auto &description = *model.mutable_description();
  for (const Port &port : twin.signature.arguments)
    if (port.isState)
      *description.mutable_unknown_fields() +=
          spellField(13, describeFeature(port).SerializeAsString());
    else
      *description.add_inputs() = describeFeature(port);
  for (const Port &port : twin.signature.results)
    *description.add_outputs() = describeFeature(port);
  writeKitFile(folder + "/Manifest.json", packageManifest);
  writeKitFile(folder + "/Data/com.apple.CoreML/model.mlmodel",
               model.SerializeAsString());
}

} // namespace mps::debug::capture
