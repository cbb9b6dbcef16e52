// The attentions of ONNX Runtime's own domain, as its CPU kernels compute them.

#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

namespace {

/// Each tensor is [batch, head, length, size], or broadcasts to the scores.
struct Attention {
  /// Gives [batch, length, heads * size].
  Term run(Node &node) const;
  void addBias(Term term) { bias = bias ? bias + term.widen() : term.widen(); }

  Term query, key, value;
  Term bias = {}, isVisible = {};
  /// For each head, one more logit, whose value is 0.
  Term sinks = {};
  float cap = 0;
};

} // namespace

Term Attention::run(Node &node) const {
  // The query heads that share a key head get an axis of their own.
  auto group = [&](Term x) {
    x = x.unsqueeze(axesBetween(0, 4 - x.rank()));
    return x.extent(1) == 1
               ? x.unsqueeze(1)
               : x.broadcast({x.dim(0), query.dim(1), x.dims(2)})
                     .reshape({x.dim(0), key.dim(1), query.dim(1) / key.dim(1),
                               x.dims(2)});
  };
  Term wide = query.widen(), rows = group(wide);
  Term scores = matmul(rows, key.widen().unsqueeze(2), /*transposeLhs=*/false,
                       /*transposeRhs=*/true) *
                getScoreScale(node, wide);
  if (cap > 0)
    scores = (scores / cap).apply("tanh") * cap;
  if (bias)
    scores = scores + group(bias);
  if (isVisible)
    scores = select(group(isVisible), scores, -infinity);
  if (sinks)
    scores = concat(
        {scores, group(sinks.widen()).broadcast({scores.dims(0, 4), 1})}, 4);
  Term weights = scores.softmax(4);
  Term y = matmul(sinks ? weights.slice(4, 0, -1) : weights,
                  value.widen().unsqueeze(2));
  return mergeHeads(y.reshape({query.dims(0, 3), value.dim(3)}))
      .castLike(node.input(0));
}

/// Applies what Attention and MultiHeadAttention share. `mask` may be null.
static void hideKeys(Node &node, Attention &attention, Term mask,
                     Term pastLength) {
  Term keys = node.builder.range(attention.key.dim(2));
  if (node.getFlag("unidirectional"))
    attention.isVisible = keys <= attention.query.positions(2) + pastLength;
  if (Term bias = node.optional(5))
    attention.addBias(bias);
  float filter = node.getFloat("mask_filter_value", -10000);
  if (!mask)
    return;
  if (mask.rank() > 3)
    refuse("a mask of rank 4");
  Term isKept;
  if (mask.rank() == 1) {
    // Each sequence's end, and then perhaps its start. A missing one reads 0.
    Term batch = attention.query.positions(0), count = attention.query.dim(0);
    isKept = (keys < mask.toIndex().gather(batch, 0)) &
             (keys >= mask.toIndex().gather(batch + count, 0));
  } else {
    isKept = (mask > 0).unsqueeze(axesBetween(1, 5 - mask.rank()));
  }
  attention.addBias(
      select(isKept, attention.query.widen().constant(0), filter));
}

static Terms convertAttention(Node &node) {
  if (node.getFlag("do_rotary") || node.getFlag("past_present_share_buffer"))
    refuse("rotary embedding, and a shared cache");
  node.ignore("rotary_embedding_dim");
  node.refuseInputs(6);
  Term x = node.input(0).ofRank(3), past = node.optional(4);
  Term all = matmul(x.widen(), node.input(1).widen());
  if (Term bias = node.optional(2))
    all = all + bias.widen();
  Terms parts =
      all.split(2, 3,
                node.has("qkv_hidden_sizes")
                    ? node.builder.ints(node.getInts("qkv_hidden_sizes"))
                    : Term());
  for (Term &part : parts)
    part = splitHeads(part, node.getCount("num_heads"));
  for (int64_t i = 0; past && i < 2; ++i)
    parts[i + 1] =
        concat({past.ofRank(5).at(i).squeeze(0).widen(), parts[i + 1]}, 2);
  Attention attention{parts[0], parts[1], parts[2]};
  hideKeys(node, attention, node.optional(3),
           past ? past.dim(3) : node.builder.ints(0));
  return {attention.run(node),
          node.wants(1)
              ? concat({parts[1].unsqueeze(0), parts[2].unsqueeze(0)}, 0)
                    .castLike(x)
              : Term()};
}

static Terms convertMultiHeadAttention(Node &node) {
  node.refuseInputs(8);
  if (node.input(0).rank() != 3 || !node.optional(2))
    refuse("packed queries, keys or values");
  Terms parts;
  Term start = node.builder.ints(0), bias = node.optional(3);
  for (size_t i : {0, 1, 2}) {
    Term x = node.input(i).ofRank(3, 4).widen();
    // Keys and values that have their heads already have their bias too.
    if (bias && x.rank() == 3) {
      x = x + bias.widen().slice(0, start, start + x.dim(2));
      start = start + x.dim(2);
    }
    x = x.rank() == 3 ? splitHeads(x, node.getCount("num_heads")) : x;
    Term past = i > 0 ? node.optional(5 + i) : Term();
    parts.push_back(past ? concat({past.widen(), x}, 2) : x);
  }
  Attention attention{parts[0], parts[1], parts[2]};
  hideKeys(node, attention, node.optional(4),
           node.optional(6) ? node.input(6).dim(2) : node.builder.ints(0));
  return {attention.run(node), parts[1].castLike(node.input(0)),
          parts[2].castLike(node.input(0))};
}

