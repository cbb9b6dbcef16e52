#include "dialect/Support/Nesting.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"

using namespace llvm;

namespace mps {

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

Error checkNesting(StringRef text) {
  unsigned depth = 0;
  for (size_t i = 0; (i = skipStringsAndComments(text, i)) < text.size(); ++i) {
    bool isArrow = i > 0 && text.substr(i - 1).starts_with("->");
    if (StringRef("([{<").contains(text[i]) && ++depth > maxNesting)
      return makeInputError("brackets nest deeper than the limit of " +
                            Twine(maxNesting));
    if (StringRef(")]}>").contains(text[i]) && !isArrow && depth > 0)
      --depth;
  }
  return Error::success();
}

Expected<json::Value> parseJSON(StringRef text) {
  std::string decoded = decodeText(text);
  text = decoded;
  if (Error error = checkNesting(text))
    return error;
  return json::parse(text);
}

} // namespace mps
