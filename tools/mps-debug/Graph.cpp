#include "tools/mps-debug/Graph.h"

#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace mps::debug {

static bool isNode(Operation &op) {
  return op.getNumResults() > 0 && !isa<ConstantOp>(op) &&
         !isVariable(op.getResult(0));
}

Graph::Graph(FunctionOpInterface function) : function(function) {
  Signature signature = getSignature(function);
  nameOutputs(signature);
  llvm::StringSet<> argumentNames;
  for (auto [argument, port] :
       llvm::zip(function.getArguments(), signature.arguments)) {
    names[argument] = port.name;
    argumentNames.insert(port.name);
  }
  for (Operation &op : llvm::make_filter_range(function.front(), isNode)) {
    for (OpResult result : op.getResults()) {
      std::string name =
          llvm::formatv("v{0}_{1}", nodes.size(), op.getName().stripDialect());
      if (op.getNumResults() > 1)
        name += "_" + std::to_string(result.getResultNumber());
      // The ports of an extracted model have such names too.
      while (argumentNames.contains(name) ||
             valuesByName.try_emplace(name, result).first->second != result)
        name += "_";
      names[result] = name;
      values.push_back(result);
    }
    nodeIndices[&op] = nodes.size();
    nodes.push_back(&op);
  }
}

void Graph::nameOutputs(const Signature &signature) {
  for (auto [value, port] : llvm::zip(
           function.front().getTerminator()->getOperands(), signature.results))
    valuesByName[port.name] = value;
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

llvm::Expected<size_t> Graph::findNode(StringRef text) const {
  size_t index = 0;
  if (!text.getAsInteger(10, index)) {
    if (index >= nodes.size())
      return makeInputError("there is no op " + text + "; the function has " +
                            Twine(nodes.size()) + ", counted from 0");
    return index;
  }
  if (Value value = findValue(text); value && isNodeResult(value))
    return getIndex(value);
  return makeInputError(
      "no op or value is called '" + text + "'" +
      suggestName(text, llvm::map_to_vector(values, [&](Value value) {
                    return getName(value);
                  })));
}

llvm::Expected<SmallVector<Value>>
Graph::select(ArrayRef<std::string> patterns) const {
  if (nodes.empty())
    return makeInputError("the function computes nothing");
  llvm::BitVector isChosen(nodes.size(), patterns.empty());
  for (StringRef pattern : patterns) {
    bool isMnemonic = false;
    for (auto [index, op] : llvm::enumerate(nodes))
      if (pattern == op->getName().stripDialect() ||
          pattern == op->getName().getStringRef())
        isChosen[index] = isMnemonic = true;
    if (isMnemonic)
      continue;

    bool isRange = pattern.contains(':') && !findValue(pattern);
    auto [from, to] =
        isRange ? pattern.split(':') : std::pair(pattern, pattern);
    size_t first = 0, last = nodes.size() - 1;
    for (auto [text, bound] : {std::pair(from, &first), {to, &last}})
      if (!text.empty() || !isRange)
        if (llvm::Error error = findNode(text).moveInto(*bound))
          return error;
    if (first > last)
      return makeInputError("the range '" + pattern + "' runs backwards");
    isChosen.set(first, last + 1);
  }
  return llvm::filter_to_vector(
      values, [&](Value value) { return isChosen.test(getIndex(value)); });
}

std::string Graph::describe(Value value, bool isBrief) const {
  Operation *op = value.getDefiningOp();
  std::string source = getSource(op, isBrief);
  return llvm::formatv("{0} ({1}{2}{3})", getName(value), op->getName(),
                       source.empty() ? "" : " at ", source);
}

llvm::json::Object Graph::toJSON(Value value) const {
  Operation *op = value.getDefiningOp();
  return llvm::json::Object{{"value", getName(value)},
                            {"op", op->getName().getStringRef().str()},
                            {"index", getIndex(value)},
                            {"location", toValidUTF8(getSource(op))}};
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
