#include "tools/mps-debug/Capture/Kit.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Nesting.h"
#include "dialect/Support/Spelling.h"
#include "tools/Common/TensorFile.h"
#include "tools/mps-debug/Capture/KitWriter.h"
#include "tools/mps-debug/SourceNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace mps::debug::capture {

StringRef Run::getStateName() const {
  static constexpr std::array names{"missing", "refused", "damaged",
                                    "captured"};
  return names[to_underlying(state)];
}

std::string getText(const json::Object &object, StringRef key) {
  std::optional<StringRef> text = object.getString(key);
  if (!text)
    throw std::invalid_argument("kit.json is damaged: '" + key.str() +
                                "' is missing");
  return text->str();
}

/// The lines that are not blank, fit to print. None if there is no such file.
static std::vector<std::string> readLines(const std::string &path) {
  std::vector<std::string> lines;
  if (auto file = expectedToOptional(readFile(path)))
    for (StringRef line : split((*file)->getBuffer(), '\n'))
      if (!line.trim().empty())
        lines.push_back(
            toValidUTF8(makePrintable(line.trim().take_front(400))));
  return lines;
}

Kit::Kit(StringRef given) : folder(given) {
  std::string path = folder + "/kit.json";
  if (!sys::fs::exists(path))
    throw std::invalid_argument(folder +
                                ": this is no kit: it has no kit.json");
  Expected<json::Value> parsed =
      parseJSON(takeOrThrow(readFile(path))->getBuffer());
  throwIfFailed(prefixError(path, parsed.takeError()));
  if (json::Object *object = parsed->getAsObject())
    manifest = std::move(*object);
  std::optional<int64_t> format = manifest.getInteger("format");
  if (!format)
    throw std::invalid_argument(path + ": 'format' is missing");
  if (*format > kitFormat)
    throwIfFailed(makeUnsupportedError(
        path + ": the kit is of a newer mps-cpu; update this one"));
}

std::string Kit::getJobFolder(StringRef job) const {
  return takeOrThrow(resolveInside(folder + "/jobs", job));
}

/// The line that says why a tool failed: MLIR's error, or else the last.
static std::string readComplaint(const std::string &stem) {
  std::vector<std::string> log = readLines(stem + ".log");
  auto error =
      find_if(log, [](StringRef line) { return line.contains("error:"); });
  if (error != log.end())
    return *error;
  return log.empty() ? "it left no message" : log.back();
}

static Run readRun(const std::string &stem) {
  Run run;
  if (sys::fs::exists(stem + ".mpsgraphpackage"))
    run.package = stem + ".mpsgraphpackage";
  std::string status = join(readLines(stem + ".status"), " ");
  run.wasStarted = !status.empty();
  // The signal of run.sh's alarm, a missing program, and notTried.
  if (status == "142" || status == "127" || status == "3") {
    run.problem = status == "142" ? "it ran out of time" : readComplaint(stem);
    return run;
  }
  if (!status.empty() && status != "0") {
    run.state = Run::State::Refused;
    run.problem = readComplaint(stem);
    return run;
  }
  std::string path =
      stem + (sys::fs::exists(stem + ".npz") ? ".npz" : ".safetensors");
  if (!sys::fs::exists(path)) {
    run.problem = run.wasStarted ? "its values are not here" : "it was not run";
    return run;
  }
  Error error = readTensorFile(path).moveInto(run.values);
  run.state = error ? Run::State::Damaged : Run::State::Captured;
  run.problem = toValidUTF8(toString(std::move(error)));
  return run;
}

std::vector<Run> Kit::readRuns(StringRef job) const {
  std::string list = getJobFolder(job) + "/runs.txt";
  std::vector<Run> runs;
  for (const std::string &name : readLines(list)) {
    runs.push_back(readRun(takeOrThrow(
        resolveInside(folder + "/results", job.str() + "/" + name))));
    runs.back().name = name;
  }
  if (runs.empty())
    throw std::invalid_argument(list + ": this is missing or empty");
  return runs;
}

void Kit::reportMachine(Tool &tool) const {
  if (!sys::fs::is_directory(folder + "/results"))
    conclude(false, false, false);
  json::Object machine;
  for (const std::string &line : readLines(folder + "/results/machine.txt")) {
    auto [key, value] = StringRef(line).split(':');
    machine[key.str()] = value.trim().str();
  }
  StringRef system = machine.getString("system").value_or("an unknown system");
  tool.out() << "captured on "
             << machine.getString("chip").value_or("an unknown chip") << ", "
             << system << "\n";
  bool isMac = system.starts_with("macOS ");
  if (!isMac)
    tool.getConsole().warn("results/machine.txt names no Mac, so these results "
                           "are no evidence of what Apple computes");
  if (std::string build = folder + "/results/build";
      join(readLines(build + ".status"), "") > "0")
    tool.getConsole().warn("run_package.m did not build: " +
                           readComplaint(build));
  tool.getReport()["names_a_mac"] = isMac;
  tool.getReport()["machine"] = std::move(machine);
}

Status Kit::conclude(bool isAnyChecked, bool differs, bool isDamaged) const {
  if (differs)
    return Status::Mismatch;
  if (isDamaged)
    throw std::invalid_argument(
        folder + ": the capture is damaged; copy it from the Mac again");
  if (!isAnyChecked)
    throw std::invalid_argument(folder +
                                ": nothing was captured; run its run.sh on a "
                                "Mac, and copy results/ back");
  return Status::Ok;
}

} // namespace mps::debug::capture
