#include "dialect/Formats/Bytecode/Scan.h"

#include "dialect/Formats/Bytecode/Producer.h"
#include "dialect/Formats/Bytecode/ScanOperations.h"
#include "dialect/Support/Errors.h"
#include "mlir/Bytecode/Encoding.h"

using namespace mlir;

namespace mps {

llvm::Expected<BytecodeHeader>
scanBytecode(StringRef file, MLIRContext *context, Survey &survey) try {
  Container container = Container::read(file);
  if (container.formatVersion > bytecode::kVersion)
    return makeUnsupportedError(
        "MLIR bytecode version " + Twine(container.formatVersion) +
        " is newer than " + Twine(unsigned{bytecode::kVersion}) +
        ", the last that is supported");
  if (uint64_t revision = getFormatRevision(container.producer).value_or(0);
      revision > formatRevision)
    return makeUnsupportedError(describeNewerRevision(revision));
  if (container.dialectVersion &&
      container.dialectVersion->major > newestVersion.major)
    survey.noteUnsupported("dialect version", container.dialectVersion->str() +
                                                  " (the newest known is " +
                                                  newestVersion.str() + ")");

  // The scan has its own message for a type whose text does not parse.
  ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
  EntryScanner entries(container, context, survey);
  entries.scanAll();
  scanOperations(container, entries, context, survey);
  return BytecodeHeader{container.producer.str(), container.dialectVersion,
                        container.isGeneric()};
} catch (const DamageError &error) {
  return makeInputError(Twine("damaged bytecode: ") + error.what());
}

} // namespace mps
