#include "tools/Common/Options.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace mps {

void OptionParser::addList(StringRef name, StringRef valueName, StringRef help,
                           Handler handle) {
  options.push_back(
      {name.str(), valueName.str(), help.str(), std::move(handle)});
}

void OptionParser::addValue(StringRef name, StringRef valueName, StringRef help,
                            Handler handle) {
  addList(name, valueName, help, std::move(handle));
  options.back().mayRepeat = false;
}

void OptionParser::addString(StringRef name, StringRef valueName,
                             StringRef help, std::string &value) {
  addValue(name, valueName, help, [&value](StringRef text) {
    value = text;
    return Error::success();
  });
}

void OptionParser::addInteger(StringRef name, StringRef valueName,
                              StringRef help, uint64_t lowest, uint64_t highest,
                              std::optional<uint64_t> &value) {
  addValue(name, valueName, help, [=, &value](StringRef text) -> Error {
    uint64_t number = 0;
    if (!to_integer(text, number, 10) || number < lowest || number > highest)
      return makeInputError("expected a whole number from " + Twine(lowest) +
                            " to " + Twine(highest));
    value = number;
    return Error::success();
  });
}

void OptionParser::addFlag(StringRef name, StringRef help, bool &value) {
  addList(name, "", help, [&value](StringRef) {
    value = true;
    return Error::success();
  });
}

Error OptionParser::parseOption(ArrayRef<const char *> &rest) {
  StringRef argument = rest.consume_front();
  auto [name, value] = (argument == "-h" ? "--help" : argument).split('=');
  auto option = std::ranges::find(options, name.str(), &Option::name);
  if (option == options.end()) {
    std::string suggestion = suggestName(
        name,
        map_to_vector(options, [](const Option &known) { return known.name; }));
    return makeInputError("unknown option '" + name + "'" +
                          (suggestion.empty() ? "; see --help" : suggestion));
  }

  if (option->valueName.empty()) {
    if (argument.contains('='))
      return makeInputError(name + " takes no value");
    return option->handle("");
  }
  if (!argument.contains('=') && !rest.empty() &&
      !StringRef(rest.front()).starts_with("--"))
    value = rest.consume_front();
  if (value.empty())
    return makeInputError(name + " needs a value: " + option->valueName);
  if (std::exchange(option->wasGiven, true) && !option->mayRepeat)
    return makeInputError(name + " is given twice");
  return prefixError(name + " " + value, option->handle(value));
}

Expected<std::vector<std::string>>
OptionParser::parse(ArrayRef<const char *> arguments) {
  std::vector<std::string> positional;
  Error first = Error::success();
  while (!arguments.empty()) {
    StringRef next = arguments.front();
    if (next == "--") {
      append_range(positional, arguments.drop_front());
      break;
    }
    if (!next.starts_with("-"))
      positional.emplace_back(arguments.consume_front());
    else if (first)
      consumeError(parseOption(arguments));
    else
      first = parseOption(arguments);
  }
  if (first)
    return first;
  return positional;
}

void OptionParser::printHelp(raw_ostream &os) const {
  constexpr unsigned helpColumn = 26;
  for (const Option &option : options)
    os << "  " << left_justify(option.name + " " + option.valueName, helpColumn)
       << " " << option.help << "\n";
}

} // namespace mps
