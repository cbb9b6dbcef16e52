#include "dialect/Import/Onnx/Sequence.h"
#include "dialect/Import/Onnx/Scope.h"

using namespace mlir;

namespace mps::onnx {

static constexpr StringLiteral holderAttrName = "onnx.sequence";

Term Sequence::hold(Source &source) const {
  Term holder = source.builder.scalar(0, source.builder.getF32Type());
  holder.getValue().getDefiningOp()->setAttr(
      holderAttrName,
      source.builder.getIndexAttr(std::ssize(source.sequences)));
  source.sequences.push_back(*this);
  return holder;
}

bool Sequence::isHeldBy(Term x) {
  Operation *op = x ? x.getValue().getDefiningOp() : nullptr;
  return op && op->hasAttr(holderAttrName);
}

Sequence Sequence::heldBy(Source &source, Term x) {
  require(isHeldBy(x), "needs a sequence");
  return source.sequences[x.getValue()
                              .getDefiningOp()
                              ->getAttrOfType<IntegerAttr>(holderAttrName)
                              .getInt()];
}

void Sequence::noteRank(std::optional<int64_t> other) {
  if (rank && other && rank != other)
    refuse(
        "tensors of different ranks in a sequence that only a run can index");
  rank = rank ? rank : other;
}

Sequence Sequence::pack(GraphBuilder &builder) const {
  if (isPacked())
    return *this;
  Sequence packed{type};
  Terms pieces = builder.scalar(0, type).broadcast(0);
  IntList counts, extents;
  for (Term x : elements) {
    if (!packed.rank)
      packed.common.assign(x.shape());
    packed.noteRank(x.rank());
    for (auto [known, own] : llvm::zip(packed.common, x.shape()))
      known = known == own ? own : dynamic;
    Term count = x.dims().product();
    pieces.push_back(x.reshape({count}));
    counts.append(count);
    extents.append(x.dims());
  }
  packed.data = concat(ArrayRef<Term>(pieces).drop_front(!elements.empty()), 0);
  packed.sizes = builder.ints(counts);
  packed.shapes = builder.ints(extents);
  return packed;
}

Terms SequenceCarrier::flatten(ArrayRef<Term> values) {
  bool isFirst = layout.empty();
  require(isFirst || layout.size() == values.size(),
          "its bodies give different numbers of values");
  layout.resize(values.size());
  Terms tensors;
  for (auto [x, known] : llvm::zip(values, layout)) {
    require(isFirst || Sequence::isHeldBy(x) == known.has_value(),
            "a value is a sequence only at times");
    if (!Sequence::isHeldBy(x)) {
      tensors.push_back(x);
      continue;
    }
    Sequence packed = Sequence::heldBy(source, x).pack(source.builder);
    known = known.value_or(Sequence{packed.type});
    known->noteRank(packed.rank);
    tensors.append({packed.data, packed.sizes, packed.shapes});
  }
  return tensors;
}

Terms SequenceCarrier::restore(ArrayRef<Term> tensors) const {
  Terms values;
  for (std::optional<Sequence> packed : layout) {
    if (packed)
      for (Term *part : {&packed->data, &packed->sizes, &packed->shapes})
        *part = tensors.consume_front();
    values.push_back(packed ? packed->hold(source) : tensors.consume_front());
  }
  llvm::append_range(values, tensors);
  return values;
}

} // namespace mps::onnx
