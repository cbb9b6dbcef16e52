// The fused norms and activations of ONNX Runtime's own domain.

#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

/// The first input, plus any at `biasIndex`.
static Term readBiased(Node &node, size_t biasIndex) {
  Term x = node.input(0).widen(), bias = node.optional(biasIndex);
  return bias ? x + bias.widen() : x;
}

static Term normalizeLayer(Node &node, Term x, Term gamma, Term beta) {
  return x
      .apply("layer_norm",
             {node.builder.ints(-1), gamma.widen(),
              beta ? beta.widen() : x.constant(0)},
             node.builder.real("epsilon", node.getFloat("epsilon", 1e-12F)))
      .castLike(gamma);
}

static Terms convertEmbedLayerNormalization(Node &node) {
  Term ids = node.input(0).ofRank(2), segments = node.optional(1),
       mask = node.optional(7);
  auto lookUp = [&](size_t index, Term rows) {
    return node.input(index).gather(rows, 0).widen();
  };
  Term sum = lookUp(2, ids) +
             lookUp(3, node.optional(8) ? node.input(8) : ids.positions(1));
  if (segments)
    sum = sum + lookUp(4, segments);
  node.ignore("mask_index_type");
  return {normalizeLayer(node, sum, node.input(5), node.input(6)),
          mask ? (mask == 1).castLike(ids).sum(1).squeeze(1)
               : ids.constant(0).broadcast({ids.dim(0)}),
          sum.castLike(node.input(2))};
}

static Terms convertFusedMatMul(Node &node) {
  auto read = [&](size_t index, StringRef flag) {
    Term x = node.input(index).widen();
    return node.getFlag(flag) ? x.moveAxis(0, -2) : x;
  };
  Term y = multiplyMatrices(read(0, "transBatchA"), read(1, "transBatchB"),
                            node.getFlag("transA"), node.getFlag("transB"));
  float alpha = node.getFloat("alpha", 1);
  return (alpha == 1 ? y : y * alpha).castLike(node.input(0));
}

static Terms convertGatherBlockQuantized(Node &node) {
  GraphBuilder &builder = node.builder;
  Term data = node.input(0), scales = node.input(2).ofRank(data.rank()),
       zeros = node.optional(3);
  int64_t axis = data.normalize(node.getInt("gather_axis", 0)),
          bits = node.getCount("bits", 4);
  if (data.normalize(node.getInt("quantize_axis", 1)) != data.rank() - 1 ||
      axis == data.rank() - 1 || 8 % bits != 0)
    refuse("blocks along another axis than the last, or codes that straddle "
           "bytes");
  Term indices = wrapIndices(node.input(1), data.dim(axis));
  int64_t perElement = getBitWidth(data.type()) == 8 ? 8 / bits : 1;
  Term columns = builder.range(data.dim(-1) * Extent(perElement)),
       blocks = columns / Extent(node.getCount("block_size", 128));
  auto read = [&](Term table, Term places) {
    Term codes = table.gather(indices, axis)
                     .toIndex()
                     .gather(places / Extent(perElement), -1);
    return perElement == 1
               ? codes
               : codes
                     .apply("bitwise_right_shift",
                            places % Extent(perElement) * Extent(bits))
                     .apply("bitwise_and", codes.constant((1 << bits) - 1));
  };
  Term zero =
      zeros ? read(zeros, blocks)
            : builder.ints(getBitWidth(data.type()) == 8 ? 1 << (bits - 1) : 0);
  return ((read(data, columns) - zero).toF32() *
          scales.gather(indices, axis).gather(blocks, -1).toF32())
      .castLike(scales);
}

void addFusedContrib(ConversionTable &table) {
  auto add = [&](StringRef name, Conversion conversion) {
    table[("com.microsoft::" + name).str()] = std::move(conversion);
  };
  for (StringRef name : {"BiasGelu", "Gelu"})
    add(name, [](Node &node) {
      return readBiased(node, 1).apply("gelu").castLike(node.input(0));
    });
  add("EmbedLayerNormalization", convertEmbedLayerNormalization);
  add("FastGelu", [](Node &node) {
    return geluByTanh(readBiased(node, 1)).castLike(node.input(0));
  });
  add("FusedMatMul", convertFusedMatMul);
  add("GatherBlockQuantized", convertGatherBlockQuantized);
  add("QuickGelu", [](Node &node) {
    Term x = node.input(0).widen();
    return (x * (x * node.getFloat("alpha", 1.702F)).apply("sigmoid"))
        .castLike(node.input(0));
  });
  // The second and third outputs are for training, and ONNX Runtime gives none.
  add("SkipLayerNormalization", [](Node &node) -> Terms {
    Term sum = readBiased(node, 4) + node.input(1).widen();
    return {normalizeLayer(node, sum, node.input(2), node.optional(3)),
            {},
            {},
            sum.castLike(node.input(0))};
  });
  add("SkipSimplifiedLayerNormalization", [](Node &node) -> Terms {
    Term sum = readBiased(node, 3) + node.input(1).widen();
    return {normalizeByRms(sum, node.input(2), -1,
                           node.getFloat("epsilon", 1e-12F)),
            {},
            {},
            sum.castLike(node.input(0))};
  });
}

} // namespace mps::onnx
