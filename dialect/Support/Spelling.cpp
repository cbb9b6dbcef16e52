#include "dialect/Support/Spelling.h"

#include "llvm/ADT/StringExtras.h"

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

std::string offerNames(StringRef given, ArrayRef<std::string> known) {
  std::string suggestion;
  unsigned bound = 2 + (given.size() / 4);
  for (const std::string &name : known) {
    unsigned distance = given.edit_distance_insensitive(name, true, bound);
    if (distance < bound) {
      bound = distance;
      suggestion = "; did you mean '" + name + "'?";
    }
  }
  return " (it has " + quoteNames(known) + ")" + suggestion;
}

} // namespace mps
