#include "dialect/Import/Onnx/Import.h"

#include "dialect/Import/Module.h"
#include "dialect/Import/Onnx/Scope.h"
#include "dialect/Support/Errors.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace mps::onnx {
namespace {

/// Notes all the ops and types that we lack, so that one error can list them.
struct SupportCheck {
  void visitType(int64_t code) {
    if (code != 0 && !findElementType(code, builder))
      survey.noteUnsupported("ONNX types", getTypeName(code));
  }

  void visit(const NodeProto &node) {
    if (const FunctionProto *function = findFunction(model, node)) {
      if (visited.insert(function).second)
        pending.push_back(function);
    } else if (!findConversion(node)) {
      survey.noteUnsupported(
          "ONNX ops",
          node.domain() + (node.domain().empty() ? "" : ".") + node.op_type());
    }
    for (const AttributeProto &attribute : node.attribute()) {
      visitType(attribute.t().data_type());
      if (node.op_type() == "Cast" && attribute.name() == "to")
        visitType(attribute.i());
      if (attribute.has_g())
        visit(attribute.g());
    }
  }

  void visit(const GraphProto &graph) {
    for (const auto *ports : {&graph.input(), &graph.output()})
      for (const ValueInfoProto &port : *ports) {
        visitType(port.type().tensor_type().elem_type());
        if (&graph == &model.graph() && !port.type().has_tensor_type() &&
            port.type().ByteSizeLong() > 0)
          survey.noteUnsupported(
              "ONNX types", "sequence, map or optional as an input or output");
      }
    if (graph.sparse_initializer_size() > 0)
      survey.noteUnsupported("ONNX types", "sparse tensor");
    for (const TensorProto &initializer : graph.initializer())
      visitType(initializer.data_type());
    for (const NodeProto &node : graph.node())
      visit(node);
  }

  llvm::Error run() {
    visit(model.graph());
    while (!pending.empty())
      for (const NodeProto &node : pending.pop_back_val()->node())
        visit(node);
    return survey.checkSupported();
  }

  const ModelProto &model;
  Builder builder;
  Survey survey{builder.getContext()};
  DenseSet<const FunctionProto *> visited;
  SmallVector<const FunctionProto *> pending;
};

} // namespace

bool isModel(StringRef content) {
  // The tag of the IR version, which is the first field.
  return content.starts_with("\x08");
}

static Type getInputType(const ValueInfoProto &input, Builder &builder) {
  const ValueInfoProto::TensorType &type = input.type().tensor_type();
  require(type.elem_type() != 0, "'" + input.name() + "' has no type");
  Type element = getElementType(type.elem_type(), builder);
  if (!type.has_shape())
    return UnrankedTensorType::get(element);
  Shape shape;
  for (const ValueInfoProto::Dimension &dim : type.shape().dim())
    shape.push_back(dim.has_dim_value() && dim.dim_value() >= 0
                        ? dim.dim_value()
                        : dynamic);
  return getCheckedType(shape, element, "'" + input.name() + "'");
}

/// A later conversion must not find files that were replaced meanwhile.
static void readAllTensors(const Repeated<NodeProto> &nodes, Source &source) {
  for (const NodeProto &node : nodes) {
    for (const AttributeProto &attribute : node.attribute()) {
      if (attribute.has_t())
        source.read(attribute.t());
      for (const TensorProto &initializer : attribute.g().initializer())
        source.read(initializer);
      readAllTensors(attribute.g().node(), source);
    }
  }
}

static void buildMain(Source &source) {
  ImportBuilder &builder = source.builder;
  const GraphProto &graph = source.model.graph();
  FunctionBuilder function(builder, "main");

  Scope scope(source, findOpset(source.model.opset_import(), 0));
  for (const ValueInfoProto *input : listInputs(graph))
    scope.define(
        input->name(),
        function.addInput(input->name(), getInputType(*input, builder)));

  // Terms are known by name, so one that is listed twice is given once.
  llvm::MapVector<StringRef, Type> declared;
  for (const ValueInfoProto &port : graph.output())
    declared.try_emplace(
        port.name(),
        findElementType(port.type().tensor_type().elem_type(), builder));
  try {
    scope.convert(graph);
  } catch (const BuildFailure &failure) {
    if (!function.canDefer(failure))
      throw;
    readAllTensors(graph.node(), source);
    for (const FunctionProto &callee : source.model.functions())
      readAllTensors(callee.node(), source);
    function.defer(failure, declared.getArrayRef());
    return;
  }
  for (auto [name, type] : declared) {
    Term output = scope.lookup(name);
    if (Sequence::isHeldBy(output))
      refuse("the sequence '" + name + "' as an output");
    require(!type || type == output.type(),
            "the output '" + name + "' is not of its declared type");
    function.addOutput(name, output);
  }
  function.finish();
}

namespace {

struct GraphImporter final : Importer {
  GraphImporter(MLIRContext *context,
                const std::shared_ptr<const ModelFile> &file, StringRef folder)
      : Importer(context),
        source{file->model, builder, {builder, file, folder}} {}

  void addFunctions() override {
    source.nodeCount = 0;
    source.sequences.clear();
    buildMain(source);
  }

  Source source;
};

} // namespace

llvm::Expected<OwningOpRef<Operation *>>
importModel(std::unique_ptr<llvm::MemoryBuffer> buffer, MLIRContext *context,
            ModelSummary &summary) {
  std::shared_ptr<const ModelFile> file;
  if (llvm::Error error = ModelFile::parse(std::move(buffer)).moveInto(file))
    return error;
  summary.producer = file->model.producer_name();
  if (llvm::Error error = SupportCheck{file->model, Builder(context)}.run())
    return error;

  StringRef folder =
      llvm::sys::path::parent_path(file->buffer->getBufferIdentifier());
  return buildModule(std::make_unique<GraphImporter>(context, file, folder),
                     summary);
}

} // namespace mps::onnx
