// Walks the nodes of a graph or function, and keeps the values that they name.

#ifndef MPS_DIALECT_IMPORT_ONNX_SCOPE_H
#define MPS_DIALECT_IMPORT_ONNX_SCOPE_H

#include "dialect/Import/Onnx/Constants.h"
#include "dialect/Import/Onnx/Sequence.h"
#include <deque>

namespace mps::onnx {

template <typename Message>
using Repeated = google::protobuf::RepeatedPtrField<Message>;

/// What all the scopes of a model share.
struct Source {
  const ModelProto &model;
  ImportBuilder &builder;
  ConstantReader constants;
  /// Counts a function's nodes once for each call.
  int64_t nodeCount = 0;
  /// A graph may be converted more than once, and its weights are read once.
  std::map<const TensorProto *, mlir::TypedAttr> readTensors;
  /// See Sequence::hold.
  std::deque<Sequence> sequences;

  Term read(const TensorProto &tensor);
};

/// Null if there is none.
const Conversion *findConversion(const NodeProto &node);
const FunctionProto *findFunction(const ModelProto &model,
                                  const NodeProto &node);

/// The version of the default domain, or `fallback` if it is not imported.
int64_t findOpset(const Repeated<OpsetProto> &imports, int64_t fallback);

/// Leaves out those with an initialiser, which is how older exporters list
/// weights.
llvm::SmallVector<const ValueInfoProto *> listInputs(const GraphProto &graph);

class Scope {
public:
  Scope(Source &source, int64_t opset) : source(source), opset(opset) {}

  /// The scope of a subgraph, which sees the values of this one.
  Scope nest() const;

  void define(llvm::StringRef name, Term value);
  Term lookup(llvm::StringRef name) const;

  /// Gives the outputs of a graph whose inputs have been defined.
  Terms convert(const GraphProto &graph);

  Source &getSource() const { return source; }
  int64_t getOpset() const { return opset; }

private:
  AttributeMap resolveAttributes(const NodeProto &node) const;
  void convert(const Repeated<NodeProto> &nodes);
  void convert(const NodeProto &node);
  Terms call(const FunctionProto &function, llvm::ArrayRef<Term> arguments,
             AttributeMap attributes) const;
  void adoptDeclaredRank(llvm::StringRef name, Term value) const;

  Source &source;
  int64_t opset;
  const Scope *parent = nullptr;
  unsigned depth = 0;
  /// The attributes of the call that is being inlined.
  AttributeMap parameters;
  llvm::StringMap<Term> values;
  llvm::StringMap<int64_t> declaredRanks;
};

} // namespace mps::onnx

#endif // MPS_DIALECT_IMPORT_ONNX_SCOPE_H
