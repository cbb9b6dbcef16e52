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

void throwIfFailed(llvm::Error error) {
  if (!error)
    return;
  bool isUnsupported = error.isA<UnsupportedError>();
  std::string message = llvm::toString(std::move(error));
  if (isUnsupported)
    throw std::runtime_error(message);
  throw std::invalid_argument(message);
}

llvm::Error catchIntoError(function_ref<void()> work) try {
  work();
  return llvm::Error::success();
} catch (const std::invalid_argument &error) {
  return makeInputError(error.what());
} catch (const std::bad_alloc &) {
  return makeUnsupportedError("not enough memory");
} catch (const std::exception &error) {
  return makeUnsupportedError(error.what());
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

bool isUnsupported(Diagnostic &diagnostic) {
  return llvm::any_of(diagnostic.getMetadata(), [](DiagnosticArgument &tag) {
    return tag.getKind() ==
               DiagnosticArgument::DiagnosticArgumentKind::String &&
           tag.getAsString() == unsupportedTag;
  });
}

/// Apple's tools record their op numbers and their own sources as positions.
static bool isToolPosition(FileLineColLoc position) {
  StringRef file = position.getFilename();
  return file == "op_id" || file == "-" || file.contains("/AppleInternal/");
}

/// The PyTorch modules and the op that a location's metadata names, outermost
/// first, such as "Decoder$1/Linear$2/view".
static std::string describeCallStack(DictionaryAttr metadata) {
  SmallVector<StringRef> path;
  for (StringRef key : {"identifiers", "call_stack"})
    if (auto list = metadata.getAs<ArrayAttr>(key))
      for (Attribute item : list)
        if (auto name = dyn_cast<StringAttr>(item))
          path.push_back(name);
  return llvm::join(llvm::reverse(path), "/");
}

std::string getLocationName(Location loc) {
  std::string name;
  loc->walk([&](Location part) {
    if (auto fused = dyn_cast<FusedLocWith<DictionaryAttr>>(part);
        fused && name.empty())
      name = describeCallStack(fused.getMetadata());
    if (auto named = dyn_cast<NameLoc>(part); named && name.empty()) {
      // The name before an op number is only that of the tool that gave it.
      auto child = dyn_cast<FileLineColLoc>(named.getChildLoc());
      if (!child || child.getFilename() != "op_id")
        name = named.getName().str();
    }
    return WalkResult::advance();
  });
  return name;
}

std::string describeLocation(Location loc) {
  std::string position, name = getLocationName(loc);
  loc->walk([&](Location part) {
    if (auto file = dyn_cast<FileLineColLoc>(part);
        file && position.empty() && !isToolPosition(file))
      position = llvm::formatv("{0}:{1}:{2}", file.getFilename().getValue(),
                               file.getLine(), file.getColumn());
    return WalkResult::advance();
  });
  if (name.empty())
    return position;
  return position + (position.empty() ? "(" : " (") + name + ")";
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
