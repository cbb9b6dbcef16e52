// Reductions, scans and sorting.

#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static Tensor getAxes(Call &call) {
  return call.emitter.integers(
      call.getInts("axes", axesBetween(0, call.input().rank())));
}

static Tensor getAxis(Call &call, int64_t fallback) {
  return call.emitter.integers(call.getInt("axis", fallback));
}

static SmallVector<NamedAttribute> getKeeping(Call &call) {
  if (call.getFlag("keep_dims"))
    return {call.emitter.flag("keep_dims")};
  return {};
}

static Tensor reduce(Call &call, StringRef mnemonic, Tensor x) {
  SmallVector<NamedAttribute> attributes = getKeeping(call);
  if (x.isFloat() && (mnemonic == "max" || mnemonic == "min"))
    attributes.push_back(call.emitter.flag("propagate_nans"));
  return x.apply(("reduction_" + mnemonic).str(), getAxes(call), attributes);
}

static constexpr std::pair<StringRef, StringRef> plainReductions[] = {
    {"reduce_max", "max"},
    {"reduce_mean", "mean"},
    {"reduce_min", "min"},
    {"reduce_prod", "product"},
    {"reduce_sum", "sum"}};

/// Each takes `x`, in f32 if that is a narrower float.
static constexpr std::pair<StringRef, Tensor (*)(Call &, Tensor)> formulas[] = {
    {"reduce_l1_norm",
     [](Call &call, Tensor x) {
       return reduce(call, "sum", x.apply("absolute"));
     }},
    {"reduce_l2_norm",
     [](Call &call, Tensor x) {
       return reduce(call, "sum", x * x).apply("square_root");
     }},
    {"reduce_log_sum",
     [](Call &call, Tensor x) {
       return reduce(call, "sum", x).apply("logarithm");
     }},
    {"reduce_log_sum_exp",
     [](Call &call, Tensor x) {
       return logSumExp(x, getAxes(call), getKeeping(call));
     }},
    {"reduce_sum_square",
     [](Call &call, Tensor x) { return reduce(call, "sum", x * x); }}};

static Results findIndices(Call &call, StringRef mnemonic,
                           Attributes attributes) {
  call.ignore("output_dtype");
  return call.emitter.emit(mnemonic, {call.input(), getAxis(call, -1)},
                           attributes, getSi32(call.emitter.getContext()));
}

static Results convertTopK(Call &call) {
  Emitter &emitter = call.emitter;
  Tensor x = call.input();
  call.ignore("sort");
  call.ignore("output_indices_dtype");
  Tensor count = call.has("k") ? call.input("k") : emitter.integers(1);
  if (isConstantInts(count.getValue()) && call.getInt("k", 1) == -1)
    count = x.dim(call.getInt("axis", -1));
  Results results =
      emitter.emit(call.getFlag("ascending") ? "bottom_k" : "top_k",
                   {x, getAxis(call, -1), count}, {},
                   {x.type(), getSi32(emitter.getContext())});
  if (!call.getFlag("return_indices", true))
    results.pop_back();
  return results;
}

void addReductions(ConversionTable &table) {
  for (auto row : plainReductions)
    table[row.first] = [row](Call &call) {
      return reduce(call, row.second, call.input());
    };
  for (auto row : formulas)
    table[row.first] = [row](Call &call) {
      return row.second(call, call.input().widen());
    };
  table["argsort"] = [](Call &call) {
    return findIndices(
        call, "arg_sort",
        call.emitter.flag("descending", !call.getFlag("ascending")));
  };
  table["cumsum"] = [](Call &call) {
    return call.input().apply(
        "cumulative_sum", getAxis(call, 0),
        {call.emitter.flag("exclusive", call.getFlag("exclusive")),
         call.emitter.flag("reverse", call.getFlag("reverse"))});
  };
  table["reduce_argmax"] = [](Call &call) {
    return findIndices(call, "reduction_argmax", getKeeping(call));
  };
  table["reduce_argmin"] = [](Call &call) {
    return findIndices(call, "reduction_argmin", getKeeping(call));
  };
  table["topk"] = convertTopK;
}

} // namespace mps::coreml
