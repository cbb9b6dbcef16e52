#include "tools/Common/Markup.h"

#include "dialect/Support/Spelling.h"

using namespace llvm;

namespace mps {

std::string escapeMarkup(StringRef text) {
  constexpr StringLiteral replacement = "\xEF\xBF\xBD";
  std::string valid = toValidUTF8(text), escaped;
  for (StringRef rest = valid; !rest.empty();) {
    if (rest.consume_front("\xEF\xBF\xBE") ||
        rest.consume_front("\xEF\xBF\xBF")) {
      escaped += replacement;
      continue;
    }
    unsigned char byte = rest.front();
    if (StringRef("&<>\"'").contains(rest.front()))
      escaped += "&#" + std::to_string(byte) + ";";
    else if (byte < ' ' && byte != '\n' && byte != '\t')
      escaped += replacement;
    else
      escaped += rest.front();
    rest = rest.drop_front();
  }
  return escaped;
}

} // namespace mps
