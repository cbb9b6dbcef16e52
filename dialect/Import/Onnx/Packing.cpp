// Pack and Unpack: a group of codes is the digits of a number, and the numbers
// form a stream of bits, the lowest first.

#include "dialect/Import/Onnx/Node.h"

using namespace mlir;

namespace mps::onnx {

namespace {

struct Grouping {
  explicit Grouping(Node &node);

  /// What each code of a group is worth.
  Shape places = {1};
  int64_t radix, width;
};

} // namespace

Grouping::Grouping(Node &node) {
  if (node.has("bits")) {
    width = node.getCount("bits");
    require(width <= 8, "has more than 8 bits");
    radix = int64_t{1} << width;
    return;
  }
  radix = node.getCount("radix");
  require(radix >= 2 && radix <= 256, "its radix is out of range");
  for (int64_t count = node.getCount("group_size"); count > 0; --count) {
    int64_t next = 0;
    require(!llvm::MulOverflow(places.back(), radix, next),
            "its groups are too large");
    places.push_back(next);
  }
  width = llvm::Log2_64_Ceil(places.pop_back_val());
}

/// Cuts the bits of the last axis, `from` in each element, into `count` of
/// `to`.
static Term recut(Term x, int64_t from, int64_t to, Term count) {
  GraphBuilder &builder = x.getBuilder();
  Term bits = builder.range(to),
       places = builder.range(count).unsqueeze(1) * Extent(to) + bits;
  // Past the end, a gather reads 0.
  return x.gather(places / Extent(from), -1)
      .apply("bitwise_right_shift", places % Extent(from))
      .apply("bitwise_and", x.constant(1))
      .apply("bitwise_left_shift", bits)
      .sum(-1)
      .squeeze(-1);
}

static Term divideUp(Term count, int64_t size) {
  return (count + Extent(size - 1)) / Extent(size);
}

static Terms convertPack(Node &node) {
  GraphBuilder &builder = node.builder;
  Grouping grouping(node);
  int64_t axis = node.getInt("axis", -1), size = std::ssize(grouping.places);
  Type type = node.getType("output_type",
                           builder.getIntegerType(8, /*isSigned=*/false));
  require(type.isUnsignedInteger(8) || type.isUnsignedInteger(32),
          "packs into uint8 or uint32");
  Term x = node.input(0).toIndex().moveAxis(axis, -1),
       count = divideUp(x.dim(-1), size);
  Term digits = x.gather(builder.range(count).unsqueeze(1) * Extent(size) +
                             builder.range(size),
                         -1);
  Term numbers = (digits * builder.ints(grouping.places)).sum(-1).squeeze(-1);
  return recut(numbers, grouping.width, getBitWidth(type),
               divideUp(count * Extent(grouping.width), getBitWidth(type)))
      .moveAxis(-1, axis)
      .cast(type);
}

static Terms convertUnpack(Node &node) {
  GraphBuilder &builder = node.builder;
  Grouping grouping(node);
  int64_t axis = node.getInt("axis", -1), size = std::ssize(grouping.places);
  Term words = node.input(0), count = node.input(1).reshape(1),
       codes = builder.range(count);
  Term numbers =
      recut(words.toIndex().moveAxis(axis, -1), getBitWidth(words.type()),
            grouping.width, divideUp(count, size));
  return (numbers.gather(codes / Extent(size), -1) /
          builder.ints(grouping.places).gather(codes % Extent(size), 0) %
          Extent(grouping.radix))
      .moveAxis(-1, axis)
      .cast(builder.getIntegerType(8, /*isSigned=*/false));
}

void addPacking(ConversionTable &table) {
  table["Pack"] = convertPack;
  table["Unpack"] = convertUnpack;
}

} // namespace mps::onnx
