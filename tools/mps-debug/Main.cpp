#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "tools/mps-debug/Commands.h"

using namespace mps;

namespace {

struct Entry {
  llvm::StringRef name, arguments, summary;
  std::unique_ptr<debug::Command> (*create)(Tool &);
};

} // namespace

static constexpr Entry entries[] = {
    {"trace", "MODEL --inputs FILE -o VALUES",
     "Saves the results of the ops, under stable names.", debug::createTrace},
    {"expose", "MODEL -o OUT",
     "Writes the model with the results of its ops as extra outputs.",
     debug::createExpose},
    {"blame", "MODEL --inputs FILE [--against VALUES]",
     "Names the first op whose captured result is wrong for its operands.",
     debug::createBlame},
    {"audit", "MODEL (--inputs FILE | --cases FOLDER)",
     "Judges whether f16 is enough, and finds the ops to blame.",
     debug::createAudit},
    {"compare", "MODEL MODEL --inputs FILE",
     "Finds the layers in which two forms of one model part.",
     debug::createCompare},
    {"extract", "MODEL --inputs FILE --ops LIST -o OUT",
     "Writes some ops as a model, with its inputs and expected results.",
     debug::createExtract},
    {"diff", "MODEL MODEL",
     "Compares the signatures, ops and weights of two models.",
     debug::createDiff},
    {"capture", "((MODEL --inputs FILE | --probes) -o KIT | --check KIT)",
     "Writes a kit to run on a Mac, and checks what comes back.",
     debug::createCapture}};

static constexpr llvm::StringLiteral exitStatuses = R"(
Exit status: 0 fine, 1 an op is blamed, the audit fails or the models differ,
2 bad usage, a bad file or an empty capture, 3 valid but unsupported.
)";

static int explainCommands(int argc, char **argv) {
  std::string usage = "Usage: mps-debug COMMAND MODEL [OPTIONS]\n\n";
  std::vector<std::string> names;
  for (const Entry &entry : entries) {
    usage += llvm::formatv("  {0,-9}{1}\n", entry.name, entry.summary);
    names.push_back(entry.name.str());
  }
  usage += "\nEach command has its own --help.\n" + exitStatuses.str();
  // A command's own options would be reported as unknown, and hide the cause.
  bool hasCommand = argc > 1 && argv[1][0] != '-';
  std::string suggestion = hasCommand ? suggestName(argv[1], names) : "";
  std::vector<const char *> arguments{argv[0]};
  for (const char *argument : llvm::ArrayRef(argv, argc).drop_front())
    if (!hasCommand || argument == llvm::StringRef("--json"))
      arguments.push_back(argument);
  return Tool("mps-debug", usage)
      .run(static_cast<int>(arguments.size()), arguments.data(),
           [&](llvm::ArrayRef<std::string>) {
             return makeInputError(
                 "the first argument must be trace, expose, "
                 "blame, audit, compare, extract, diff or capture" +
                 suggestion);
           });
}

int main(int argc, char **argv) {
  const Entry *entry = std::ranges::find(
      entries, llvm::StringRef(argc > 1 ? argv[1] : ""), &Entry::name);
  if (entry == std::end(entries))
    return explainCommands(argc, argv);
  std::string usage = llvm::formatv(
      "Usage: mps-debug {0} {1} [OPTIONS]\n\n{2}\n{3}", entry->name,
      entry->arguments, entry->summary, exitStatuses);
  Tool tool("mps-debug", usage);
  std::unique_ptr<debug::Command> command = entry->create(tool);
  return tool.run(argc - 1, argv + 1,
                  [&](llvm::ArrayRef<std::string> positional) {
                    return command->run(positional);
                  });
}
