// What an audit has found, in all its cases. It outlives the graph.

#ifndef MPS_TOOLS_MPS_DEBUG_AUDIT_FINDINGS_H
#define MPS_TOOLS_MPS_DEBUG_AUDIT_FINDINGS_H

#include "tools/mps-debug/SourceNames.h"
#include "llvm/ADT/MapVector.h"
#include <map>
#include <set>

namespace mps::debug {

/// The worst of all the times that a float value was computed.
struct Measurement {
  /// How many times larger the value could be before it overflows.
  double getHeadroom() const { return limit / largest; }
  bool hasLittleHeadroom() const {
    return raisesRange && fault.empty() && getHeadroom() >= 1 &&
           getHeadroom() < 8;
  }
  void merge(const Measurement &other);

  Place place;
  std::string type, elementType;
  /// The largest magnitude that it needs, in declared and in wide precision,
  /// and that of the type. The first is NaN if no element is a number.
  double largest = 0, largestWide = 0, limit = 0;
  /// No operand comes as near to its limit.
  bool raisesRange = false;
  size_t nanCount = 0, infinityCount = 0;
  /// "overflow", "infinity" or "nan" if this op is where those begin.
  llvm::StringRef fault;
  /// The norm of the difference from wide precision, over the norm of that.
  double error = 0;
  /// The error, less the largest among the operands.
  double addedError = 0;
};

enum class Severity : uint8_t { Fault, Warning, Note };
llvm::StringRef getName(Severity severity);

struct Finding {
  Place place;
  llvm::StringRef kind;
  Severity severity;
  std::string cause;
  /// The first case that shows it.
  std::string caseName;
  /// The source's names of the ops that need a wider type to cure it.
  std::set<std::string> guilty;
};

/// One result in one case.
struct Outcome {
  bool failed() const { return !problem.empty() && !isIgnored; }

  std::string caseName, name;
  size_t nonFiniteCount = 0;
  /// From wide precision. For integers, the share that differs.
  double error = 0;
  /// Empty if there is none.
  std::string problem;
  bool isIgnored = false;
};

struct Findings {
  bool passed() const {
    return llvm::none_of(outcomes, std::mem_fn(&Outcome::failed));
  }
  /// Gives the one that is there already, if the value has one of its kind.
  Finding &add(Finding finding);

  /// The gravest first, and otherwise in the order of the graph.
  std::vector<const Finding *> getSorted() const;
  /// The worst come first.
  std::vector<const Measurement *> getLittleHeadroom() const;
  std::vector<const Measurement *> getMostError() const;
  const Measurement *getFirstNonFinite() const;

  std::string getVerdict() const;
  /// What to do about it. Empty if nothing.
  std::string getAdvice() const;
  /// The ops that coremltools should keep in f32. Empty unless it converted a
  /// guilty one to f16.
  std::set<std::string> getKeptOps() const;
  /// Python that does so, or nothing.
  std::string getSelector() const;

  double maxError = 0;
  /// The case that is running.
  std::string caseName;
  std::vector<Outcome> outcomes;
  /// Both by our name for the value.
  llvm::MapVector<std::string, Measurement, std::map<std::string, unsigned>>
      values;
  std::map<std::pair<std::string, llvm::StringRef>, Finding> found;
};

/// A number of three or so digits.
std::string formatFigure(double number);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_AUDIT_FINDINGS_H
