#include "tools/mps-compile/CompileCommand.h"

#include "dialect/IR/ShapeRules.h"
#include "dialect/Model/Deferral.h"
#include "dialect/Model/Guesses.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/OutputFile.h"
#include "dialect/Support/Spelling.h"
#include "lowering/Aot/EntryObject.h"
#include "lowering/Aot/Header.h"
#include "lowering/Aot/WeightsFile.h"
#include "lowering/Driver/Arguments.h"
#include "runtime/Api/Load.h"
#include "runtime/Io/PendingFile.h"
#include "runtime/Io/TensorNames.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mps {

static bool isNameCharacter(char c) { return isAlnum(c) || c == '_'; }

/// The C API's own names start with "mps_".
static bool isUsableName(StringRef name) {
  return !name.empty() && all_of(name, isNameCharacter) && !isDigit(name[0]) &&
         name != "mps" && !name.starts_with("mps_");
}

CompileCommand::CompileCommand(Tool &tool) : tool(tool) {
  OptionParser &parser = tool.getOptions();
  parser.addString("-o", "OUT", "the .o, .so or program to write", outputPath);
  parser.addFlag("--executable", "write a program", isExecutable);
  parser.addValue("--name", "NAME",
                  "the C function is NAME_open (default: from OUT)",
                  [this](StringRef text) -> Error {
                    if (!isUsableName(text))
                      return makeInputError("expected a C identifier that does "
                                            "not start with mps_");
                    name = text;
                    return Error::success();
                  });
  parser.addValue("--soname", "NAME",
                  "of a .so, or none (default: found beside a program)",
                  [this](StringRef text) {
                    soname = text == "none" ? "" : text;
                    return Error::success();
                  });
  shapes.addTo(parser);
  parser.addString("--target", "TRIPLE",
                   "x86_64-linux-gnu or aarch64-linux-gnu", triple);
  parser.addString("--cpu", "NAME",
                   "an LLVM CPU (default: this one, or the target's baseline)",
                   cpu);
  parser.addString("--sysroot", "DIR", "the target's libraries and runtime",
                   sysroot);
  parser.addFlag("--deterministic",
                 "give the same bits on any CPU and at any thread count",
                 isDeterministic);
  parser.addString("--function", "NAME",
                   "the function to compile (default: main)", functionName);
  loading.addTo(parser);
}

Error CompileCommand::chooseOutputs() {
  if (outputPath.empty())
    return makeInputError("no output is given; name it with -o");
  Destination destination;
  if (Error error =
          catchIntoError([&] { destination = Destination::find(outputPath); }))
    return error;
  if (destination.isStream())
    return makeInputError(outputPath + ": not a regular file");
  // The code looks for its weights beside the file that a link leads to.
  weightsPath = destination.path + ".weights";
  StringRef extension = sys::path::extension(outputPath);
  if (isExecutable == (extension == ".o" || extension == ".so"))
    return makeInputError(outputPath +
                          ": the name must end in .o or .so, unless "
                          "--executable is given, and then in neither");
  if (soname && extension != ".so")
    return makeInputError("--soname is only for a .so");
  // A program records the soname. libNAME.so is for -l, and so for the usual
  // search. Any other is then found beside the program, wherever that is moved.
  if (StringRef file = sys::path::filename(outputPath); !soname)
    soname = (file.starts_with("lib") ? "" : "$ORIGIN/") + file.str();
  if (isExecutable) {
    kind = OutputKind::Executable;
    return name.empty() ? Error::success()
                        : makeInputError("--name cannot go with --executable");
  }

  kind = extension == ".o" ? OutputKind::Object : OutputKind::Library;
  headerPath = StringRef(outputPath).drop_back(extension.size()).str() + ".h";
  if (name.empty()) {
    name = sys::path::stem(outputPath);
    std::ranges::replace_if(name, std::not_fn(isNameCharacter), '_');
    if (!isUsableName(name))
      name = "model_" + name;
  }
  openSymbol = name + "_open";
  return Error::success();
}

static bool startsWith(const std::string &path, StringRef mark) {
  auto buffer = MemoryBuffer::getFileSlice(path, mark.size(), 0);
  return buffer && (*buffer)->getBuffer().starts_with(mark);
}

/// This protects the model's own files, and a user's main.h from `-o main.o`.
Error CompileCommand::checkOutputs() const {
  WeightsHeader weights;
  std::array<std::pair<std::string, StringRef>, 3> outputs{
      {{outputPath, "\177ELF"},
       {weightsPath, {weights.magic.data(), weights.magic.size()}},
       {headerPath, headerMark}}};
  for (const auto &[path, mark] : outputs) {
    if (path.empty())
      continue;
    if (Error error = checkReplaceable(path))
      return error;
    uint64_t size = 0;
    if (!sys::fs::file_size(path, size) && size > 0 && !startsWith(path, mark))
      return makeInputError(path +
                            ": this file would be replaced, but is not of "
                            "a kind that mps-compile writes");
  }
  return Error::success();
}

