#include "dialect/Import/Onnx/Sequence.h"

using namespace mlir;

namespace mps::onnx {

/// A longer split is packed at once.
static constexpr int64_t maxListedCount = 256;

static Sequence readSequence(Node &node, size_t index = 0) {
  return Sequence::heldBy(node.getSource(), node.input(index));
}

static Term readElement(Node &node, size_t index, Type type) {
  Term x = node.input(index);
  require(!Sequence::isHeldBy(x) && x.type() == type,
          "needs tensors of the sequence's type");
  return x;
}

static int64_t getRank(const Sequence &packed) {
  if (!packed.rank)
    refuse("reading a sequence that was empty before its loop");
  return *packed.rank;
}

static Term addUpBefore(Term counts) {
  GraphBuilder &builder = counts.getBuilder();
  return counts.apply("cumulative_sum", builder.ints(0),
                      builder.flag("exclusive", true));
}

/// The place in a list, if `position` is a constant. `extra` is 1 where the end
/// is a place too.
static std::optional<int64_t> findPlace(const Sequence &sequence, Term position,
                                        int64_t extra) {
  std::optional<Shape> known = position.getIntegers();
  if (sequence.isPacked() || !known || known->size() != 1)
    return std::nullopt;
  int64_t count = std::ssize(sequence.elements), place = known->front();
  require(place >= -count && place < count + extra,
          "the position " + Twine(place) + " is outside the sequence");
  return place < 0 ? place + count : place;
}

namespace {

/// Where an element begins in each vector of a packed sequence.
struct Cut {
  Cut(const Sequence &packed, Term place)
      : data(packed.sizes.slice(0, 0, place).sum(0)), sizes(place),
        shapes(place * Extent(getRank(packed))) {}

