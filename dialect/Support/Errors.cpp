#include "dialect/Support/Errors.h"

#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps {

static constexpr StringLiteral unsupportedTag = "mps.unsupported";
static constexpr size_t maxMessages = 20;

char UnsupportedError::ID;

llvm::Error makeInputError(const Twine &message) {
  return llvm::createStringError(message);
}

llvm::Error makeUnsupportedError(const Twine &message) {
  return llvm::make_error<UnsupportedError>(message.str());
}

static InFlightDiagnostic tagUnsupported(InFlightDiagnostic diagnostic) {
  diagnostic.getUnderlyingDiagnostic()->getMetadata().emplace_back(
      unsupportedTag);
  return diagnostic;
}

InFlightDiagnostic emitUnsupported(Location loc) {
  return tagUnsupported(emitError(loc));
}

InFlightDiagnostic emitUnsupported(Operation *op) {
  return tagUnsupported(op->emitOpError());
}

static bool isUnsupported(Diagnostic &diagnostic) {
  return llvm::any_of(diagnostic.getMetadata(), [](DiagnosticArgument &tag) {
    return tag.getKind() ==
               DiagnosticArgument::DiagnosticArgumentKind::String &&
           tag.getAsString() == unsupportedTag;
  });
}

std::string describeLocation(Location loc) {
  SmallVector<std::string> parts;
  if (auto position = loc->findInstanceOf<FileLineColLoc>())
    parts.push_back(llvm::formatv("{0}:{1}:{2}",
                                  position.getFilename().getValue(),
                                  position.getLine(), position.getColumn()));
  if (auto name = loc->findInstanceOf<NameLoc>())
    parts.push_back(llvm::formatv("({0})", name.getName().getValue()));
  return llvm::join(parts, " ");
}

DiagnosticCollector::DiagnosticCollector(MLIRContext *context)
    : handler(context, [this](Diagnostic &diagnostic) {
        if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
          return failure();
        sawBadInput |= !isUnsupported(diagnostic);
        std::string place = describeLocation(diagnostic.getLocation());
        messages.push_back((place.empty() ? "" : place + ": ") +
                           diagnostic.str());
        return success();
      }) {}

llvm::Error DiagnosticCollector::takeError(const Twine &fallback) {
  if (messages.empty())
    return makeInputError(fallback);
  std::string text =
      llvm::join(ArrayRef(messages).take_front(maxMessages), "\n");
  if (messages.size() > maxMessages)
    text += llvm::formatv("\n... and {0} more", messages.size() - maxMessages);
  messages.clear();
  return std::exchange(sawBadInput, false) ? makeInputError(text)
                                           : makeUnsupportedError(text);
}

} // namespace mps