Error CompileCommand::write(const Artifact &artifact,
                            const StaticProgram &compiled, const Target &target,
                            const Linker &linker) {
  std::vector<std::string> objects{
      emitEntryObject(artifact, target, openSymbol)};
  for (const KernelCode &kernel : make_second_range(compiled.kernels))
    objects.push_back(kernel.object);
  std::string linked, api;
  if (Error error = linker.link(kind, objects, openSymbol, soname.value_or(""))
                        .moveInto(linked))
    return error;
  if (Error error = linker.readApiHeader().moveInto(api))
    return error;

  // None is replaced until all are on disk, so a full disk cannot leave new
  // weights beside old code.
  std::vector<std::unique_ptr<OutputFile>> files;
  auto add = [&](StringRef path, bool isProgram,
                 function_ref<void(raw_ostream &)> fill) -> Error {
    if (Error error =
            OutputFile::create(path, isProgram).moveInto(files.emplace_back()))
      return error;
    fill(files.back()->os());
    return files.back()->sync();
  };
  if (Error error = add(weightsPath, false, [&](raw_ostream &os) {
        writeWeights(compiled, artifact.weights, os);
      }))
    return error;
  if (Error error = add(outputPath, kind != OutputKind::Object,
                        [&](raw_ostream &os) { os << linked; }))
    return error;
  if (!headerPath.empty())
    if (Error error = add(headerPath, false, [&](raw_ostream &os) {
          writeHeader(artifact, openSymbol, api, os);
        }))
      return error;
  for (const std::unique_ptr<OutputFile> &file : files)
    if (Error error = file->commit())
      return error;
  return Error::success();
}

Error CompileCommand::compile(StringRef path, const Target &target,
                              const Linker &linker) {
  Console &console = tool.getConsole();
  console.setActivity("loading the model");
  ModelSummary summary;
  Expected<Model> model = loadModel(path, loading, summary, console);
  if (!model)
    return model.takeError();
  Expected<mlir::FunctionOpInterface> function =
      model->getFunction(functionName);
  if (!function)
    return function.takeError();
  Artifact artifact{target.cpu, target.requiredFeatures, isDeterministic,
                    summary.guessedOps.empty() ? "" : describeGuesses(summary),
                    getModelSignature(*function, Precision::Declared)};
  for (const PortSpec &port :
       concat<PortSpec>(artifact.signature.inputs, artifact.signature.outputs))
    if (Error error = catchIntoError([&] { checkPortName(port.name); }))
      return error;
  Expected<SmallVector<Shape>> bound = shapes.bind(
      artifact.signature.inputs, /*mayStayOpen=*/!isDeferred(*function));
  if (!bound)
    return bound.takeError();
  if (isDeferred(*function)) {
    function = model->bindShapes(*function, *bound);
    if (!function)
      return prefixError(path, function.takeError());
  }

  console.setActivity("compiling");
  Expected<StaticProgram> compiled = compileStatically(
      *function,
      map_to_vector(artifact.signature.inputs, std::mem_fn(&PortSpec::spec)),
      target, isDeterministic);
  if (!compiled)
    return prefixError(path, compiled.takeError());
  artifact.code = compiled->code;
  for (auto [port, spec] :
       zip_equal(artifact.signature.outputs, compiled->results))
    port = {port.name, spec};

  console.setActivity("linking");
  artifact.weights = layOutWeights(*compiled, sys::path::filename(weightsPath));
  return write(artifact, *compiled, target, linker);
}

Expected<Status> CompileCommand::run(ArrayRef<std::string> positional) {
  Expected<std::string> path = getModelPath(positional);
  if (!path)
    return path.takeError();
  if (isCompiledFile(*path))
    return makeInputError(*path + ": this is compiled already");
  if (Error error = chooseOutputs())
    return error;
  if (Error error = checkOutputs())
    return error;
  Expected<Target> target = Target::get(triple, cpu);
  if (!target)
    return target.takeError();
  Expected<Linker> linker = Linker::find(target->triple, sysroot);
  if (!linker)
    return linker.takeError();
  if (Error error = compile(*path, *target, *linker))
    return error;

  json::Object &report = tool.getReport();
  report["target"] = target->triple.str();
  report["cpu"] = target->cpu;
  report["features"] = json::Array(target->requiredFeatures);
  report["weights"] = toValidUTF8(weightsPath);
  if (!headerPath.empty()) {
    report["header"] = toValidUTF8(headerPath);
    report["symbol"] = openSymbol;
  }
  return Status::Ok;
}

} // namespace mps
