// Compares two models' signatures, ops and weights. Locations, the keys of
// weights and the places of constants do not count.

#include "dialect/Formats/WeightBinding.h"
#include "dialect/IR/ConstantData.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Model/Deferral.h"
#include "dialect/Model/GraphReader.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Rewriting.h"
#include "dialect/Support/Spelling.h"
#include "tools/Common/Loading.h"
#include "tools/Common/Running/Comparison.h"
#include "tools/mps-debug/Alignment.h"
#include "tools/mps-debug/Commands.h"
#include "tools/mps-debug/Graph.h"
#include "tools/mps-debug/Subject.h"
#include "tools/mps-debug/Weights.h"

using namespace mlir;

namespace mps::debug {

static constexpr size_t maxListed = 40;

namespace {

struct Difference {
  /// "signature", "op" or "weight".
  StringRef kind;
  std::string message;
  /// The names of the op's result in each model, where it has one.
  std::string first, second;
};

/// One model's function, as a list of its ops that are no constants.
struct Side {
  explicit Side(FunctionOpInterface function);
  /// The name of the node that is or holds `op`, or else its mnemonic.
  std::string getName(Operation *op) const;

  Graph graph;
  SmallVector<Operation *> ops;
  /// The two models have different contexts, so only text can be compared.
  SmallVector<std::string> attributes, types;
  SmallVector<size_t> mnemonicHashes, fullHashes;
};

class FunctionDiff {
public:
  FunctionDiff(FunctionOpInterface a, FunctionOpInterface b,
               std::vector<Difference> &differences)
      : first(a), second(b), differences(differences) {}

  llvm::Error run();

private:
  void comparePorts(StringRef role, ArrayRef<Port> a, ArrayRef<Port> b);
  llvm::Error compareOps(size_t i, size_t j);
  llvm::Error compareHeldValues(Operation *a, Operation *b, const Twine &role);
  void add(StringRef kind, const Twine &message);

  Side first, second;
  std::vector<Difference> &differences;
  /// The ops that are being compared. One is null if it has no counterpart.
  Operation *firstOp = nullptr, *secondOp = nullptr;
  IRMapping counterparts;
  DenseSet<std::pair<Operation *, Operation *>> comparedWeights;
};

class Diff final : public Command {
public:
  explicit Diff(Tool &tool) : tool(tool) {
    tool.getOptions().addString("--function", "NAME",
                                "compare only this function", functionName);
    loading.addTo(tool.getOptions());
  }

  llvm::Expected<Status> run(ArrayRef<std::string> positional) override;

private:
  llvm::Error compareModels(const Model &a, const Model &b);

  Tool &tool;
  LoadOptions loading;
  std::string functionName;
  std::vector<Difference> differences;
};

} // namespace

/// An mps.return and a func.return are the same to us.
static StringRef getMnemonic(Operation *op) {
  return op->getName().stripDialect();
}

Side::Side(FunctionOpInterface function) : graph(function) {
  function.getFunctionBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<ConstantOp>(op))
      return;
    NamedAttrList own = getAllAttributes(op);
    if (getHeldValue(op))
      own.erase("value");
    ops.push_back(op);
    attributes.push_back(
        llvm::formatv("{0}", own.getDictionary(op->getContext())));
    llvm::raw_string_ostream os(types.emplace_back());
    llvm::interleaveComma(op->getResultTypes(), os);
    mnemonicHashes.push_back(llvm::hash_value(getMnemonic(op)));
    fullHashes.push_back(llvm::hash_combine(attributes.back(), types.back()));
  });
}

std::string Side::getName(Operation *op) const {
  Operation *node = graph.getFunction().front().findAncestorOpInBlock(*op);
  if (node->getNumResults() == 0 || !graph.isNodeResult(node->getResult(0)))
    return getMnemonic(op).str();
  const std::string &name = graph.getName(node->getResult(0));
  return node == op ? name : name + "/" + getMnemonic(op).str();
}

void FunctionDiff::add(StringRef kind, const Twine &message) {
  differences.push_back({kind, message.str(),
                         firstOp ? first.getName(firstOp) : "",
                         secondOp ? second.getName(secondOp) : ""});
}

