#include "tools/Common/Tool.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/OutputFile.h"
#include "dialect/Support/Spelling.h"
#include "kernels/Base/FloatMode.h"
#include "runtime/Io/FileContent.h"
#include "tools/Common/FatalErrors.h"
#include "tools/Common/Release.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mps {

raw_ostream &Tool::out() const { return printsJSON ? nulls() : outs(); }

Expected<Status> Tool::parseAndWork(ArrayRef<const char *> arguments,
                                    Work work) try {
  options.addFlag("--json", "print one JSON object instead of text",
                  printsJSON);
  options.addFlag("--help", "print this help", wantsHelp);
  options.addFlag("--version", "print the version", wantsVersion);
  Expected<std::vector<std::string>> positional = options.parse(arguments);
  if (!positional)
    return positional.takeError();
  if (wantsHelp || wantsVersion) {
    printsJSON = false;
    if (wantsVersion)
      outs() << name << " " << releaseVersion << "\n";
    else
      options.printHelp(outs() << usage << "\nOptions:\n");
    return Status::Ok;
  }
  exitOnFatalErrors(name.c_str(), printsJSON);
  FileWatch files;
  FileWatch::Scope watching(files);
  Expected<Status> status = work(*positional);
  // A file that changed explains any other failure.
  if (Error error = catchIntoError(FileWatch::checkCurrent)) {
    consumeError(status.takeError());
    return error;
  }
  return status;
} catch (const std::bad_alloc &) {
  return makeInputError("not enough memory");
} catch (const std::exception &exception) {
  return makeInputError(exception.what());
}

int Tool::run(int argc, const char *const *argv, Work work) {
  static constexpr std::array statusNames{"ok", "mismatch", "error",
                                          "unsupported"};
  exitOnFatalErrors(name.c_str(), /*printsJSON=*/false);
  startProtectingInputs();
  // A preloaded library may have set another.
  DefaultFloatMode floatMode;
  Status status = Status::Ok;
  Error error =
      parseAndWork(ArrayRef(argv, argc).drop_front(), work).moveInto(status);
  console.setActivity("");
  outs().flush();
  if (error) {
    status =
        error.isA<UnsupportedError>() ? Status::Unsupported : Status::Error;
    std::string message = toString(std::move(error));
    console.error(message);
    report["error"] = toValidUTF8(message);
  }
  if (printsJSON) {
    report["status"] = statusNames[to_underlying(status)];
    outs() << formatv("{0:2}\n", json::Value(std::move(report)));
    outs().flush();
  }

  // A reader that has seen enough, such as `head`, is no failure of ours.
  if (outs().has_error() && outs().error() != std::errc::broken_pipe) {
    console.error("cannot write to stdout: " + outs().error().message());
    status = Status::Error;
  }
  outs().clear_error();
  errs().clear_error();
  return to_underlying(status);
}

} // namespace mps
