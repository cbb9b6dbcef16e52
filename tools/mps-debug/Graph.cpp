#include "tools/mps-debug/Graph.h"

#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Layers.h"
#include "dialect/Support/Spelling.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace mps::debug {

static bool isNode(Operation &op) {
  return op.getNumResults() > 0 && !isa<ConstantOp>(op) &&
         !isVariable(op.getResult(0));
}

Graph::Graph(FunctionOpInterface function)
    : function(function), modules(findModules(function->getParentOp())) {
  Signature signature = getSignature(function);
  nameOutputs(signature);
  for (auto [argument, port] :
       llvm::zip(function.getArguments(), signature.arguments)) {
    names[argument] = port.name;
    argumentNames.insert(port.name);
  }
  for (Operation &op : llvm::make_filter_range(function.front(), isNode)) {
    nameOp(&op, "v" + std::to_string(nodes.size()), nodes.size());
    llvm::append_range(values, op.getResults());
    nodes.push_back(&op);
  }
  nameInnerOps();
}

void Graph::nameOp(Operation *op, const std::string &stem, size_t index) {
  for (OpResult result : op->getResults()) {
    std::string name = stem + "_" + op->getName().stripDialect().str();
    if (op->getNumResults() > 1)
      name += "_" + std::to_string(result.getResultNumber());
    // The ports of an extracted model have such names too.
    while (argumentNames.contains(name) ||
           valuesByName.try_emplace(name, result).first->second != result)
      name += "_";
    names[result] = name;
  }
  indices[op] = index;
  if (std::string name = getLocationName(op->getLoc()); !name.empty()) {
    opsByName[name].push_back(op);
    opsByKey[getNameKey(name)].push_back(op);
  }
  // A module holds the ops of those inside it.
  std::string key = getNameKey(modules.lookup(op).path);
  for (StringRef path = key; !path.empty();
       path = path.take_front(path.contains('_') ? path.rfind('_') : 0))
    opsByModule[path].push_back(op);
}

void Graph::nameInnerOps() {
  struct Holder {
    Operation *op;
    std::string name;
    size_t index;
  };
  std::vector<Holder> holders;
  size_t index = 0;
  for (Operation &op : function.front()) {
    index = isNode(op) ? indices.at(&op) : index;
    if (op.getNumRegions() > 0 || isa<CallOp>(op))
      holders.push_back(
          {&op, llvm::formatv("v{0}_{1}", index, op.getName().stripDialect()),
           index});
  }
  DenseSet<Operation *> callees{function};
  for (size_t i = 0; i < holders.size(); ++i) {
    Holder holder = holders[i];
    size_t count = 0;
    holder.op->walk([&](Operation *op) {
      if (isNode(*op) && !indices.contains(op))
        nameOp(op, llvm::formatv("{0}/v{1}", holder.name, count++),
               holder.index);
      if (auto call = dyn_cast<CallOp>(op);
          call && callees.insert(call.findCallee()).second)
        holders.push_back(
            {call.findCallee(), call.getCallee().str(), holder.index});
    });
  }
}

void Graph::nameOutputs(const Signature &signature) {
  for (auto [value, port] :
       llvm::zip(function.front().getTerminator()->getOperands(),
                 signature.results)) {
    valuesByName[port.name] = value;
    if (StringRef alias = port.feature.getAlias(); !alias.empty())
      valuesByName.try_emplace(alias, value);
  }
  function.walk([&](AssignVariableOp assign) {
    auto state =
        dyn_cast<BlockArgument>(getVariableIdentity(assign.getVariable()));
    if (!state || state.getOwner() != &function.front())
      return;
    // After a branch or a loop no one value is the state.
    valuesByName[signature.arguments[state.getArgNumber()].name] =
        assign->getBlock() == &function.front() ? assign.getValue() : Value();
  });
}

ArrayRef<Operation *> Graph::findNamed(StringRef name) const {
  std::string key = getNameKey(name);
  for (auto [table, text] :
       {std::pair(&opsByName, name), {&opsByKey, key}, {&opsByModule, key}})
    if (auto found = table->find(text); found != table->end())
      return found->second;
  return {};
}

Value Graph::findValue(StringRef name) const {
  if (valuesByName.contains(name) || argumentNames.contains(name) ||
      !opsByKey.contains(getNameKey(name)))
    return valuesByName.lookup(name);
  auto leaving = llvm::filter_to_vector(findNamed(name), [](Operation *op) {
    return llvm::any_of(op->getResults(), leavesLayer);
  });
  return !leaving.empty() && leaving.back()->getNumResults() == 1
             ? leaving.back()->getResult(0)
             : Value();
}

llvm::Expected<size_t> Graph::findNode(StringRef text, bool isFirst) const {
  size_t index = 0;
  if (!text.getAsInteger(10, index)) {
    if (index >= nodes.size())
      return makeInputError("there is no op " + text + "; the function has " +
                            Twine(nodes.size()) + ", counted from 0");
    return index;
  }
  if (Value value = valuesByName.lookup(text);
      value && indices.contains(value.getDefiningOp()))
    return getIndex(value);
  if (ArrayRef<Operation *> ops = findNamed(text); !ops.empty())
    return indices.at(isFirst ? ops.front() : ops.back());
  auto known =
      llvm::map_to_vector(values, [&](Value value) { return getName(value); });
  llvm::append_range(
      known, llvm::map_range(opsByName.keys(), std::mem_fn(&StringRef::str)));
  return makeInputError("no op or value is called '" + text + "'" +
                        suggestName(text, known));
}

