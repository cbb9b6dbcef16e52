#include "tools/mps-run/Inspection.h"

#include "dialect/IR/Signature.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mps {

static std::string formatBytes(uint64_t count) {
  std::string exact = std::to_string(count) + " bytes";
  if (count < (1 << 20))
    return exact;
  return formatv("{0:F1} MiB ({1})", static_cast<double>(count) / (1 << 20),
                 exact);
}

static std::string formatName(const ModelSummary::Port &port) {
  return port.alias.empty() ? port.name : port.name + " (" + port.alias + ")";
}

static void print(const ModelSummary::Function &function, raw_ostream &os) {
  os << "function " << function.name << "\n";
  for (const ModelSummary::Port &port : function.arguments)
    os << (port.isState ? "  state  " : "  input  ") << formatName(port) << ": "
       << port.type << "\n";
  for (const ModelSummary::Port &port : function.results)
    os << "  result " << formatName(port) << ": " << port.type << "\n";
}

static void print(const ModelSummary &summary, raw_ostream &os) {
  auto printField = [&](StringRef label, StringRef value) {
    if (!value.empty())
      os << left_justify(label, 17) << value << "\n";
  };
  printField("container:", summary.container);
  printField("package version:", summary.packageVersion);
  printField("graph:", summary.graphPath);
  printField("producer:", summary.producer);
  printField("dialect version:",
             summary.dialectVersion ? summary.dialectVersion->str() : "none");
  if (!summary.deferral.empty())
    printField("converted:",
               "for each set of input shapes, because of " + summary.deferral);
  const GraphSize &size = summary.size;
  printField("weights:",
             formatv("{0} in {1} tensors, and {2} inline",
                     formatBytes(size.weightBytes), size.weightCount,
                     formatBytes(size.inlineConstantBytes))
                 .str());
  for (const ModelSummary::Function &function : summary.functions)
    print(function, os);
  os << "ops\n";
  for (const auto &[name, count] : size.opCounts) {
    os << "  " << left_justify(name, 32) << formatv(" {0,6}", count);
    if (auto level = summary.opLevels.find(name);
        level != summary.opLevels.end())
      os << "  " << level->second;
    os << "\n";
  }
}

static json::Array describePorts(ArrayRef<ModelSummary::Port> ports) {
  json::Array list;
  for (const ModelSummary::Port &port : ports) {
    json::Object object{{"name", toValidUTF8(port.name)},
                        {"type", toValidUTF8(port.type)},
                        {"state", port.isState}};
    if (!port.alias.empty())
      object["alias"] = toValidUTF8(port.alias);
    list.push_back(std::move(object));
  }
  return list;
}

static json::Object describe(const ModelSummary &summary) {
  auto textOrNull = [](StringRef text) {
    return text.empty() ? json::Value(nullptr) : toValidUTF8(text);
  };
  json::Array functions;
  for (const ModelSummary::Function &function : summary.functions)
    functions.push_back(
        json::Object{{"name", toValidUTF8(function.name)},
                     {"inputs", describePorts(function.arguments)},
                     {"results", describePorts(function.results)}});
  json::Object ops;
  for (const auto &[name, count] : summary.size.opCounts)
    ops[toValidUTF8(name)] = count;
  json::Object levels;
  for (const auto &[name, level] : summary.opLevels)
    levels[name] = level;
  return json::Object{
      {"container", summary.container},
      {"package_version", textOrNull(summary.packageVersion)},
      {"graph", textOrNull(summary.graphPath)},
      {"producer", textOrNull(summary.producer)},
      {"dialect_version",
       textOrNull(summary.dialectVersion ? summary.dialectVersion->str() : "")},
      {"functions", std::move(functions)},
      {"ops", std::move(ops)},
      {"op_levels", std::move(levels)},
      {"guessed_ops", summary.guessedOps},
      {"weight_count", summary.size.weightCount},
      {"weight_bytes", summary.size.weightBytes},
      {"inline_constant_bytes", summary.size.inlineConstantBytes}};
}

static Error keepOnly(StringRef function, ModelSummary &summary) {
  std::vector<std::string> names;
  for (const ModelSummary::Function &candidate : summary.functions)
    names.push_back(candidate.name);
  Expected<size_t> index = chooseEntry(names, function);
  if (!index)
    return index.takeError();
  summary.functions = {summary.functions[*index]};
  return Error::success();
}

void inspectCompiled(const Signature &signature, Tool &tool) {
  ModelSummary::Function function{"main"};
  for (const Port &port : signature.arguments)
    function.arguments.push_back(
        {port.name, formatv("{0}", port.type), port.isState});
  for (const Port &port : signature.results)
    function.results.push_back({port.name, formatv("{0}", port.type)});
  print(function, tool.out() << "container:       compiled\n");
  json::Object whole = describe({.functions = {function}});
  tool.getReport()["model"] =
      json::Object{{"container", "compiled"},
                   {"functions", std::move(whole["functions"])},
                   {"loads", true}};
}

Error inspectModel(StringRef path, StringRef function, LoadOptions options,
                   Tool &tool) {
  ModelSummary summary;
  Error problem =
      loadModel(path, options, summary, tool.getConsole()).takeError();
  if (summary.stage == ModelSummary::Stage::Nothing)
    return problem;
  bool isValid = problem.isA<UnsupportedError>() ||
                 summary.stage == ModelSummary::Stage::Verified;
  std::string reason = toString(std::move(problem));
  if (!function.empty())
    if (Error error = keepOnly(function, summary))
      return error;

  print(summary, tool.out());
  json::Object model = describe(summary);
  model["loads"] = reason.empty();
  if (!reason.empty())
    model["problem"] = toValidUTF8(reason);
  tool.getReport()["model"] = std::move(model);
  if (!isValid)
    return makeInputError(reason);
  if (!reason.empty())
    tool.out() << "cannot run: " << reason << "\n";
  return Error::success();
}

} // namespace mps