  Term data, sizes, shapes;
};

} // namespace

static Term wrapPosition(const Sequence &packed, Term position) {
  return wrapIndices(position.reshape(1), packed.sizes.dim(0));
}

/// Puts `middle` in place of the elements from `begin` to below `end`.
static Sequence splice(Sequence packed, Term begin, Term end,
                       const Sequence &middle) {
  packed.noteRank(middle.rank);
  packed.common.clear();
  Cut first(packed, begin), last(packed, end);
  auto replace = [](Term &all, Term from, Term to, Term piece) {
    all =
        concat({all.slice(0, 0, from), piece, all.slice(0, to, INT64_MAX)}, 0);
  };
  replace(packed.data, first.data, last.data, middle.data);
  replace(packed.sizes, first.sizes, last.sizes, middle.sizes);
  replace(packed.shapes, first.shapes, last.shapes, middle.shapes);
  return packed;
}

static Terms convertAt(Node &node) {
  Sequence sequence = readSequence(node);
  if (std::optional<int64_t> place = findPlace(sequence, node.input(1), 0))
    return sequence.elements[*place];
  sequence = sequence.pack(node.builder);
  Term place = wrapPosition(sequence, node.input(1));
  Cut first(sequence, place), last(sequence, place + 1);
  Term stored = sequence.shapes.slice(0, first.shapes, last.shapes)
                    .reshape(getRank(sequence));
  IntList shape;
  for (int64_t axis : llvm::seq(getRank(sequence)))
    shape.append(sequence.common.empty() || sequence.common[axis] == dynamic
                     ? IntList(stored.at(axis))
                     : IntList(sequence.common[axis]));
  return sequence.data.slice(0, first.data, last.data).reshape(shape);
}

static Terms convertInsert(Node &node) {
  Sequence sequence = readSequence(node);
  Term x = readElement(node, 1, sequence.type), position = node.optional(2);
  if (std::optional<int64_t> place =
          findPlace(sequence,
                    position ? position
                             : node.builder.ints(std::ssize(sequence.elements)),
                    1)) {
    sequence.elements.insert(sequence.elements.begin() + *place, x);
    return sequence.hold(node.getSource());
  }
  sequence = sequence.pack(node.builder);
  Sequence added = Sequence{sequence.type, x}.pack(node.builder);
  if (position) {
    position = wrapPosition(sequence, position);
    return splice(sequence, position, position, added).hold(node.getSource());
  }
  // In a loop, vectors that only lengthen are not copied.
  sequence.noteRank(added.rank);
  sequence.common.clear();
  for (auto part : {&Sequence::data, &Sequence::sizes, &Sequence::shapes})
    sequence.*part = concat({sequence.*part, added.*part}, 0);
  return sequence.hold(node.getSource());
}

static Terms convertErase(Node &node) {
  Sequence sequence = readSequence(node);
  Term position = node.optional(1) ? node.input(1) : node.builder.ints(-1);
  if (std::optional<int64_t> place = findPlace(sequence, position, 0)) {
    sequence.elements.erase(sequence.elements.begin() + *place);
    return sequence.hold(node.getSource());
  }
  sequence = sequence.pack(node.builder);
  position = wrapPosition(sequence, position);
  return splice(sequence, position, position + 1,
                Sequence{sequence.type}.pack(node.builder))
      .hold(node.getSource());
}

/// For a tensor of `shape` that is cut along `axis` into pieces of `lengths`,
/// where each element lies once the pieces are packed.
static Term locatePacked(Term shape, int64_t axis, Term lengths) {
  GraphBuilder &builder = shape.getBuilder();
  Term outer = shape.slice(0, 0, axis).product(), total = shape.at(axis),
       inner = shape.slice(0, axis + 1, INT64_MAX).product(),
       starts = addUpBefore(lengths);
  Term owner = starts.constant(0)
                   .broadcast({total})
                   .apply("scatter",
                          {starts.constant(1).broadcast(starts.dims()),
                           starts + lengths, builder.ints(0)},
                          builder.mode(ScatterMode::add))
                   .apply("cumulative_sum", builder.ints(0));
  Term start = starts.gather(owner, 0);
  Term rows = start * (outer - 1) + builder.range(total) +
              builder.range(outer).unsqueeze(1) * lengths.gather(owner, 0);
  return (rows.unsqueeze(2) * inner + builder.range(inner)).reshape({shape});
}

static Terms convertConcat(Node &node) {
  Sequence sequence = readSequence(node);
  int64_t axis = node.getInt("axis");
  bool stacks = node.getFlag("new_axis");
  if (!sequence.isPacked()) {
    for (Term &x : sequence.elements)
      x = stacks ? x.unsqueeze(axis) : x;
    return concat(sequence.elements, axis);
  }
  int64_t rank = getRank(sequence);
  Term count = sequence.sizes.dim(0),
       first = sequence.shapes.slice(0, 0, rank).reshape(rank);
  if (stacks)
    return sequence.data.reshape({count, first}).moveAxis(0, axis);
  require(axis >= -rank && axis < rank, "its axis is outside the rank");
  axis += axis < 0 ? rank : 0;
  Term lengths = sequence.shapes.slice(0, axis, INT64_MAX, rank),
       shape = node.builder.ints({first.slice(0, 0, axis), lengths.sum(0),
                                  first.slice(0, axis + 1, INT64_MAX)});
  return axis == 0
             ? sequence.data.reshape({shape})
             : sequence.data.gather(locatePacked(shape, axis, lengths), 0);
}

static Terms convertSplit(Node &node) {
  GraphBuilder &builder = node.builder;
  Term x = node.input(0), given = node.optional(1);
  int64_t axis = x.normalize(node.getInt("axis", 0));
  bool dropsAxis = !node.getFlag("keepdims", true) && !given;
  Term lengths = given ? given.toIndex() : Term();
  if (!given || given.rank() == 0) {
    Term size = given ? lengths.reshape(1) : builder.ints(1);
    lengths = minimum(x.dim(axis) -
                          builder.range((x.dim(axis) + size - 1) / size) * size,
                      size);
  }
  Sequence sequence{x.type()};
  if (int64_t count = lengths.ofRank(1).extent(0);
      count != dynamic && count <= maxListedCount) {
    for (Term piece : count > 0 ? x.split(axis, count, lengths) : Terms())
      sequence.elements.push_back(dropsAxis ? piece.squeeze(axis) : piece);
    return sequence.hold(node.getSource());
  }

  Term size = x.dims().product(),
       others = builder.ints({x.dims(0, axis), x.dims(axis + 1)});
  sequence.data = x.reshape({size});
  if (axis != 0)
    sequence.data = sequence.data.apply(
        "scatter",
        {sequence.data, locatePacked(x.dims(), axis, lengths).reshape({size}),
         builder.ints(0)},
        builder.mode(ScatterMode::set));
  sequence.sizes = lengths * others.product();
  sequence.rank = x.rank() - dropsAxis;
  sequence.common.assign(x.shape());
  sequence.common[axis] = given ? dynamic : 1;
  if (dropsAxis)
    sequence.common.erase(sequence.common.begin() + axis);
  Term shapes = dropsAxis ? others
                          : select(builder.range(x.rank()) == Extent(axis),
                                   lengths.unsqueeze(1), x.dims());
  sequence.shapes = shapes.broadcast({lengths.dim(0), *sequence.rank})
                        .reshape({lengths.dim(0) * Extent(*sequence.rank)});
  return sequence.hold(node.getSource());
}

static Terms convertMap(Node &node) {
  Sequence first = readSequence(node);
  SmallVector<Sequence, 0> results(node.getOutputCount(), Sequence{first.type});
  node.ignore("body");
  for (Term x : node.inputs())
    if (Sequence::isHeldBy(x) &&
        (first.elements.empty() ||
         Sequence::heldBy(node.getSource(), x).elements.size() !=
             first.elements.size()))
      refuse("sequences that are empty, or not known to be of one length");
  for (size_t i : llvm::seq(first.elements.size())) {
    Terms outputs = node.inlineGraph(
        "body", llvm::map_to_vector(node.inputs(), [&](Term x) {
          return Sequence::isHeldBy(x)
                     ? Sequence::heldBy(node.getSource(), x).elements[i]
                     : x;
        }));
    require(outputs.size() == results.size() &&
                llvm::none_of(outputs, Sequence::isHeldBy),
            "the body needs a tensor for each output");
    for (auto [result, x] : llvm::zip(results, outputs))
      result.type = result.elements.emplace_back(x).type();
  }
  return llvm::map_to_vector(results, [&](const Sequence &result) {
    return result.hold(node.getSource());
  });
}

void addSequences(ConversionTable &table) {
  table["ConcatFromSequence"] = convertConcat;
  table["SequenceAt"] = convertAt;
  table["SequenceConstruct"] = [](Node &node) {
    Sequence sequence{node.input(0).type()};
    for (size_t i : llvm::seq(node.inputs().size()))
      sequence.elements.push_back(readElement(node, i, sequence.type));
    return sequence.hold(node.getSource());
  };
  table["SequenceEmpty"] = [](Node &node) {
    return Sequence{node.getType("dtype", node.builder.getF32Type())}.hold(
        node.getSource());
  };
  table["SequenceErase"] = convertErase;
  table["SequenceInsert"] = convertInsert;
  table["SequenceLength"] = [](Node &node) {
    Sequence sequence = readSequence(node);
    return (sequence.isPacked()
                ? sequence.sizes.dim(0)
                : node.builder.ints(std::ssize(sequence.elements)))
        .reshape({});
  };
  table["SequenceMap"] = convertMap;
  table["SplitToSequence"] = convertSplit;
}

} // namespace mps::onnx