llvm::Error Graph::choose(StringRef pattern, bool takesWholeLayers,
                          llvm::BitVector &isChosen) const {
  bool isMnemonic = false;
  for (auto [index, op] : llvm::enumerate(nodes))
    if (pattern == op->getName().stripDialect() ||
        pattern == op->getName().getStringRef())
      isChosen[index] = isMnemonic = true;
  if (isMnemonic)
    return llvm::Error::success();

  bool isOurs =
      valuesByName.contains(pattern) || llvm::all_of(pattern, llvm::isDigit);
  bool isRange =
      pattern.contains(':') && !isOurs && !opsByName.contains(pattern);
  if (ArrayRef<Operation *> ops = findNamed(pattern);
      !isOurs && !isRange && !ops.empty()) {
    for (Operation *op : ops)
      if (takesWholeLayers || llvm::any_of(op->getResults(), leavesLayer))
        isChosen.set(indices.at(op));
    return llvm::Error::success();
  }
  auto [from, to] = isRange ? pattern.split(':') : std::pair(pattern, pattern);
  size_t first = 0, last = nodes.size() - 1;
  for (auto [text, bound] : {std::pair(from, &first), {to, &last}})
    if (!text.empty() || !isRange)
      if (llvm::Error error = findNode(text, bound == &first).moveInto(*bound))
        return error;
  if (first > last)
    return makeInputError("the range '" + pattern + "' runs backwards");
  isChosen.set(first, last + 1);
  return llvm::Error::success();
}

llvm::Expected<SmallVector<Value>> Graph::select(ArrayRef<std::string> patterns,
                                                 bool takesWholeLayers) const {
  if (nodes.empty())
    return makeInputError("the function computes nothing");
  llvm::BitVector isChosen(nodes.size(), patterns.empty());
  for (StringRef pattern : patterns)
    if (llvm::Error error = choose(pattern, takesWholeLayers, isChosen))
      return error;
  return llvm::filter_to_vector(
      values, [&](Value value) { return isChosen.test(getIndex(value)); });
}

llvm::Expected<std::vector<std::string>>
Graph::selectAtAnyDepth(StringRef pattern) const {
  if (Value value = valuesByName.lookup(pattern);
      value && !isNodeResult(value) && names.contains(value))
    return std::vector{getName(value)};
  DenseSet<Operation *> ops(llvm::from_range, findNamed(pattern));
  if (ops.empty() || llvm::all_of(pattern, llvm::isDigit) ||
      pattern.contains(':')) {
    llvm::Expected<SmallVector<Value>> chosen = select(pattern.str());
    if (!chosen)
      return chosen.takeError();
    ops.clear();
    for (Value value : *chosen)
      value.getDefiningOp()->walk([&](Operation *op) { ops.insert(op); });
  }
  std::vector<std::string> chosen;
  for (const auto &[value, name] : names)
    if (ops.contains(value.getDefiningOp()))
      chosen.push_back(name);
  return chosen;
}

Place Graph::getPlace(Value value) const {
  Operation *op = value.getDefiningOp();
  return {getName(value),
          op->getName().getStringRef().str(),
          getIndex(value),
          getSource(op),
          getLocationName(op->getLoc()),
          getLayerKind(op->getLoc()).str(),
          modules.lookup(op).path,
          modules.lookup(op).isGuessed};
}

std::string Graph::describe(Value value, bool isBrief) const {
  Operation *op = value.getDefiningOp();
  std::string source = getSource(op, isBrief);
  return llvm::formatv("{0} ({1}{2}{3})", getName(value), op->getName(),
                       source.empty() ? "" : " at ", source);
}

llvm::json::Object toJSON(const Place &place) {
  return llvm::json::Object{{"value", toValidUTF8(place.value)},
                            {"op", place.op},
                            {"index", place.index},
                            {"location", toValidUTF8(place.location)},
                            {"name", toValidUTF8(place.name)},
                            {"source_op", toValidUTF8(place.sourceOp)},
                            {"module", toValidUTF8(place.module)}};
}

bool areOfOneLayer(Operation *first, Operation *second) {
  return first->getLoc() == second->getLoc() && isa<NameLoc>(first->getLoc());
}

bool leavesLayer(Value value) {
  return value.use_empty() ||
         llvm::any_of(value.getUsers(), [&](Operation *user) {
           return !areOfOneLayer(value.getDefiningOp(), user) ||
                  user->getNumResults() == 0;
         });
}

SetVector<Value> getInputs(Operation *op) {
  SetVector<Value> inputs(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return inputs;
}

SetVector<Value> getOrigins(Operation *op) {
  SetVector<Value> origins = getInputs(op);
  for (Value variable : llvm::filter_to_vector(origins, isVariable))
    for (Operation *earlier = op->getPrevNode(); earlier;
         earlier = earlier->getPrevNode())
      if (auto assign = dyn_cast<AssignVariableOp>(earlier);
          assign && getVariableIdentity(assign.getVariable()) ==
                        getVariableIdentity(variable)) {
        origins.insert(assign.getValue());
        break;
      }
  return origins;
}

std::string getSource(Operation *op, bool isBrief) {
  std::string source = describeLocation(op->getLoc());
  // A name with no position stands alone in its brackets.
  if (StringRef(source).starts_with("("))
    return source.substr(1, source.size() - 2);
  size_t slash = StringRef(source).split(" (").first.rfind('/');
  return isBrief && slash != StringRef::npos ? source.substr(slash + 1)
                                             : source;
}

} // namespace mps::debug
