// Reductions, scans and sorting.

#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static Reducer readReducer(Call &call) {
  return {call.builder.ints(
              call.getInts("axes", axesBetween(0, call.input().rank()))),
          call.getFlag("keep_dims")};
}

static Term getAxis(Call &call, int64_t fallback) {
  return call.builder.ints(call.getInt("axis", fallback));
}

static constexpr std::pair<StringRef, StringRef> plainReductions[] = {
    {"reduce_max", "max"},
    {"reduce_mean", "mean"},
    {"reduce_min", "min"},
    {"reduce_prod", "product"},
    {"reduce_sum", "sum"}};

static constexpr std::pair<StringRef, Reducer::Formula> formulas[] = {
    {"reduce_l1_norm", &Reducer::l1Norm},
    {"reduce_l2_norm", &Reducer::l2Norm},
    {"reduce_log_sum", &Reducer::logSum},
    {"reduce_log_sum_exp", &Reducer::logSumExp},
    {"reduce_sum_square", &Reducer::sumOfSquares}};

static Term findExtreme(Call &call, StringRef kind) {
  call.ignore("output_dtype");
  return Reducer{getAxis(call, -1), call.getFlag("keep_dims")}(kind,
                                                               call.input());
}

static Terms convertTopK(Call &call) {
  GraphBuilder &builder = call.builder;
  Term x = call.input();
  call.ignore("sort");
  call.ignore("output_indices_dtype");
  Term count = call.has("k") ? call.input("k") : builder.ints(1);
  if (isConstantInts(count) && call.getInt("k", 1) == -1)
    count = x.dim(call.getInt("axis", -1));
  Terms results = builder.emit(call.getFlag("ascending") ? "bottom_k" : "top_k",
                               {x, getAxis(call, -1), count}, {},
                               {x.type(), getSi32(builder.getContext())});
  if (!call.getFlag("return_indices", true))
    results.pop_back();
  return results;
}

void addReductions(ConversionTable &table) {
  for (auto row : plainReductions)
    table[row.first] = [row](Call &call) {
      return readReducer(call)(row.second, call.input());
    };
  for (auto row : formulas)
    table[row.first] = [row](Call &call) {
      return std::invoke(row.second, readReducer(call), call.input().widen());
    };
  table["argsort"] = [](Call &call) {
    call.ignore("output_dtype");
    return call.input().apply(
        "arg_sort", getAxis(call, -1),
        call.builder.flag("descending", !call.getFlag("ascending")));
  };
  table["cumsum"] = [](Call &call) {
    return call.input().apply(
        "cumulative_sum", getAxis(call, 0),
        {call.builder.flag("exclusive", call.getFlag("exclusive")),
         call.builder.flag("reverse", call.getFlag("reverse"))});
  };
  table["reduce_argmax"] = [](Call &call) {
    return findExtreme(call, "argmax");
  };
  table["reduce_argmin"] = [](Call &call) {
    return findExtreme(call, "argmin");
  };
  table["topk"] = convertTopK;
}

} // namespace mps::coreml
