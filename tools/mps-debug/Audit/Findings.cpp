#include "tools/mps-debug/Audit/Findings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps::debug {

/// What coremltools adds to the name of each op that it converts to f16.
static constexpr StringLiteral castSuffix = "_cast_fp16";

std::string formatFigure(double number) {
  if (std::isnan(number))
    return "NaN";
  return llvm::formatv(
      "{0}",
      llvm::format(std::abs(number) >= 100 && std::abs(number) < 1e7 ? "%.0f"
                                                                     : "%.3g",
                   number));
}

StringRef getName(Severity severity) {
  return std::array{"fault", "warning", "note"}[static_cast<size_t>(severity)];
}

void Measurement::merge(const Measurement &other) {
  for (auto field : {&Measurement::largest, &Measurement::largestWide,
                     &Measurement::error, &Measurement::addedError})
    this->*field = std::fmax(this->*field, other.*field);
  raisesRange |= other.raisesRange;
  nanCount += other.nanCount;
  infinityCount += other.infinityCount;
  fault = fault.empty() ? other.fault : fault;
}

Finding &Findings::add(Finding finding) {
  finding.caseName = caseName;
  auto [entry, isNew] =
      found.try_emplace({finding.place.value, finding.kind}, finding);
  if (finding.severity < entry->second.severity)
    entry->second = std::move(finding);
  return entry->second;
}

std::vector<const Finding *> Findings::getSorted() const {
  std::vector<const Finding *> sorted;
  for (const Finding &finding : llvm::make_second_range(found))
    sorted.push_back(&finding);
  std::ranges::sort(sorted, {}, [&](const Finding *finding) {
    return std::tuple(finding->severity, finding->place.index,
                      values.find(finding->place.value) - values.begin(),
                      finding->kind);
  });
  return sorted;
}

/// Those for which `isListed` holds, from the least `rank` up.
static std::vector<const Measurement *>
list(const Findings &findings, function_ref<bool(const Measurement &)> isListed,
     function_ref<double(const Measurement *)> rank) {
  std::vector<const Measurement *> listed;
  for (const Measurement &value : llvm::make_second_range(findings.values))
    if (isListed(value))
      listed.push_back(&value);
  std::ranges::sort(listed, {}, [&](const Measurement *value) {
    return std::pair(rank(value), value);
  });
  return listed;
}

std::vector<const Measurement *> Findings::getLittleHeadroom() const {
  return list(*this, std::mem_fn(&Measurement::hasLittleHeadroom),
              std::mem_fn(&Measurement::getHeadroom));
}

std::vector<const Measurement *> Findings::getMostError() const {
  return list(
      *this, [](const Measurement &value) { return value.addedError > 0; },
      [](const Measurement *value) { return -value->addedError; });
}

const Measurement *Findings::getFirstNonFinite() const {
  for (const Measurement &value : llvm::make_second_range(values))
    if (!value.fault.empty())
      return &value;
  return nullptr;
}

std::string Findings::getVerdict() const {
  double most = 0;
  for (const Outcome &outcome : outcomes) {
    if (outcome.failed()) {
      auto others = llvm::count_if(outcomes, std::mem_fn(&Outcome::failed)) - 1;
      return makePrintable(
          "FAILED: '" + outcome.name + "' " + outcome.problem +
          (outcome.caseName.empty() ? ""
                                    : ", in the case " + outcome.caseName) +
          (others > 0 ? "; " + std::to_string(others) + " more fail too" : ""));
    }
    most = outcome.isIgnored ? most : std::max(most, outcome.error);
  }
  return "passed: the results are finite, and within " + formatFigure(most) +
         " of wide precision (the limit is " + formatFigure(maxError) + ")";
}

std::string Findings::getAdvice() const {
  std::vector<const Finding *> sorted = getSorted();
  bool hasFaults =
      !sorted.empty() && sorted.front()->severity == Severity::Fault;
  if (passed())
    return hasFaults ? "The faults that are listed did not spoil the results "
                       "for these inputs. They may for others."
                     : "";
  if (!getSelector().empty())
    return "Convert again, and keep the guilty ops in f32:";
  if (!sorted.empty() && sorted.front()->severity != Severity::Note)
    return "Begin with " + sorted.front()->place.getLabel() +
           ". Where its type is too narrow, keep it and the ops that read it "
           "in f32.";
  return "No one op is to blame. Keep those that add the most error in f32, or "
         "allow more with --max-error.";
}

std::set<std::string> Findings::getKeptOps() const {
  std::set<std::string> keys;
  // What is not ASCII is no name of coremltools', so a key needs no escaping.
  auto add = [&](StringRef name) {
    if (llvm::isASCII(name))
      keys.insert(getNameKey(name.split(castSuffix).first));
  };
  for (const Finding &finding : llvm::make_second_range(found))
    for (StringRef name : finding.guilty)
      if (name.contains(castSuffix) && finding.severity != Severity::Note)
        add(name);
  if (keys.empty())
    return keys;
  // What an earlier selector has kept must stay so.
  for (const Measurement &value : llvm::make_second_range(values))
    if (value.elementType == "f32" && value.place.sourceOp != "cast" &&
        !value.place.name.empty())
      add(value.place.name);
  return keys;
}

std::string Findings::getSelector() const {
  std::set<std::string> keys = getKeptOps();
  if (keys.empty())
    return "";
  // The selector sees each name before coremltools makes an identifier of it.
  return "lambda op: \"\".join(c if c.isascii() and c.isalnum() else \"_\" for "
         "c in op.name) not in {\"" +
         llvm::join(keys, "\", \"") + "\"}";
}

} // namespace mps::debug