void FunctionDiff::comparePorts(StringRef role, ArrayRef<Port> a,
                                ArrayRef<Port> b) {
  auto describe = [](ArrayRef<Port> ports, size_t index) -> std::string {
    if (index >= ports.size())
      return "absent";
    const Port &port = ports[index];
    return llvm::formatv("{0}'{1}' {2}", port.isState ? "the state " : "",
                         port.name, port.type);
  };
  for (size_t i = 0; i < std::max(a.size(), b.size()); ++i)
    if (describe(a, i) != describe(b, i))
      add("signature", role + " " + Twine(i) + " is " + describe(a, i) +
                           ", then " + describe(b, i));
}

llvm::Error FunctionDiff::compareHeldValues(Operation *a, Operation *b,
                                            const Twine &role) {
  if (!comparedWeights.insert({a, b}).second)
    return llvm::Error::success();
  std::string before = llvm::formatv("{0}", getHeldValue(a).getType()),
              after = llvm::formatv("{0}", getHeldValue(b).getType());
  if (before != after) {
    add("weight", role + " is " + before + ", then " + after);
    return llvm::Error::success();
  }
  std::optional<ConstantData> x = getExternalData(getHeldValue(a)),
                              y = getExternalData(getHeldValue(b));
  if (x && y && x->bytes == y->bytes)
    return llvm::Error::success();

  llvm::Expected<Tensor> old = readHeldValue(a);
  if (!old)
    return old.takeError();
  llvm::Expected<Tensor> current = readHeldValue(b);
  if (!current)
    return current.takeError();
  TensorView view = current->view();
  Comparison comparison = compare(view, old->view(), {});
  if (!comparison.passed())
    add("weight",
        role + llvm::formatv(
                   ", {0}, differs in {1} of {2} elements, most at "
                   "{3}: {4}, then {5}",
                   after, comparison.mismatchCount, view.size(),
                   formatShape(llvm::ArrayRef(comparison.worst->position)),
                   formatNumber(comparison.worst->want, view.type, 9),
                   formatNumber(comparison.worst->got, view.type, 9))
                   .str());
  return llvm::Error::success();
}

llvm::Error FunctionDiff::compareOps(size_t i, size_t j) {
  Operation *a = firstOp = first.ops[i], *b = secondOp = second.ops[j];
  if (first.attributes[i] != second.attributes[j])
    add("op", "the attributes are " + first.attributes[i] + ", then " +
                  second.attributes[j]);
  if (first.types[i] != second.types[j])
    add("op", "gives " + first.types[i] + ", then " + second.types[j]);
  if (a->getNumOperands() != b->getNumOperands())
    add("op", "has " + Twine(a->getNumOperands()) + " operands, then " +
                  Twine(b->getNumOperands()));
  counterparts.map(a->getResults(), b->getResults());
  for (auto [x, y] : llvm::zip(a->getRegions(), b->getRegions()))
    counterparts.map(x.getArguments(), y.getArguments());

  for (unsigned index = 0;
       index < std::min(a->getNumOperands(), b->getNumOperands()); ++index) {
    Value x = a->getOperand(index), y = b->getOperand(index);
    if (x.getDefiningOp<ConstantOp>() && y.getDefiningOp<ConstantOp>()) {
      if (llvm::Error error = compareHeldValues(
              x.getDefiningOp(), y.getDefiningOp(), "operand " + Twine(index)))
        return error;
    } else if (counterparts.lookupOrNull(x) != y) {
      add("op", "operand " + Twine(index) + " comes from elsewhere");
    }
  }
  return getHeldValue(a) ? compareHeldValues(a, b, "the first value")
                         : llvm::Error::success();
}

