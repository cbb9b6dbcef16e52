// ONNX's sequences of tensors, which mps has no type for.

#ifndef MPS_DIALECT_IMPORT_ONNX_SEQUENCE_H
#define MPS_DIALECT_IMPORT_ONNX_SEQUENCE_H

#include "dialect/Import/Onnx/Node.h"

namespace mps::onnx {

/// It is a list of tensors where the conversion knows its length and each place
/// that is used. Otherwise it is packed into three vectors.
struct Sequence {
  /// A node's operands are tensors, so a sequence goes from node to node as one
  /// that stands for it, and that no op uses.
  Term hold(Source &source) const;
  static bool isHeldBy(Term x);
  /// Rejects any other tensor.
  static Sequence heldBy(Source &source, Term x);

  bool isPacked() const { return !!data; }
  Sequence pack(GraphBuilder &builder) const;
  /// Refuses another rank than the one so far, which packing could not hold.
  void noteRank(std::optional<int64_t> other);

  mlir::Type type;
  Terms elements = {};
  /// The elements one after another, how many numbers each has, and the shapes.
  Term data = {}, sizes = {}, shapes = {};
  /// Of every packed element. Unknown until there is one.
  std::optional<int64_t> rank = {};
  /// What all their shapes are known to have in common. It may be empty.
  Shape common = {};
};

/// Takes values into and out of a branch or a loop, where only tensors can go.
class SequenceCarrier {
public:
  explicit SequenceCarrier(Source &source) : source(source) {}

  /// Each call must have its sequences in the same places.
  Terms flatten(llvm::ArrayRef<Term> values);
  /// Tensors beyond those of `flatten` stay as they are.
  Terms restore(llvm::ArrayRef<Term> tensors) const;

private:
  Source &source;
  llvm::SmallVector<std::optional<Sequence>, 0> layout;
};

} // namespace mps::onnx

#endif // MPS_DIALECT_IMPORT_ONNX_SEQUENCE_H
