#include "dialect/Import/CoreML/ProgramText.h"

#include "dialect/Import/CoreML/Constants.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Nesting.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mps::coreml {

/// The messages take about ten times as much.
static constexpr size_t maxTextBytes = 512 << 20;

namespace {

/// Builds the message that the text was printed from. Throws BuildFailure.
class ProgramParser {
public:
  explicit ProgramParser(StringRef text) : rest(text) {}

  void parseProgram(ProgramProto &program);
  StringRef getRest() const { return rest; }

private:
  /// A word or number, a string with its quotes, or a mark. Empty at the end.
  StringRef peek();
  StringRef peekSecond() const;
  StringRef take();
  bool accept(StringRef token);
  void expect(StringRef token);
  [[noreturn]] void fail(const Twine &wanted);

  std::string parseString();
  std::string parseName();
  int64_t parseInteger();
  /// Items with commas between them, up to and with `end`.
  void parseList(StringRef end, function_ref<void()> parseItem);
  /// Skips a bracket and all that it holds.
  void skipGroup();
  llvm::SaveAndRestore<unsigned> enter();

  /// A name may be that of a type, but no bracket follows it.
  bool isAtValue() {
    return peekSecond() == (findTypeCode(peek()) ? "(" : "<");
  }
  void parseType(TypeProto &type);
  void parsePort(PortProto &port);
  void parseValue(ValueProto &value);
  void parseElements(function_ref<void()> parseElement);
  void parseTensor(const TypeProto::Tensor &type,
                   ValueProto::Elements &elements);
  void parseInput(OperationProto::Input &input);
  void parseOp(OperationProto &op);
  void parseBlock(BlockProto &block);
  void parseFunction(ProgramProto::Entry &entry);

  StringRef rest;
  unsigned depth = 0;
};

} // namespace

static bool isWordPart(char c) {
  return llvm::isAlnum(c) || StringRef("_@.+-").contains(c);
}

StringRef ProgramParser::peek() {
  rest = rest.ltrim();
  if (rest.starts_with("->"))
    return rest.take_front(2);
  if (rest.starts_with("\"")) {
    size_t end = 1;
    while (end < rest.size() && rest[end] != '"')
      end += rest[end] == '\\' ? 2 : 1;
    require(end < rest.size(), "a string has no end");
    return rest.take_front(end + 1);
  }
  StringRef word = rest.take_while(isWordPart);
  return word.empty() ? rest.take_front() : word;
}

StringRef ProgramParser::peekSecond() const {
  ProgramParser ahead = *this;
  ahead.take();
  return ahead.peek();
}

StringRef ProgramParser::take() {
  StringRef token = peek();
  require(!token.empty(), "the text ends too early");
  rest = rest.drop_front(token.size());
  return token;
}

bool ProgramParser::accept(StringRef token) {
  return peek() == token && !take().empty();
}

void ProgramParser::fail(const Twine &wanted) {
  require(!peek().empty(), "the text ends too early");
  reject("expected " + wanted + ", but found '" + peek().take_front(40) + "'");
}

void ProgramParser::expect(StringRef token) {
  if (!accept(token))
    fail("'" + token + "'");
}

std::string ProgramParser::parseString() {
  if (!peek().starts_with("\""))
    fail("a string");
  std::string text;
  for (StringRef left = take().drop_front().drop_back(); !left.empty();
       left = left.drop_front()) {
    bool isEscaped = left.consume_front("\\");
    size_t control =
        isEscaped ? StringRef("ntr").find(left.front()) : StringRef::npos;
    text += control == StringRef::npos ? left.front() : "\n\t\r"[control];
  }
  return text;
}

std::string ProgramParser::parseName() {
  if (peek().starts_with("\""))
    return parseString();
  if (peek().empty() || peek() == "->" || !isWordPart(peek().front()))
    fail("a name");
  return take().str();
}

int64_t ProgramParser::parseInteger() {
  int64_t number = 0;
  if (peek().getAsInteger(10, number))
    fail("an integer");
  take();
  return number;
}

llvm::SaveAndRestore<unsigned> ProgramParser::enter() {
  if (depth == maxNesting)
    refuse("brackets that nest deeper than the limit of " + Twine(maxNesting));
  return {depth, depth + 1};
}

void ProgramParser::parseList(StringRef end, function_ref<void()> parseItem) {
  auto nested = enter();
  for (bool isFirst = true; !accept(end); isFirst = false) {
    if (!isFirst && !accept(","))
      fail("',' or '" + end + "'");
    parseItem();
  }
}

