#ifndef MPS_DIALECT_FORMATS_SUMMARY_H
#define MPS_DIALECT_FORMATS_SUMMARY_H

#include "dialect/Formats/Bytecode/Version.h"
#include "dialect/Formats/Survey/Survey.h"

namespace mps {

/// Facts about a model. They are gathered while it loads, need no context, and
/// so remain when loading fails.
struct ModelSummary {
  struct Port {
    std::string name;
    std::string type;
    bool isState = false;
    std::string alias = {};
  };

  struct Function {
    std::string name;
    std::vector<Port> arguments;
    std::vector<Port> results;
  };

  /// How far loading came.
  enum class Stage : uint8_t {
    Nothing,
    /// The facts below are complete.
    Surveyed,
    /// The graph is valid. Only its weights can be at fault.
    Verified,
  };

  Stage stage = Stage::Nothing;
  /// "text", "bytecode", or the kind of package.
  std::string container;
  std::string packageVersion;
  std::string graphPath;
  std::string producer;
  std::optional<Version> dialectVersion;
  std::vector<Function> functions;
  /// Why a function is converted only once its inputs' shapes are known.
  std::string deferral;
  GraphSize size;
  /// The evidence level of each op of the dialect that the model holds.
  std::map<std::string, std::string> opLevels;
  /// In bytecode from Apple's tools, the ops whose slots are unconfirmed.
  std::vector<std::string> guessedOps;
  std::vector<std::string> warnings;
};

} // namespace mps

#endif // MPS_DIALECT_FORMATS_SUMMARY_H
