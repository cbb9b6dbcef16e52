#include "dialect/Formats/Versioning.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"

using namespace mlir;

namespace mps {
namespace {

/// A version in which an op gained optional operands after its others. Its
/// older form is thus a case of the newer, and needs no rewriting either way.
struct AddedOperands {
  StringLiteral op;
  Version since;
  unsigned countBefore;
  StringLiteral names;
};

} // namespace

static constexpr auto addedOperands = std::to_array<AddedOperands>(
    {{"mps.instance_norm", {1, 3, 8}, 2, "gamma, beta, mean or variance"}});

static constexpr auto systems =
    std::to_array<std::pair<StringLiteral, Version>>(
        {{"macos15", {1, 2, 1}}, {"macos26", {1, 3, 3}}});

llvm::Expected<Version> getVersionForSystem(StringRef name) {
  std::vector<std::string> known;
  for (auto [system, version] : systems) {
    if (name.equals_insensitive(system))
      return version;
    known.push_back(system.str());
  }
  return makeInputError("the dialect version of this system is not known" +
                        offerNames(name, known));
}

/// Reports each op that `version` cannot express.
static LogicalResult
checkExpressible(Operation *root, Version version,
                 function_ref<InFlightDiagnostic(Operation *)> emit) {
  LogicalResult result = success();
  root->walk([&](Operation *op) {
    for (const AddedOperands &change : addedOperands)
      if (version < change.since && op->getName().getStringRef() == change.op &&
          op->getNumOperands() > change.countBefore)
        result = emit(op) << "has " << change.names
                          << ", which it takes only from dialect version "
                          << change.since.str() << " on, not in "
                          << version.str();
  });
  return result;
}

LogicalResult upgradeGraph(Operation *root, Version version) {
  return checkExpressible(root, version,
                          [](Operation *op) { return op->emitOpError(); });
}

llvm::Error downgradeGraph(Operation *root, Version version) {
  DiagnosticCollector diagnostics(root->getContext());
  if (failed(checkExpressible(
          root, version, [](Operation *op) { return emitUnsupported(op); })))
    return diagnostics.takeError("the graph cannot be downgraded");
  return llvm::Error::success();
}

} // namespace mps
