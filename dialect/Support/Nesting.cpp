#include "dialect/Support/Nesting.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace mps {

/// With its aliases written out, a text may be this many times as long, and
/// this many bytes more.
static constexpr uint64_t maxExpansion = 256;
static constexpr uint64_t maxAddedBytes = uint64_t{16} << 20;

size_t skipStringsAndComments(StringRef text, size_t start) {
  size_t position = start;
  while (position < text.size()) {
    if (text[position] == '"') {
      for (++position; position < text.size() && text[position] != '"';)
        position += text[position] == '\\' ? 2 : 1;
      ++position;
    } else if (text.substr(position).starts_with("//")) {
      position = text.find_first_of("\r\n", position);
    } else {
      return position;
    }
  }
  return text.size();
}

static bool isWordLetter(char letter) {
  return isAlnum(letter) || letter == '_' || letter == '.' || letter == '$';
}

StringRef takeToken(StringRef &text) {
  while ((text = text.ltrim()).starts_with("//"))
    text = text.substr(text.find_first_of("\r\n"));
  size_t size = text.starts_with("->") ? 2 : 1;
  if (text.starts_with("\"")) {
    while (size < text.size() && text[size] != '"')
      size += text[size] == '\\' ? 2 : 1;
    ++size;
  } else if (!text.empty() && StringRef("#!%@^").contains(text.front())) {
    size = text.find_if_not(
        [](char letter) { return isWordLetter(letter) || letter == '-'; }, 1);
  } else if (!text.empty() && isWordLetter(text.front())) {
    size = text.find_if_not(isWordLetter);
  }
  StringRef token = text.take_front(size);
  text = text.substr(token.size());
  return token;
}

namespace {

/// Follows brackets and the definitions of aliases, a token at a time.
class NestingCheck {
public:
  explicit NestingCheck(StringRef text)
      : rest(text), maxBytes(maxAddedBytes + (maxExpansion * text.size())) {}

  Error run();

private:
  /// The measures of a text with its aliases written out.
  struct Extent {
    size_t depth = 0;
    uint64_t byteCount = 0;
  };

  void followDefinitions(StringRef token);
  void followBrackets(StringRef token);

  StringRef rest;
  uint64_t maxBytes;
  StringRef previous;
  /// The brackets that are open.
  std::string open;
  StringMap<Extent> aliases;
  /// Of all that defines no alias.
  Extent body;
  Extent *current = &body;
  /// The depth of the affine map or set that is open, and its tokens so far.
  size_t affineDepth = 0, affineTokenCount = 0;
};

} // namespace

static bool startsValue(StringRef token) {
  return isWordLetter(token.front()) ||
         StringRef("\"#!%@").contains(token.front());
}

/// A definition ends where a value starts that nothing joins to the one before.
void NestingCheck::followDefinitions(StringRef token) {
  if (!open.empty() || !startsValue(token))
    return;
  if (previous.empty() || startsValue(previous) ||
      StringRef(")]}>").contains(previous.front()))
    current = &body;
  StringRef following = rest;
  if ((token.front() == '#' || token.front() == '!') &&
      takeToken(following) == "=")
    current = &aliases[token];
}

void NestingCheck::followBrackets(StringRef token) {
  static constexpr StringLiteral openers = "([{<", closers = ")]}>";
  if (openers.contains(token.front())) {
    open.push_back(token.front());
    if (affineDepth == 0 && previous.starts_with("affine_"))
      affineDepth = open.size();
  } else if (size_t kind = closers.find(token.front());
             kind != StringRef::npos) {
    // In a constraint, "<" and ">" are no brackets.
    while (token != ">" && open.ends_with('<'))
      open.pop_back();
    if (open.ends_with(openers[kind]))
      open.pop_back();
  }
  if (open.size() < affineDepth)
    affineDepth = 0;
  // The parser of affine expressions recurses for each operator.
  affineTokenCount = affineDepth > 0 ? affineTokenCount + 1 : 0;
}

Error NestingCheck::run() {
  for (StringRef token; !(token = takeToken(rest)).empty(); previous = token) {
    followDefinitions(token);
    followBrackets(token);
    Extent part{0, token.size()};
    if (token.front() == '#' || token.front() == '!')
      if (auto alias = aliases.find(token);
          alias != aliases.end() && &alias->second != current)
        part = alias->second;
    // An attribute and its type nest with no bracket.
    size_t depth = open.size() + part.depth + (previous == ":" ? 1 : 0);
    current->depth = std::max(current->depth, depth);
    current->byteCount += part.byteCount;
    if (depth > maxNesting)
      return makeInputError("brackets nest deeper than the limit of " +
                            Twine(maxNesting));
    if (affineTokenCount > maxNesting)
      return makeInputError("an affine map is longer than the limit of " +
                            Twine(maxNesting) + " tokens");
    if (current->byteCount > maxBytes)
      return makeInputError("aliases expand to more than the limit of " +
                            Twine(maxBytes) + " bytes");
  }
  return Error::success();
}

Error checkNesting(StringRef text) { return NestingCheck(text).run(); }

Expected<json::Value> parseJSON(StringRef text) {
  std::string decoded = decodeText(text);
  text = decoded;
  if (Error error = checkNesting(text))
    return error;
  return json::parse(text);
}

} // namespace mps
