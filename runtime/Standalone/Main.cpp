// The program that `mps-compile --executable` links to a model.

#include "kernels/Base/FloatMode.h"
#include "runtime/Api/ApiModel.h"
#include "runtime/Api/Handles.h"
#include "runtime/Api/Types.h"
#include "runtime/Io/Elements.h"
#include "runtime/Io/Faults.h"
#include "runtime/Io/FileContent.h"
#include "runtime/Io/TensorFiles.h"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <filesystem>
#include <map>
#include <numeric>
#include <utility>

// NOLINTNEXTLINE(readability-identifier-naming): artifactOpenSymbol.
extern "C" mps_status *mps_artifact_open(const mps_options *, mps_model **);

namespace mps::standalone {

static constexpr const char *usage = R"(Usage: %s [OPTIONS]

Runs the model that mps-compile has compiled into this program.

  --inputs FILE   all inputs by name: .npz or .safetensors, or .npy for the
                  only one
  --output FILE   write the results and the updated state, in the same formats
  --threads N     how many threads (default: one per CPU)
  --weights FILE  the weights, if they are not beside this program

Exit status: 0 fine, 2 bad usage or a bad file, 3 this machine cannot run it.
)";

using Options = std::map<std::string, std::string, std::less<>>;
using NamedTensors = std::vector<NamedTensor>;

static size_t getEditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i)
      diagonal = std::exchange(
          row[i], std::min({row[i] + 1, row[i - 1] + 1,
                            diagonal + (letter == b[i - 1] ? 0 : 1)}));
  }
  return row.back();
}

/// Ends a message with the known name nearest to `given`, if it is near.
static std::string suggestName(std::string_view given,
                               const std::vector<std::string> &known) {
  std::string suggestion;
  size_t bound = 2 + (given.size() / 4);
  for (const std::string &name : known)
    if (size_t distance = getEditDistance(given, name); distance < bound) {
      bound = distance;
      suggestion = "; did you mean '" + name + "'?";
    }
  return suggestion;
}

static Options parseOptions(std::span<char *const> arguments) {
  std::vector<std::string> names{"--inputs", "--output", "--threads",
                                 "--weights"};
  Options options;
  for (const std::string &name : names)
    options[name];
  for (size_t i = 0; i < arguments.size(); ++i) {
    std::string argument = arguments[i];
    size_t equals = argument.find('=');
    auto option = options.find(argument.substr(0, equals));
    if (option == options.end()) {
      std::string near = suggestName(argument.substr(0, equals), names);
      throw InvalidUse("unknown option '" + argument + "'" +
                       (near.empty() ? "; see --help" : near));
    }
    require(option->second.empty(), option->first + " is given twice");
    if (equals != argument.npos)
      option->second = argument.substr(equals + 1);
    else if (i + 1 < arguments.size())
      option->second = arguments[++i];
    require(!option->second.empty(), option->first + " needs a value");
  }
  return options;
}

static int32_t parseThreadCount(std::string_view text) {
  int32_t count = 0;
  require(
      text.empty() ||
          (std::from_chars(text.begin(), text.end(), count).ptr == text.end() &&
           count > 0),
      "--threads needs a positive whole number");
  return count;
}

static Tensor bindInput(const char *program, const std::string &name,
                        Tensor tensor, ElementType type) {
  if (tensor.getSpec().type == type)
    return tensor;
  TensorView given = resolveOpaque(tensor.view(), type);
  std::string from(getName(given.type)), to(getName(type));
  Tensor converted = prefixFaults("the input '" + name + "'", [&] {
    require(isAcceptedAs(given.type, type),
            "its element type is " + from + ", but must be " + to);
    return convertTensor(given, type);
  });
  if (given.type != type)
    std::fprintf(stderr, "%s: note: converted the input '%s' from %s to %s\n",
                 program, name.c_str(), from.c_str(), to.c_str());
  return converted;
}