void ProgramParser::skipGroup() {
  int64_t open = 0;
  for (bool isFirst = true; isFirst || open > 0; isFirst = false) {
    char mark = take().front();
    open += int{StringRef("([{<").contains(mark)} -
            int{StringRef(")]}>").contains(mark)};
  }
}

void ProgramParser::parseType(TypeProto &type) {
  auto nested = enter();
  auto parseElementType = [&] {
    std::optional<int32_t> code = findTypeCode(peek());
    if (!code)
      fail("a type");
    take();
    type.mutable_tensor()->set_data_type(*code);
  };
  if (accept("dict") || accept("tuple")) {
    skipGroup();
  } else if (accept("state")) {
    expect("<");
    parseType(*type.mutable_state()->mutable_wrapped());
    expect(">");
  } else if (accept("list")) {
    expect("<");
    parseType(*type.mutable_list()->mutable_element());
    if (accept(","))
      take();
    expect(">");
  } else if (accept("tensor")) {
    expect("<");
    parseElementType();
    expect(",");
    expect("[");
    TypeProto::Tensor &tensor = *type.mutable_tensor();
    parseList("]", [&] {
      TypeProto::Dimension &dimension = *tensor.add_dimensions();
      if (accept("?"))
        dimension.mutable_unknown();
      else if (accept("*"))
        dimension.mutable_unknown()->set_variadic(true);
      else
        dimension.mutable_constant()->set_size(parseInteger());
    });
    tensor.set_rank(tensor.dimensions_size());
    expect(">");
  } else {
    parseElementType();
  }
}

void ProgramParser::parsePort(PortProto &port) {
  parseType(*port.mutable_type());
  port.set_name(parseName());
}

/// One element, or lists of them at any depth.
void ProgramParser::parseElements(function_ref<void()> parseElement) {
  if (accept("["))
    parseList("]", [&] { parseElements(parseElement); });
  else
    parseElement();
}

static const llvm::fltSemantics &getSemantics(StringRef typeName) {
  if (typeName == "fp16")
    return APFloat::IEEEhalf();
  return typeName == "bf16" ? APFloat::BFloat() : APFloat::IEEEsingle();
}

void ProgramParser::parseTensor(const TypeProto::Tensor &type,
                                ValueProto::Elements &elements) {
  constexpr size_t maxNumberLength = 128;
  std::string name = getTypeName(type.data_type());
  unsigned width = getIntegerWidth(type.data_type());
  std::string &raw = *elements.mutable_raw()->mutable_values();
  size_t bitCount = 0;
  // Elements of any width are packed, the first lowest.
  auto append = [&](uint64_t bits, unsigned count) {
    for (unsigned i = 0; i < count; ++i, ++bitCount) {
      raw.resize(bitCount / 8 + 1);
      raw.back() =
          static_cast<char>(raw.back() | (bits >> i & 1) << bitCount % 8);
    }
  };
  parseElements([&] {
    if (name == "string") {
      elements.mutable_strings()->add_values(parseString());
    } else if (name == "bool") {
      if (peek() != "true" && peek() != "false")
        fail("true or false");
      append(take() == "true", 8);
    } else if (width != 0) {
      int64_t number = parseInteger();
      require(name[0] == 'u' ? llvm::isUIntN(width, number)
                             : llvm::isIntN(width, number),
              Twine(number) + " is no " + name);
      // Labels and offsets are read as numbers.
      if (width == 64)
        elements.mutable_long_ints()->add_values(number);
      append(number, width);
    } else {
      APFloat number(getSemantics(name));
      if (peek().empty() || peek().size() > maxNumberLength ||
          llvm::errorToBool(
              number.convertFromString(peek(), APFloat::rmNearestTiesToEven)
                  .takeError()))
        fail("a number");
      take();
      append(number.bitcastToAPInt().getZExtValue(),
             number.bitcastToAPInt().getBitWidth());
    }
  });
}

