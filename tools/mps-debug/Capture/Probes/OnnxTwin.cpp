#include "dialect/Import/Onnx/Schema.pb.h"
#include "runtime/Io/Elements.h"
#include "tools/mps-debug/Capture/KitWriter.h"
#include "tools/mps-debug/Capture/Probes/Twins.h"

using namespace llvm;

namespace mps::debug::capture {

static int32_t getDataType(ElementType type) {
  using enum ElementType;
  static const std::map<ElementType, int32_t> codes{
      {F32, 1},  {UI8, 2},  {SI8, 3},  {SI32, 6},
      {SI64, 7}, {Bool, 9}, {F16, 10}, {UI32, 12}};
  return codes.at(type);
}

static void describe(onnx::ValueInfoProto &info, const std::string &name,
                     const TensorSpec &spec) {
  info.set_name(name);
  auto &type = *info.mutable_type()->mutable_tensor_type();
  type.set_elem_type(getDataType(spec.type));
  auto &shape = *type.mutable_shape();
  for (int64_t extent : spec.shape)
    shape.add_dim()->set_dim_value(extent);
}

static void setAttribute(onnx::AttributeProto &attribute,
                         const Twin::Argument &argument) {
  enum Kind : uint8_t { Float = 1, Int = 2, String = 3, Ints = 7 };
  attribute.set_name(argument.parameter.str());
  if (!argument.constant) {
    attribute.set_type(String);
    attribute.set_s(argument.text.str());
    return;
  }
  TensorView view = argument.constant->view();
  if (isFloat(view.type)) {
    attribute.set_type(Float);
    attribute.set_f(static_cast<float>(getElement(view, 0).real()));
  } else if (view.shape.empty()) {
    attribute.set_type(Int);
    attribute.set_i(static_cast<int64_t>(getElement(view, 0).real()));
  } else {
    attribute.set_type(Ints);
    for (size_t i : seq(view.size()))
      attribute.add_ints(static_cast<int64_t>(getElement(view, i).real()));
  }
}

void writeOnnxTwin(const Words &words, mlir::FunctionOpInterface probe,
                   const std::string &path) {
  Twin twin(words, probe, ElementType::SI64);
  onnx::ModelProto model;
  onnx::GraphProto &graph = *model.mutable_graph();
  // The importer's schema lacks these: ir_version = 8, and the graph's name.
  model.mutable_unknown_fields()->assign("\x08\x08");
  graph.mutable_unknown_fields()->assign("\x12\x04main");
  onnx::OpsetProto &opset = *model.add_opset_import();
  opset.set_version(17);

  onnx::NodeProto &node = *graph.add_node();
  node.set_op_type(twin.op.str());
  node.set_name("probe");
  for (const Twin::Argument &argument : twin.arguments) {
    if (argument.parameter == "opset" && argument.constant) {
      opset.set_version(static_cast<int64_t>(
          getElement(argument.constant->view(), 0).real()));
    } else if (!argument.parameter.empty()) {
      setAttribute(*node.add_attribute(), argument);
    } else if (argument.constant) {
      onnx::TensorProto &tensor = *graph.add_initializer();
      TensorView view = argument.constant->view();
      tensor.set_name("constant" + std::to_string(node.input_size()));
      tensor.set_data_type(getDataType(view.type));
      tensor.mutable_dims()->Add(view.shape.begin(), view.shape.end());
      tensor.set_raw_data(std::string(view.getBytes()));
      node.add_input(tensor.name());
    } else {
      node.add_input(argument.input);
    }
  }
  for (const Port &port : twin.signature.arguments)
    describe(*graph.add_input(), port.name, getSpec(port));
  for (const Port &port : twin.signature.results) {
    TensorSpec spec = getSpec(port);
    if (spec.type == ElementType::SI32 &&
        is_contained({"ArgMax", "ArgMin", "Range", "Shape", "TopK"}, twin.op))
      spec.type = ElementType::SI64;
    describe(*graph.add_output(), port.name, spec);
    node.add_output(port.name);
  }
  writeKitFile(path, model.SerializeAsString());
}

} // namespace mps::debug::capture
