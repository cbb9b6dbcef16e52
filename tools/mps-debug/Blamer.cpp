#include "tools/mps-debug/Blamer.h"

#include "dialect/IR/ElementTypes.h"
#include "dialect/IR/GraphOp.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "mlir/IR/TypeUtilities.h"
#include "tools/Common/Running/Report.h"

using namespace mlir;

namespace mps::debug {

static constexpr size_t maxListed = 10;

llvm::Expected<Status> Blamer::checkValues(std::vector<NamedTensor> values,
                                           StringRef source) {
  arrays = std::move(values);
  const Graph &graph = subject.getGraph();
  for (const auto &[name, array] : arrays) {
    Value value = graph.findValue(name);
    if (value && graph.isNodeResult(value))
      captures.push_back({value, name, array.view()});
    else if (value || graph.isArgument(name))
      tool.getConsole().note("'" + name +
                             "' is the result of no op, and is not checked");
    else
      return makeInputError(
          source + ": the model has no value '" + name + "'" +
          suggestName(name,
                      llvm::map_to_vector(graph.getValues(), [&](Value known) {
                        return graph.getName(known);
                      })));
  }
  std::ranges::sort(captures, {}, [&](const Capture &capture) {
    return std::pair(graph.getIndex(capture.value), StringRef(capture.name));
  });
  return check();
}

llvm::Expected<Status> Blamer::checkJit() {
  const Graph &graph = subject.getGraph();
  if (llvm::Error error =
          subject.run(graph.getValues(), {mode.precision}).moveInto(traced))
    return error;
  for (Value value : graph.getValues())
    captures.push_back({value, graph.getName(value), traced.at(value).view()});
  mode.usesReference = true;
  return check();
}

/// Keeping every value also keeps the JIT from fusing ops as it normally does.
llvm::Error Blamer::checkFusedResults() {
  const Graph &graph = subject.getGraph();
  SmallVector<Value> ends =
      llvm::filter_to_vector(graph.getValues(), [](Value value) {
        return llvm::any_of(value.getUsers(), [](Operation *user) {
          return user->getNumResults() == 0;
        });
      });
  llvm::Expected<Values> fused = subject.run(ends, {mode.precision});
  if (!fused)
    return fused.takeError();
  for (Value value : ends) {
    TensorView got = fused->at(value).view();
    Capture apart{value, graph.getName(value), traced.at(value).view()};
    if (!compare(got, apart.tensor,
                 getTolerance(apart, got.type, graph.getNodes()))
             .passed())
      tool.getConsole().warn(
          graph.describe(value) +
          " comes out differently when the ops before it are fused");
  }
  return llvm::Error::success();
}

/// The integers that shapes are computed from.
static DenseSet<Value> findShapeValues(FunctionOpInterface function) {
  SmallVector<Value> pending;
  function.walk(
      [&](GraphOp op) { llvm::append_range(pending, op.getShapeOperands()); });
  DenseSet<Value> found;
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    if (getElementTypeOrSelf(value).isInteger() && found.insert(value).second &&
        value.getDefiningOp())
      llvm::append_range(pending, value.getDefiningOp()->getOperands());
  }
  return found;
}

/// A capture that would derail the ops after it is checked, but not fed.
llvm::Expected<Values> Blamer::recompute() {
  DenseSet<Value> withheld = findShapeValues(subject.getGraph().getFunction());
  SmallVector<Feed> feeds;
  for (const Capture &capture : captures) {
    auto type = cast<TensorType>(capture.value.getType());
    if ((!type.hasRank() || succeeded(verifyCompatibleShape(
                                type.getShape(), capture.tensor.shape))) &&
        withheld.insert(capture.value).second)
      feeds.push_back({capture.value, capture.tensor});
  }
  llvm::Expected<Values> values =
      subject.run(captured.getArrayRef(), mode, feeds);
  if (values)
    return values;

  // Where a shape is dynamic, only a run can tell that the captured one is
  // wrong.
  llvm::consumeError(values.takeError());
  llvm::Expected<Values> own = subject.run(captured.getArrayRef(), mode);
  if (!own)
    return own;
  llvm::erase_if(feeds, [&](const Feed &feed) {
    return !llvm::equal(feed.tensor.shape, own->at(feed.value).getSpec().shape);
  });
  return subject.run(captured.getArrayRef(), mode, feeds);
}

