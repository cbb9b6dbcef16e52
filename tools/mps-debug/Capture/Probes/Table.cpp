#include "tools/mps-debug/Capture/Probes/Table.h"

#include "dialect/Support/Errors.h"
#include "runtime/Io/Elements.h"
#include "tools/Common/Literal.h"
#include "tools/mps-debug/Capture/Embedded.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace llvm;

namespace mps::debug::capture {

static Words splitWords(StringRef text, StringRef separators = " ") {
  Words words;
  SplitString(text, words, separators);
  return words;
}

/// The paragraphs of the embedded .mlir files, by their first function's name.
static const std::map<StringRef, StringRef> &getGraphs() {
  static const auto graphs = [] {
    std::map<StringRef, StringRef> found;
    for (auto [name, content] : getEmbeddedFiles())
      for (StringRef text :
           split(name.ends_with(".mlir") ? content : "", "\n\n"))
        if (StringRef rest = text; rest.consume_front("func.func @"))
          found.emplace(rest.split('(').first, text);
    return found;
  }();
  return graphs;
}

static Row parseRow(StringRef line) {
  Row row;
  Words parts = splitWords(line, "|");
  for (StringRef part : drop_begin(parts)) {
    part = part.trim();
    row.asksCoreML |= part.consume_front("predict ");
    (isUpper(part.front()) ? row.onnx : row.coreML) = splitWords(part);
  }
  auto [call, results] = parts.front().split(" -> ");
  row.resultTypes = splitWords(results);
  row.attributes = call.substr(call.find('{')).trim();
  row.operands = splitWords(call.split('{').first);
  auto [ops, function] = row.operands.front().split('@');
  row.operands.erase(row.operands.begin());
  row.ops = splitWords(ops, ",");
  row.function =
      function.empty() && row.operands.empty() ? row.ops.front() : function;
  return row;
}

std::vector<Row> readRows() {
  std::vector<Row> rows;
  StringMap<unsigned> counts;
  auto add = [&](Row row) {
    row.name = row.question.empty() ? row.ops.front() : row.question;
    if (unsigned count = ++counts[row.name]; count > 1)
      row.name += "." + std::to_string(count);
    rows.push_back(std::move(row));
  };
  auto addTable = [&](StringRef name) {
    StringRef question;
    for (StringRef line : splitWords(getEmbeddedFiles().at(name), "\n")) {
      if (line.starts_with("[")) {
        question = line.trim("[]");
      } else if (!line.starts_with("//")) {
        Row row = parseRow(line);
        row.question = question;
        add(std::move(row));
      }
    }
  };
  addTable("Ops.txt");
  StringSet<> probed;
  for (const Row &row : rows)
    probed.insert_range(row.ops);
  for (auto [name, text] : getGraphs())
    if (!probed.contains(name) && text.contains(("\"mps." + name + "\"").str()))
      add(parseRow(name));
  addTable("Questions.txt");
  return rows;
}

Tensor makeTensor(StringRef word, uint64_t seed, ElementType integer) {
  auto parse = [](const Twine &text) {
    return takeOrThrow(parseLiteral(text.str()));
  };
  word.consume_front("#");
  if (word.contains('='))
    return parse(word);
  if (word.starts_with("["))
    return parse(Twine(word.count(',') + 1) + "x" + getName(integer) + "=" +
                 word.trim("[]"));
  if (word == "true" || word == "false")
    return parse("i1=" + word);
  if (none_of(word, isAlpha))
    return parse(Twine(word.contains('.') ? "f32" : getName(integer)) + "=" +
                 word);

  auto [type, range] = word.split('~');
  Tensor tensor = parse(type + "=0");
  ElementType element = tensor.getSpec().type;
  double low = isFloat(element) ? -1 : 0, high = 1;
  if (!range.empty() && (range.split(':').first.getAsDouble(low) ||
                         range.split(':').second.getAsDouble(high)))
    throw std::logic_error("a probe has the bad range " + range.str());
  // The standard fixes the engine's output, but not that of its distributions.
  std::mt19937_64 engine(seed);
  auto draw = [&] {
    double share = static_cast<double>(engine() >> 40) * 0x1p-24;
    return isFloat(element) ? low + (share * (high - low))
                            : std::floor(low + (share * (high - low + 1)));
  };
  for (size_t i = 0, count = tensor.view().size(); i < count; ++i)
    setElement(tensor, i,
               ComplexNumber{draw(), isComplex(element) ? draw() : 0});
  return tensor;
}

static bool isConstant(StringRef word) {
  return word.starts_with("#") || none_of(word, isAlpha);
}

Words getInputWords(const Row &row) {
  return Words(make_filter_range(row.operands, std::not_fn(isConstant)));
}

/// Integers are spelled out for the reader. Floats must keep their bits.
static std::string spellElements(TensorView tensor) {
  if (tensor.size() == 0)
    return "";
  if (isFloat(tensor.type) || tensor.shape.size() > 1)
    return "\"0x" + toHex(StringRef(tensor.getBytes())) + "\"";
  std::string text =
      join(map_range(seq(tensor.size()),
                     [&](size_t i) {
                       return formatNumber(getElement(tensor, i), tensor.type);
                     }),
           ", ");
  return tensor.shape.empty() ? text : "[" + text + "]";
}

std::string spellGraph(const Row &row) {
  if (!row.function.empty())
    return "func.func @main(" +
           getGraphs().at(row.function).split('(').second.rtrim().str() + "\n";

  std::vector<std::string> arguments, operands, types, results, resultTypes;
  std::string body;
  for (auto [index, word] : enumerate(row.operands)) {
    // The inputs' seeds count from 0.
    Tensor tensor = makeTensor(word, 100 + index);
    operands.push_back(formatv("%x{0}", index));
    types.push_back("tensor<" + tensor.getSpec().str() + ">");
    if (isConstant(word))
      body +=
          formatv("  {0} = \"mps.constant\"() <{{value = dense<{1}> : {2}}> "
                  ": () -> {2}\n",
                  operands.back(), spellElements(tensor.view()), types.back());
    else
      arguments.push_back(operands.back() + ": " + types.back());
  }
  for (StringRef type : row.resultTypes)
    resultTypes.push_back(("tensor<" + type + ">").str());
  if (resultTypes.empty())
    resultTypes.push_back(types.front());
  for (size_t index : seq(resultTypes.size()))
    results.push_back(formatv("%y{0}", index));
  return formatv(
      "func.func @main({0}) -> ({1}) {{\n{2}  {3} = \"mps.{4}\"({5}) "
      "{6} : ({7}) -> ({1})\n  return {3} : {1}\n}\n",
      join(arguments, ", "), join(resultTypes, ", "), body, join(results, ", "),
      row.ops.front(), join(operands, ", "), row.attributes, join(types, ", "));
}

} // namespace mps::debug::capture
