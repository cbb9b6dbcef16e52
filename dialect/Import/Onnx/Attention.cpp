#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

Term splitHeads(Term x, const IntList &headCount) {
  Term count = x.getBuilder().ints(headCount);
  return x.ofRank(3)
      .reshape({x.dims(0, 2), count, x.dim(2) / count})
      .moveAxis(2, 1);
}

Term mergeHeads(Term x) {
  return x.moveAxis(1, 2).reshape({x.dim(0), x.dim(2), x.dim(1) * x.dim(3)});
}

Term getScoreScale(Node &node, Term heads) {
  float scale = node.getFloat("scale", 0);
  return scale != 0
             ? heads.constant(scale)
             : heads.dim(-1).castLike(heads).apply("reciprocal_square_root");
}

/// Repeats each head in place, until there are `count`.
static Term repeatHeads(Term x, Term count) {
  if ((x.dim(1) == count).getIntegers() == Shape{1})
    return x;
  return x.gather(x.getBuilder().range(count) / (count / x.dim(1)), 1);
}

/// What Attention adds to its scores, or null.
static Term getAttentionBias(Node &node, Term query, Term key) {
  Term bias;
  auto allowOnly = [&](Term isAllowed) {
    Term term = select(isAllowed, query.constant(0), -infinity);
    bias = bias ? bias + term : term;
  };
  if (Term mask = node.optional(3)) {
    if (mask.type().isInteger(1))
      allowOnly(mask);
    else
      bias = mask.castLike(query);
    Term missing = atLeast(key.dim(2) - mask.dim(-1), 0);
    if (missing.getIntegers() != Shape{0})
      bias = bias.pad(-1, 0, missing, -infinity);
  }

  Term keyPosition = node.builder.range(key.dim(2));
  Term queryPosition = query.positions(2);
  if (Term past = node.optional(4))
    queryPosition = queryPosition + past.dim(2);
  if (Term lengths = node.optional(6)) {
    require(!node.optional(4), "has both a past and nonpad_kv_seqlen");
    queryPosition = queryPosition + lengths.along(0, query) - query.dim(2);
    allowOnly(keyPosition < lengths.along(0, query));
  }
  if (node.getFlag("is_causal"))
    allowOnly(keyPosition <= queryPosition);
  if (int64_t size = node.getInt("left_window_size", -1); size >= 0)
    allowOnly(queryPosition - keyPosition <= node.builder.ints(size));
  if (int64_t size = node.getInt("right_window_size", -1); size >= 0)
    allowOnly(keyPosition - queryPosition <= node.builder.ints(size));
  return bias;
}

static Terms convertAttention(Node &node) {
  Term query = node.input(0).ofRank(3, 4), key = node.input(1),
       value = node.input(2);
  bool isPacked = query.rank() == 3;
  for (StringRef name : {"q_num_heads", "kv_num_heads", "softmax_precision"})
    node.ignore(name);
  if (isPacked) {
    query = splitHeads(query, node.getCount("q_num_heads"));
    key = splitHeads(key, node.getCount("kv_num_heads"));
    value = splitHeads(value, node.getCount("kv_num_heads"));
  }
  if (node.optional(4) || node.optional(5)) {
    key = concat({node.input(4), key}, 2);
    value = concat({node.input(5), value}, 2);
  }

  query = query.widen();
  Term scale =
      node.has("scale")
          ? query.constant(node.getFloat("scale"))
          : query.dim(3).castLike(query).apply("reciprocal_square_root");
  Terms stages = {matmul(query * scale,
                         repeatHeads(key.ofRank(4).widen(), query.dim(1)),
                         /*transposeLhs=*/false, /*transposeRhs=*/true)};
  float cap = node.getFloat("softcap", 0);
  stages.push_back(cap > 0 ? (stages[0] / cap).apply("tanh") * cap : stages[0]);
  Term bias = getAttentionBias(node, query, key);
  stages.push_back(bias ? stages[1] + bias : stages[1]);
  stages.push_back(stages[2].softmax(-1));
  // A query that may see no key gives zeros.
  if (bias)
    stages[3] =
        select(bias.reduce("reduction_max", -1) != -infinity, stages[3], 0);

  Term y =
      matmul(stages[3], repeatHeads(value.ofRank(4).widen(), query.dim(1)));
  int64_t mode = node.getInt("qk_matmul_output_mode", 0);
  require(mode >= 0 && mode <= 3, "qk_matmul_output_mode is out of range");
  return {(isPacked ? mergeHeads(y) : y).castLike(node.input(0)), key, value,
          stages[mode].castLike(node.input(0))};
}