/// One for each input of the model, in order.
static NamedTensors readInputs(const char *program, const std::string &path,
                               const mps_model &model) {
  NamedTensors given = path.empty() ? NamedTensors() : readTensors(path);
  std::span ports(model.inputs, model.inputCount);
  std::vector<std::string> names;
  for (const mps_port *port : ports)
    names.emplace_back(port->name);
  if (given.size() == 1 && given[0].name.empty() && !names.empty())
    given[0].name = names[0];
  for (const NamedTensor &array : given)
    if (std::ranges::find(names, array.name) == names.end())
      throw InvalidUse(path + ": '" + array.name + "' is no input" +
                       suggestName(array.name, names));

  NamedTensors inputs;
  for (const mps_port *port : ports) {
    auto found = std::ranges::find(given, port->name, &NamedTensor::name);
    const mps_tensor *fallback = model.defaults[inputs.size()];
    if (found == given.end() && fallback) {
      inputs.push_back(
          {port->name, Tensor(getSpec(*fallback),
                              static_cast<std::byte *>(fallback->data))});
      continue;
    }
    require(found != given.end(),
            "--inputs must give '" + std::string(port->name) + "' (" +
                PortSpec{.spec = getSpec(*port)}.str() + ")");
    inputs.push_back(
        {port->name, bindInput(program, port->name, std::move(found->tensor),
                               fromApiType(port->type))});
  }
  return inputs;
}

static void run(const char *program, Options options) {
  const std::string &outputPath = options["--output"];
  std::error_code ignored;
  std::string self = std::filesystem::canonical("/proc/self/exe", ignored);
  for (const std::string &source :
       {options["--inputs"], options["--weights"], self, self + ".weights"}) {
    require(!std::filesystem::equivalent(source, outputPath, ignored),
            outputPath + ": --output would overwrite a file that is read");
  }
  mps_options settings = MPS_OPTIONS_INIT;
  settings.threads = parseThreadCount(options["--threads"]);
  if (!options["--weights"].empty())
    settings.weights_path = options["--weights"].c_str();
  mps_model *model = nullptr;
  throwIfFailed(mps_artifact_open(&settings, &model));
  std::unique_ptr<mps_model, decltype(&mps_model_free)> owner(model,
                                                              mps_model_free);
  if (*model->warnings)
    std::fprintf(stderr, "%s: warning: %s", program, model->warnings);

  FileWatch files;
  FileWatch::Scope watching(files);
  NamedTensors inputs = readInputs(program, options["--inputs"], *model);
  files.check();
  std::vector<std::string> names;
  for (const mps_port *port : std::span(model->outputs, model->outputCount))
    names.emplace_back(port->name);
  std::vector<Tensor> arguments, results;
  for (auto &[name, tensor] : inputs) {
    if (model->inputs[arguments.size()]->is_state)
      names.push_back(name);
    arguments.push_back(std::move(tensor));
  }
  if (!outputPath.empty())
    checkTensorPath(outputPath, names);

  throwIfFailed(runModel(model, arguments, results));
  for (size_t i = 0; i < arguments.size(); ++i)
    if (model->inputs[i]->is_state)
      results.push_back(std::move(arguments[i]));
  std::vector<NamedView> views;
  for (size_t i = 0; i < names.size(); ++i) {
    std::printf("%s: %s\n", names[i].c_str(),
                results[i].getSpec().str().c_str());
    views.push_back({names[i], results[i].view()});
  }
  if (!outputPath.empty())
    writeTensors(outputPath, std::move(views));
}

} // namespace mps::standalone

int main(int argc, char **argv) {
  using namespace mps::standalone;
  std::span arguments(argv + 1, argv + argc);
  if (std::ranges::any_of(arguments, [](std::string_view argument) {
        return argument == "--help" || argument == "-h";
      })) {
    std::printf(usage, argv[0]);
    return 0;
  }
  // The write then fails, and is reported like any other.
  for (int number : {SIGPIPE, SIGXFSZ})
    std::signal(number, SIG_IGN);
  mps::DefaultFloatMode floatMode;
  mps_status *status =
      mps::catchIntoStatus([&] { run(argv[0], parseOptions(arguments)); });
  if (status)
    std::fprintf(stderr, "%s: error: %s\n", argv[0], status->message);
  mps_code code = mps_status_code(status);
  mps_status_free(status);
  return code;
}