llvm::Error FunctionDiff::run() {
  FunctionOpInterface a = first.graph.getFunction(),
                      b = second.graph.getFunction();
  comparePorts("input", getSignature(a).arguments, getSignature(b).arguments);
  comparePorts("result", getSignature(a).results, getSignature(b).results);
  counterparts.map(a.getArguments(), b.getArguments());

  size_t nextFirst = 0, nextSecond = 0;
  auto skipTo = [&](size_t i, size_t j) {
    for (secondOp = nullptr; nextFirst < i; add("op", "only in the first"))
      firstOp = first.ops[nextFirst++];
    for (firstOp = nullptr; nextSecond < j; add("op", "only in the second"))
      secondOp = second.ops[nextSecond++];
    ++nextFirst;
    ++nextSecond;
  };
  auto score = [&](size_t i, size_t j) {
    return first.mnemonicHashes[i] == second.mnemonicHashes[j]
               ? 1 + (first.fullHashes[i] == second.fullHashes[j])
               : 0;
  };
  for (auto [i, j] : align(first.ops.size(), second.ops.size(), score)) {
    skipTo(i, j);
    if (llvm::Error error = compareOps(i, j))
      return error;
  }
  skipTo(first.ops.size(), second.ops.size());
  return llvm::Error::success();
}

llvm::Error Diff::compareModels(const Model &a, const Model &b) {
  std::map<std::string, std::array<FunctionOpInterface, 2>> functions;
  for (auto [side, model] : {std::pair(0, &a), {1, &b}}) {
    // The entries go together whatever they are called, as in main_<hash>.
    FunctionOpInterface entry;
    if (llvm::Error error = model->getFunction(functionName).moveInto(entry)) {
      if (!functionName.empty())
        return error;
      llvm::consumeError(std::move(error));
    }
    for (FunctionOpInterface function : getFunctions(model->getRoot()))
      if (function == entry || functionName.empty())
        functions[function == entry ? "" : function.getName().str()][side] =
            function;
  }
  for (auto &[name, pair] : functions) {
    if (!pair[0] || !pair[1]) {
      differences.push_back(
          {"signature", llvm::formatv("the function '{0}' is only in the {1}",
                                      pair[pair[0] ? 0 : 1].getName(),
                                      pair[0] ? "first" : "second")});
      continue;
    }
    size_t start = differences.size();
    if (llvm::Error error = FunctionDiff(pair[0], pair[1], differences).run())
      return error;
    for (size_t i = start; i < differences.size() && !name.empty(); ++i)
      differences[i].message += " (in '" + name + "')";
  }
  return llvm::Error::success();
}

llvm::Expected<Status> Diff::run(ArrayRef<std::string> positional) {
  if (positional.size() != 2)
    return makeInputError("expected two models");
  std::array<std::optional<Model>, 2> models;
  for (auto [path, model] : llvm::zip(positional, models)) {
    ModelSummary summary;
    llvm::Expected<Model> loaded =
        loadModel(path, loading, summary, tool.getConsole());
    if (!loaded)
      return loaded.takeError();
    if (llvm::Error error =
            checkConverted(findDeferred(loaded->getRoot()), convertFirst))
      return prefixError(path, std::move(error));
    model.emplace(std::move(*loaded));
  }
  tool.getConsole().setActivity("comparing");
  if (llvm::Error error = compareModels(*models[0], *models[1]))
    return error;

  llvm::json::Array described;
  for (const auto &[kind, message, first, second] : differences) {
    described.push_back(llvm::json::Object{{"kind", kind},
                                           {"message", toValidUTF8(message)},
                                           {"first", first},
                                           {"second", second}});
    if (described.size() > maxListed)
      continue;
    bool hasTwoNames = !first.empty() && !second.empty() && first != second;
    std::string names =
        hasTwoNames ? first + " / " + second : std::max(first, second);
    tool.out() << kind << (names.empty() ? "" : " ") << names << ": " << message
               << "\n";
  }
  tool.getReport()["differences"] = std::move(described);
  if (differences.size() > maxListed)
    tool.out() << "and " << differences.size() - maxListed
               << " more, which --json lists\n";
  if (differences.empty())
    tool.out() << "the signatures, ops and weights are the same\n";
  return differences.empty() ? Status::Ok : Status::Mismatch;
}

std::unique_ptr<Command> createDiff(Tool &tool) {
  return std::make_unique<Diff>(tool);
}

} // namespace mps::debug