static Terms convertGroupQueryAttention(Node &node) {
  GraphBuilder &builder = node.builder;
  node.refuseInputs(12);
  for (StringRef name : {"k_quant_type", "v_quant_type"})
    node.getChoice(name, {"NONE"});
  if (node.getFlag("sliding_window_cache") ||
      node.getFlag("kv_cache_bit_width"))
    refuse("a cache that slides or is quantised");
  for (StringRef name : {"qk_norm_epsilon", "qk_output", "rotary_interleaved"})
    node.ignore(name);
  int64_t heads = node.getCount("num_heads"),
          keyHeads = node.getCount("kv_num_heads");
  Terms parts =
      node.optional(1)
          ? Terms{splitHeads(node.input(0), heads),
                  splitHeads(node.input(1), keyHeads),
                  splitHeads(node.input(2), keyHeads)}
          : splitHeads(node.input(0), heads + 2 * keyHeads)
                .split(1, 3, builder.ints({heads, keyHeads, keyHeads}));

  // A first prompt is padded on the right, and later ones follow the past.
  Term length = parts[0].dim(2), total = node.input(6).toIndex().reshape(1),
       ends = node.input(5).toIndex().reshape({parts[0].dim(0), 1, 1, 1}) + 1;
  Term pastLengths = select(length != total, ends - length, 0),
       places = pastLengths + parts[0].positions(2);
  if (node.getFlag("do_rotary")) {
    Term given = node.optional(9),
         positions = given ? given : places.squeeze({1, 3});
    Term cos = node.input(7).gather(positions, 0),
         sin = node.input(8).gather(positions, 0);
    for (size_t i : {0, 1})
      parts[i] = rotateHeads(parts[i].widen(), cos, sin, cos.dim(2) * 2,
                             node.getFlag("rotary_interleaved"))
                     .castLike(parts[2]);
  }
  Term keys = builder.range(
      node.optional(3) ? maximum(total, node.input(3).dim(2)) : total);
  for (size_t i : {1, 2}) {
    // Past the new ones, a gather reads 0.
    Term steps = keys.unsqueeze(1) - pastLengths;
    parts[i] =
        parts[i].apply("gather", {steps.squeeze({1, 3}), builder.ints(2)},
                       builder.integer("batch_dims", 1));
    if (Term past = node.optional(2 + i))
      parts[i] = select(steps < 0, past.gather(keys, 2), parts[i]);
  }

  Attention attention{parts[0], parts[1], parts[2]};
  attention.cap = node.getFloat("softcap", 0);
  attention.isVisible = keys < ends;
  if (node.getFlag("causal", true))
    attention.isVisible = attention.isVisible & (keys <= places);
  if (int64_t size = node.getInt("local_window_size", -1); size >= 0)
    attention.isVisible =
        attention.isVisible & (places - keys < builder.ints(size));
  if (Term bias = node.optional(10))
    attention.addBias(bias.gather(keys, 3));
  if (node.getInt("smooth_softmax", 0) == 1)
    attention.sinks = parts[0].constant(0);
  if (Term sinks = node.optional(11))
    attention.sinks = sinks.along(1, parts[0]);
  return {attention.run(node), parts[1], parts[2]};
}

static Terms convertRotaryEmbedding(Node &node) {
  if (node.getFlag("is_packed_batching") || node.getFloat("scale", 1) != 1)
    refuse("packed batches, and a scale");
  Term input = node.input(0).ofRank(3, 4), positions = node.input(1),
       cached = node.input(2).ofRank(2).dim(1) * 2;
  Term x = input.widen();
  bool hasHeadCount = node.getInt("num_heads", 0) != 0;
  if (input.rank() == 3)
    x = splitHeads(x, hasHeadCount ? IntList(node.getCount("num_heads"))
                                   : IntList(x.dim(2) / cached));
  // A single position is that of the first token.
  if (positions.rank() < 2)
    positions =
        (positions.toIndex() + node.builder.range(x.dim(2))).unsqueeze(0);
  Term width = node.getInt("rotary_embedding_dim", 0)
                   ? node.builder.ints(node.getCount("rotary_embedding_dim"))
                   : x.dim(3);
  Term y = rotateHeads(x, node.input(2).gather(positions, 0),
                       node.input(3).gather(positions, 0), width,
                       node.getFlag("interleaved"));
  return (input.rank() == 3 ? mergeHeads(y) : y).castLike(input);
}

void addAttentionContrib(ConversionTable &table) {
  table["com.microsoft::Attention"] = convertAttention;
  table["com.microsoft::GroupQueryAttention"] = convertGroupQueryAttention;
  table["com.microsoft::MultiHeadAttention"] = convertMultiHeadAttention;
  table["com.microsoft::RotaryEmbedding"] = convertRotaryEmbedding;
}

} // namespace mps::onnx