SmallVector<Operation *> Blamer::findUnchecked(Value value) const {
  const Graph &graph = subject.getGraph();
  SetVector<Operation *> found;
  found.insert(value.getDefiningOp());
  for (size_t i = 0; i < found.size(); ++i)
    for (Value input : getOrigins(found[i]))
      if (graph.isNodeResult(input) && !captured.contains(input))
        found.insert(input.getDefiningOp());
  SmallVector<Operation *> unchecked(found.begin() + 1, found.end());
  llvm::sort(unchecked,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  return unchecked;
}

/// Whether an element's error follows the size of the terms, not its own.
static bool addsManyTerms(Operation *op) {
  static constexpr StringLiteral words[] = {
      "average", "call",     "conv",    "cumulative", "entropy", "fft",
      "fourier", "gradient", "gru",     "inverse",    "lstm",    "matmul",
      "mean",    "norm",     "resize",  "rnn",        "sample",  "sdpa",
      "stencil", "sum",      "variance"};
  return op->getNumRegions() > 0 || llvm::any_of(words, [&](StringRef word) {
           return op->getName().stripDialect().contains(word);
         });
}

/// The largest finite magnitude, without the numbers that mask attention.
static double getScale(TensorView tensor) {
  constexpr double maskLevel = -1e4;
  Number scale = 0;
  for (size_t i = 0, count = tensor.size(); i < count; ++i) {
    ComplexNumber element = getElement(tensor, i);
    for (Number part : {element.real(), element.imag()})
      if (std::isfinite(part) && part > maskLevel)
        scale = std::max(scale, std::abs(part));
  }
  return static_cast<double>(scale);
}

/// Inside a model values are of any size, so the absolute part is scaled.
Tolerance Blamer::getTolerance(const Capture &capture, ElementType type,
                               ArrayRef<Operation *> unchecked) const {
  Tolerance defaults = Tolerance::getDefault(type);
  if (!defaults.isExact()) {
    // An f32 value is no more exact than the f16 ones that lead to it.
    for (Operation *op : unchecked)
      for (Type result : op->getResultTypes()) {
        Tolerance other = Tolerance::getDefault(toElementType(result));
        if (mode.precision == Precision::Declared &&
            other.relative > defaults.relative)
          defaults = other;
      }
    double scale = getScale(resolveOpaque(capture.tensor, type));
    bool sums = addsManyTerms(capture.value.getDefiningOp()) ||
                llvm::any_of(unchecked, addsManyTerms);
    defaults.absolute *= sums ? scale : std::min(scale, 1.0);
    // Apple's GPUs flush the subnormals of f32.
    defaults.absolute =
        std::max<double>(defaults.absolute, std::numeric_limits<float>::min());
    defaults.ulps = 1;
  }
  return tolerances.apply(defaults, capture.name, type);
}

void Blamer::report(ArrayRef<Finding> findings) {
  const Graph &graph = subject.getGraph();
  llvm::json::Array described;
  for (const Finding &finding : findings) {
    llvm::json::Object entry = toJSON(graph.getPlace(finding.value));
    entry["comparison"] = toJSON(finding.comparison, finding.computed.type);
    entry["unchecked_before"] = llvm::json::Array(
        llvm::map_range(finding.unchecked, [&](Operation *op) {
          return graph.getName(op->getResult(0));
        }));
    described.push_back(std::move(entry));
  }
  if (!findings.empty())
    json["first_bad"] = described.front();
  json["bad"] = std::move(described);
  json["checked"] = captured.size();

  raw_ostream &os = tool.out();
  os << "checked " << captured.size() << " of " << graph.getValues().size()
     << " values: " << findings.size() << " outside tolerance\n";
  if (findings.empty())
    return;
  const Finding &first = findings.front();
  os << "first bad: " << graph.describe(first.value, /*isBrief=*/false) << ": "
     << first.computed.getSpec().str() << "\n";
  print(first.comparison, first.computed, os);
  if (!first.unchecked.empty())
    os << "  " << first.unchecked.size()
       << " ops that lead to it were not captured; to narrow it down, capture "
          "--ops "
       << graph.getIndex(first.unchecked.front()->getResult(0)) << ":"
       << graph.getIndex(first.value) << "\n";
  for (const Finding &finding : findings.drop_front().take_front(maxListed))
    os << "also bad: " << graph.describe(finding.value) << "\n";
  if (findings.size() > maxListed + 1)
    os << "and " << findings.size() - maxListed - 1 << " more\n";
}

llvm::Expected<Status> Blamer::check() {
  if (captures.empty())
    return makeInputError("there is nothing to compare with");
  std::vector<std::string> names;
  for (const Capture &capture : captures) {
    captured.insert(capture.value);
    names.push_back(capture.name);
  }
  for (const std::string &name : tolerances.getNames())
    if (auto capture = std::ranges::find(
            captures, subject.getGraph().findValue(name), &Capture::value);
        capture != captures.end() && !llvm::is_contained(names, name))
      tolerances.renameResult(name, capture->name);
  if (llvm::Error error = tolerances.checkNames(names))
    return error;
  llvm::Expected<Values> values = recompute();
  if (!values)
    return values.takeError();

  tool.getConsole().setActivity("comparing");
  std::vector<Finding> findings;
  for (const Capture &capture : captures) {
    TensorView ours = values->at(capture.value).view();
    SmallVector<Operation *> unchecked = findUnchecked(capture.value);
    // What is under test is "got", and what we recompute from it is "expected".
    TensorView theirs = resolveOpaque(capture.tensor, ours.type);
    Comparison comparison = compare(
        theirs, ours,
        getTolerance({capture.value, capture.name, ours}, ours.type, unchecked),
        ours.type);
    if (!comparison.passed() &&
        (findings.empty() || findings.back().value != capture.value))
      findings.push_back(
          {capture.value, theirs, std::move(comparison), std::move(unchecked)});
  }
  if (!traced.empty() && findings.empty())
    if (llvm::Error error = checkFusedResults())
      return error;
  report(findings);
  return findings.empty() ? Status::Ok : Status::Mismatch;
}

} // namespace mps::debug