void ProgramParser::parseValue(ValueProto &value) {
  auto nested = enter();
  parseType(*value.mutable_type());
  const TypeProto &type = value.type();
  if (!type.has_tensor() && !type.list().element().has_tensor()) {
    skipGroup();
    return;
  }
  expect("(");
  if (accept("BLOBFILE")) {
    expect("(");
    parseList(")", [&] {
      std::string key = parseName();
      expect("=");
      ValueProto field;
      parseValue(field);
      const ValueProto::Elements &given = field.immediate().tensor();
      if (key == "path" && given.strings().values_size() == 1)
        value.mutable_blob()->set_file_name(given.strings().values(0));
      else if (key == "offset" && given.long_ints().values_size() == 1)
        value.mutable_blob()->set_offset(given.long_ints().values(0));
      else
        reject("a BLOBFILE has a path and an offset");
    });
  } else if (type.has_list()) {
    expect("[");
    parseList("]", [&] {
      ValueProto &entry =
          *value.mutable_immediate()->mutable_list()->add_values();
      if (isAtValue())
        parseValue(entry);
      else
        parseTensor(type.list().element().tensor(),
                    *entry.mutable_immediate()->mutable_tensor());
    });
  } else {
    parseTensor(type.tensor(), *value.mutable_immediate()->mutable_tensor());
  }
  expect(")");
}

void ProgramParser::parseInput(OperationProto::Input &input) {
  input.set_key(parseName());
  expect("=");
  auto parseBinding = [&] {
    OperationProto::Binding &binding = *input.mutable_value()->add_bindings();
    if (isAtValue())
      parseValue(*binding.mutable_value());
    else
      binding.set_name(parseName());
  };
  if (accept("("))
    parseList(")", parseBinding);
  else
    parseBinding();
}

void ProgramParser::parseOp(OperationProto &op) {
  // An op with no outputs starts with its name.
  if (peekSecond() != "(")
    parseList("=", [&] { parsePort(*op.add_outputs()); });
  op.set_type(parseName());
  expect("(");
  parseList(")", [&] { parseInput(*op.add_inputs()); });
  if (accept("["))
    parseList("]", [&] {
      OperationProto::Attribute &attribute = *op.add_attributes();
      attribute.set_key(parseName());
      expect("=");
      parseValue(*attribute.mutable_value());
    });
  while (!accept(";")) {
    if (peek() != "(" && peek() != "{")
      fail("';'");
    BlockProto &block = *op.add_blocks();
    if (accept("("))
      parseList(")", [&] { parsePort(*block.add_inputs()); });
    parseBlock(block);
  }
}

void ProgramParser::parseBlock(BlockProto &block) {
  auto nested = enter();
  expect("{");
  while (!accept("}"))
    parseOp(*block.add_operations());
  expect("->");
  expect("(");
  parseList(")", [&] { block.add_outputs(parseName()); });
}

void ProgramParser::parseFunction(ProgramProto::Entry &entry) {
  expect("func");
  entry.set_key(parseName());
  FunctionProto &function = *entry.mutable_value();
  expect("<");
  std::string opset = parseName();
  function.set_opset(llvm::StringSwitch<std::string>(opset)
                         .Case("ios15", "CoreML5")
                         .Case("ios16", "CoreML6")
                         .Case("ios17", "CoreML7")
                         .Case("ios18", "CoreML8")
                         .Cases({"ios19", "ios26"}, "CoreML9")
                         .Default(opset));
  expect(">");
  expect("(");
  parseList(")", [&] { parsePort(*function.add_inputs()); });
  if (peek() == "[")
    skipGroup();
  FunctionProto::Entry &body = *function.add_bodies();
  body.set_key(function.opset());
  parseBlock(*body.mutable_value());
  expect(";");
}

void ProgramParser::parseProgram(ProgramProto &program) {
  expect("program");
  expect("(");
  if (StringRef version = take(); !version.starts_with("1."))
    refuse("version " + version.take_front(40) + " of the text");
  expect(")");
  if (peek() == "[")
    skipGroup();
  expect("{");
  while (!accept("}"))
    parseFunction(*program.add_functions());
  if (!peek().empty())
    fail("the end");
}

llvm::Error parseProgram(StringRef content, ProgramProto &program) {
  if (content.size() > maxTextBytes)
    return makeUnsupportedError("larger than the limit of 512 MiB");
  std::string text = decodeText(content);
  ProgramParser parser(text);
  try {
    parser.parseProgram(program);
  } catch (const BuildFailure &failure) {
    size_t line =
        StringRef(text).drop_back(parser.getRest().size()).count('\n') + 1;
    std::string message =
        "line " + std::to_string(line) + ": " + failure.message;
    return failure.isUnsupported ? makeUnsupportedError(message)
                                 : makeInputError(message);
  }
  return llvm::Error::success();
}

} // namespace mps::coreml
