#include "dialect/Import/Onnx/NodeOrder.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringRef.h"

using namespace llvm;

namespace mps::onnx {

/// The node's inputs, and the names that its subgraphs take from outside.
static SmallVector<StringRef> listReads(const NodeProto &node) {
  auto names = to_vector_of<StringRef>(node.input());
  for (const AttributeProto &attribute : node.attribute()) {
    if (!attribute.has_g())
      continue;
    const GraphProto &graph = attribute.g();
    SetVector<StringRef> read;
    DenseSet<StringRef> own;
    for (const ValueInfoProto &input : graph.input())
      own.insert(input.name());
    for (const TensorProto &initializer : graph.initializer())
      own.insert(initializer.name());
    for (const NodeProto &inner : graph.node()) {
      read.insert_range(listReads(inner));
      own.insert(inner.output().begin(), inner.output().end());
    }
    for (const ValueInfoProto &output : graph.output())
      read.insert(output.name());
    copy_if(read, std::back_inserter(names),
            [&](StringRef name) { return !own.contains(name); });
  }
  return names;
}

std::vector<const NodeProto *>
sortNodes(const google::protobuf::RepeatedPtrField<NodeProto> &nodes) {
  DenseMap<StringRef, const NodeProto *> producers;
  for (const NodeProto &node : nodes)
    for (const std::string &name : node.output())
      if (!name.empty())
        producers.try_emplace(name, &node);

  std::vector<const NodeProto *> sorted;
  DenseSet<const NodeProto *> seen;
  // A chain of nodes can be too long for recursion.
  std::vector<std::pair<const NodeProto *, SmallVector<StringRef>>> waiting;
  auto visit = [&](const NodeProto *node) {
    if (node && seen.insert(node).second)
      waiting.emplace_back(node, listReads(*node));
  };
  for (const NodeProto &node : nodes) {
    for (visit(&node); !waiting.empty();) {
      auto &[next, reads] = waiting.back();
      if (!reads.empty()) {
        visit(producers.lookup(reads.pop_back_val()));
        continue;
      }
      sorted.push_back(next);
      waiting.pop_back();
    }
  }
  return sorted;
}

} // namespace mps::onnx
