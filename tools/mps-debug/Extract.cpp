#include "dialect/Formats/Package/PackageWriter.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/OutputFile.h"
#include "dialect/Support/Spelling.h"
#include "tools/Common/ExportOptions.h"
#include "tools/Common/Running/EngineChoice.h"
#include "tools/Common/TensorFile.h"
#include "tools/mps-debug/Commands.h"
#include "tools/mps-debug/Subject.h"
#include "tools/mps-debug/Variant.h"

using namespace mlir;

namespace mps::debug {

namespace {

/// Some ops, and the values that cross their border.
struct Excerpt {
  SetVector<Operation *> ops;
  SetVector<Value> inputs, outputs;
};

class Extract final : public Command {
public:
  explicit Extract(Tool &tool) : tool(tool), subject(tool) {
    output.addTo(tool.getOptions());
    subject.addSelectionOption("the ops to take, such as v41_add or 20:30");
    subject.addRunOptions();
    addEngineOption(tool.getOptions(), mode.usesReference);
  }

  llvm::Expected<Status> run(ArrayRef<std::string> positional) override;

private:
  /// A file beside the model, such as op.inputs.npz for op.mlirbc.
  std::string getCompanionPath(StringRef kind) const {
    return (StringRef(output.path).rsplit('.').first + "." + kind + ".npz")
        .str();
  }
  llvm::Error writeTensors(const Excerpt &excerpt);

  Tool &tool;
  Subject subject;
  ExportOptions output;
  RunMode mode;
};

} // namespace

/// What is read from a variable becomes an input, so that an excerpt has no
/// state.
static llvm::Expected<Excerpt> findExcerpt(const Graph &graph,
                                           ArrayRef<Value> chosen) {
  Excerpt excerpt;
  for (Value value : chosen)
    if (!value.getDefiningOp<ReadVariableOp>())
      excerpt.ops.insert(value.getDefiningOp());
  if (excerpt.ops.empty())
    return makeInputError("these ops only read state, and compute nothing");
  for (Operation *op : excerpt.ops) {
    for (Value input : getInputs(op)) {
      if (isVariable(input))
        return makeUnsupportedError("unsupported: extracting " +
                                    graph.describe(op->getResult(0)) +
                                    ", which uses a variable directly");
      if (!input.getDefiningOp<ConstantOp>() &&
          !excerpt.ops.contains(input.getDefiningOp()))
        excerpt.inputs.insert(input);
    }
    auto isOutside = [&](Operation *user) {
      return !excerpt.ops.contains(
          op->getBlock()->findAncestorOpInBlock(*user));
    };
    for (Value result : op->getResults())
      if (result.use_empty() || llvm::any_of(result.getUsers(), isOutside))
        excerpt.outputs.insert(result);
  }
  return excerpt;
}

llvm::Error Extract::writeTensors(const Excerpt &excerpt) {
  SetVector<Value> wanted = excerpt.inputs;
  wanted.insert_range(excerpt.outputs);
  llvm::Expected<Values> values = subject.run(wanted.getArrayRef(), mode);
  if (!values)
    return values.takeError();
  for (auto [kind, ports] :
       {std::pair("inputs", &excerpt.inputs), {"expected", &excerpt.outputs}}) {
    std::vector<NamedView> views;
    for (Value value : *ports)
      views.push_back(
          {subject.getGraph().getName(value), values->at(value).view()});
    if (llvm::Error error = writeTensorFile(getCompanionPath(kind), views))
      return error;
  }
  return llvm::Error::success();
}

/// As one word of a POSIX shell, which no tool takes for an option.
static std::string quotePath(StringRef path) {
  std::string word = (path.starts_with("-") ? "./" : "") + path.str();
  if (llvm::all_of(word, [](char c) {
        return llvm::isAlnum(c) || StringRef("_-./").contains(c);
      }))
    return word;
  return "'" + llvm::join(llvm::split(word, '\''), R"('\'')") + "'";
}

llvm::Expected<Status> Extract::run(ArrayRef<std::string> positional) {
  llvm::Expected<ModelFormat> format = output.getFormat();
  if (!format)
    return format.takeError();
  if (!subject.hasSelection())
    return makeInputError("no op is chosen; name some with --ops");
  if (llvm::Error error = subject.load(positional))
    return error;
  std::string inputsPath = getCompanionPath("inputs"),
              expectedPath = getCompanionPath("expected");
  for (const std::string &path : {output.path, inputsPath, expectedPath})
    if (llvm::Error error = subject.checkWritable(path))
      return error;
  // The files belong together, so none is written if one would be refused.
  for (const std::string &path : {inputsPath, expectedPath})
    if (llvm::Error error = checkReplaceable(path))
      return error;
  if (llvm::Error error = *format == ModelFormat::Package
                              ? checkPackageReplaceable(output.path)
                              : checkReplaceable(output.path))
    return error;
  llvm::Expected<SmallVector<Value>> chosen =
      subject.getSelection(/*takesWholeLayers=*/true);
  if (!chosen)
    return chosen.takeError();
  const Graph &graph = subject.getGraph();
  llvm::Expected<Excerpt> excerpt = findExcerpt(graph, *chosen);
  if (!excerpt)
    return excerpt.takeError();
  if (llvm::Error error = writeTensors(*excerpt))
    return error;

  Variant variant(graph.getFunction());
  variant.dropResults();
  for (Value input : excerpt->inputs)
    variant.cut(graph.getName(input), input);
  for (Value result : excerpt->outputs)
    variant.addResult(graph.getName(result), result);
  variant.keepOnly(excerpt->ops.getArrayRef());
  variant.finish();
  if (llvm::Error error =
          exportModel(variant.getRoot(), output.path, *format, output.version))
    return error;
  tool.out() << "mps-run " << quotePath(output.path) << " --inputs "
             << quotePath(inputsPath) << " --expect " << quotePath(expectedPath)
             << "\n";
  tool.getReport()["files"] =
      llvm::json::Object{{"model", toValidUTF8(output.path)},
                         {"inputs", toValidUTF8(inputsPath)},
                         {"expected", toValidUTF8(expectedPath)}};
  return Status::Ok;
}

std::unique_ptr<Command> createExtract(Tool &tool) {
  return std::make_unique<Extract>(tool);
}

} // namespace mps::debug