static Terms convertLinearAttention(Node &node) {
  GraphBuilder &builder = node.builder;
  node.ignore("chunk_size");
  int64_t queryHeads = node.getCount("q_num_heads"),
          keyHeads = node.getCount("kv_num_heads");
  int64_t stateHeads =
      node.getInt("v_num_heads", 0) ? node.getCount("v_num_heads") : keyHeads;
  Term outputHeads = builder.ints(std::max(queryHeads, stateHeads));
  Term query =
      repeatHeads(splitHeads(node.input(0).widen(), queryHeads), outputHeads);
  Term key = repeatHeads(splitHeads(node.input(1).widen(), keyHeads),
                         builder.ints(stateHeads));
  Term value = splitHeads(node.input(2).widen(), stateHeads);
  StringRef rule = node.getChoice("update_rule",
                                  {"gated_delta", "gated", "delta", "linear"});
  Term decay, rate;
  if (rule.starts_with("gated"))
    decay = splitHeads(node.input(4).widen().apply("exponent"), stateHeads);
  if (rule.ends_with("delta"))
    rate = node.input(5).widen().ofRank(3).moveAxis(2, 1).unsqueeze(3);
  Term past = node.optional(3);
  Term initial = past ? past.widen()
                      : key.constant(0).broadcast(
                            {key.dims(0, 2), key.dim(3), value.dim(3)});

  Terms results = buildLoop(
      node.builder, query.dim(2), {}, initial,
      [&](Term index, Term, ArrayRef<Term> carried) {
        auto getRow = [&](Term x) { return x.gather(index.unsqueeze(0), 2); };
        Term state = carried[0], update = getRow(value);
        if (decay)
          state = state * getRow(decay).moveAxis(3, 2);
        if (rate)
          update = getRow(rate) * (update - matmul(getRow(key), state));
        state = state + getRow(key).moveAxis(3, 2) * update;
        Trip trip{
            {},
            state,
            matmul(getRow(query), repeatHeads(state, outputHeads)).squeeze(2)};
        if (node.wants(2))
          trip.scanned.push_back(state);
        return trip;
      });
  Term y = results[1]
               .reshape({query.dim(2), query.dims(0, 2), value.dim(3)})
               .moveAxis(0, 2) *
           getScoreScale(node, key);
  Type stateType = (past ? past : node.input(0)).type();
  return {mergeHeads(y).castLike(node.input(0)), results[0].cast(stateType),
          node.wants(2) ? results[2]
                              .reshape({query.dim(2), initial.dims()})
                              .moveAxis(0, 1)
                              .cast(stateType)
                        : Term()};
}

Term rotateHeads(Term x, Term cos, Term sin, Term width, bool isInterleaved) {
  Term half = width / 2;
  cos = cos.widen().slice(-1, 0, half).unsqueeze(1);
  sin = sin.widen().slice(-1, 0, half).unsqueeze(1);
  Term real = isInterleaved ? x.slice(3, 0, width, 2) : x.slice(3, 0, half);
  Term imaginary =
      isInterleaved ? x.slice(3, 1, width, 2) : x.slice(3, half, width);
  int64_t pairAxis = isInterleaved ? 4 : 3;
  Term rotated = concat({(real * cos - imaginary * sin).unsqueeze(pairAxis),
                         (real * sin + imaginary * cos).unsqueeze(pairAxis)},
                        pairAxis);
  return concat(
      {rotated.reshape({x.dims(0, 3), width}), x.slice(3, width, INT64_MAX)},
      3);
}

static Terms convertRotaryEmbedding(Node &node) {
  Term input = node.input(0).ofRank(3, 4);
  node.ignore("num_heads");
  Term x = input.rank() == 3
               ? splitHeads(input.widen(), node.getCount("num_heads"))
               : input.widen();
  Term width = node.getInt("rotary_embedding_dim", 0)
                   ? node.builder.ints(node.getCount("rotary_embedding_dim"))
                   : x.dim(3);
  auto readCache = [&](size_t index) {
    Term cache = node.input(index), positions = node.optional(3);
    return positions ? cache.gather(positions, 0) : cache;
  };
  Term y = rotateHeads(x, readCache(1), readCache(2), width,
                       node.getFlag("interleaved"));
  return (input.rank() == 3 ? mergeHeads(y) : y).castLike(input);
}

void addAttention(ConversionTable &table) {
  table["Attention"] = convertAttention;
  table["LinearAttention"] = convertLinearAttention;
  table["RotaryEmbedding"] = convertRotaryEmbedding;
}

} // namespace mps::onnx
