#include "dialect/Support/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace mps {

std::string quoteNames(ArrayRef<std::string> names) {
  constexpr size_t maxNames = 24;
  if (names.empty())
    return "none";
  std::string text = "'" + join(names.take_front(maxNames), "', '") + "'";
  if (names.size() > maxNames)
    text += " and " + std::to_string(names.size() - maxNames) + " more";
  return text;
}

std::string suggestName(StringRef given, ArrayRef<std::string> known) {
  std::string suggestion;
  unsigned bound = 2 + (given.size() / 4);
  for (const std::string &name : known) {
    unsigned distance = given.edit_distance_insensitive(name, true, bound);
    if (distance < bound) {
      bound = distance;
      suggestion = "; did you mean '" + name + "'?";
    }
  }
  return suggestion;
}

std::string offerNames(StringRef given, ArrayRef<std::string> known) {
  return " (it has " + quoteNames(known) + ")" + suggestName(given, known);
}

std::string toValidUTF8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

} // namespace mps
