#include "dialect/Formats/Bytecode/Producer.h"
#include "dialect/Formats/Bytecode/Scan.h"
#include "dialect/Formats/Migration.h"
#include "dialect/Formats/Registration.h"
#include "dialect/IR/Symbols.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/OutputFile.h"
#include "dialect/Support/TextCheck.h"
#include "kernels/Base/FloatMode.h"
#include "lowering/Driver/Pipelines.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "tools/Common/FatalErrors.h"
#include "tools/Common/Tool.h"
#include "tools/mps-opt/MigrationPass.h"

using namespace llvm;

static Expected<std::unique_ptr<MemoryBuffer>> readInput(StringRef path) {
  auto file = path != "-" && sys::fs::is_regular_file(path)
                  ? mps::readFile(path)
                  : errorOrToExpected(MemoryBuffer::getFileOrSTDIN(path));
  if (!file)
    return mps::prefixError(path, file.takeError());
  if (mlir::isBytecode(**file))
    return file;
  return MemoryBuffer::getMemBufferCopy(mps::decodeText((*file)->getBuffer()),
                                        (*file)->getBufferIdentifier());
}

/// What must pass before MLIR's readers may see a file. Sets the format
/// `revision` of one that we wrote.
static Error scan(const MemoryBuffer &file,
                  const mlir::DialectRegistry &registry,
                  std::optional<uint64_t> &revision) {
  if (!mlir::isBytecode(file)) {
    if (mps::looksPrintedByRevisionOne(file.getBuffer()))
      revision = 1;
    return mps::checkMlirText(file.getBuffer());
  }
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.getOrLoadDialect("mps");
  context.allowUnregisteredDialects();
  mps::Survey survey(&context);
  auto header = mps::scanBytecode(file.getBuffer(), &context, survey);
  if (!header)
    return header.takeError();
  revision = mps::getFormatRevision(header->producer);
  return survey.checkSupported();
}

static bool isDeviceOrPipe(StringRef path) {
  return sys::fs::exists(path) && !sys::fs::is_regular_file(path);
}

/// Upstream's driver would empty the output first, and delete it on failure.
static Expected<bool> run(StringRef inputPath, StringRef outputPath,
                          mlir::DialectRegistry &registry,
                          const mlir::MlirOptMainConfig &config) {
  mps::startProtectingInputs();
  Expected<std::unique_ptr<MemoryBuffer>> input = readInput(inputPath);
  if (!input)
    return input.takeError();
  std::optional<uint64_t> revision;
  if (Error error = scan(**input, registry, revision))
    return mps::prefixError(inputPath, std::move(error));
  mlir::MlirOptMainConfig migrating = config;
  migrating.setPassPipelineSetupFn([&](mlir::PassManager &manager) {
    manager.addPass(mps::createMigrationPass(revision));
    return config.setupPassPipeline(manager);
  });
  auto transform = [&](raw_ostream &os) {
    return succeeded(MlirOptMain(os, std::move(*input), registry, migrating));
  };
  if (outputPath == "-" || isDeviceOrPipe(outputPath)) {
    std::error_code code;
    raw_fd_ostream device(outputPath, code);
    bool isDone = !code && transform(device);
    device.flush();
    if (!code && device.error() != std::errc::broken_pipe)
      code = device.error();
    device.clear_error();
    if (code)
      return mps::prefixError(outputPath, errorCodeToError(code));
    return isDone;
  }
  auto output = mps::OutputFile::create(outputPath);
  if (!output)
    return output.takeError();
  if (!transform((*output)->os()))
    return false;
  if (Error error = (*output)->commit())
    return error;
  return true;
}

int main(int argc, char **argv) {
  mps::DefaultFloatMode floatMode;
  mps::SymbolScope symbols;
  mlir::DialectRegistry registry;
  mps::registerMPSDialect(registry);
  mps::registerLoweringDialects(registry);
  mps::registerPassesAndPipelines();
  auto [inputPath, outputPath] = mlir::registerAndParseCLIOptions(
      argc, argv, "Runs the stages of mps-cpu\n", registry);
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return mlir::asMainReturnCode(
        mlir::MlirOptMain(argc, argv, inputPath, outputPath, registry));

  mps::exitOnFatalErrors("mps-opt", /*printsJSON=*/false);
  Expected<bool> isDone = run(inputPath, outputPath, registry, config);
  if (isDone)
    return to_underlying(*isDone ? mps::Status::Ok : mps::Status::Error);
  bool isUnsupported = isDone.errorIsA<mps::UnsupportedError>();
  errs() << "mps-opt: error: " << toString(isDone.takeError()) << "\n";
  return to_underlying(isUnsupported ? mps::Status::Unsupported
                                     : mps::Status::Error);
}
