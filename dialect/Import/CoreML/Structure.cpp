// State, control flow, and a classifier's last step.

#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static Terms convertWhileLoop(Call &call) {
  auto test = [&](ArrayRef<Term> values) {
    Terms outputs = call.inlineBlock(0, values);
    require(outputs.size() == 1, "needs one condition");
    return outputs.front();
  };
  Terms initial = call.inputs("loop_vars");
  return buildLoop(call.builder, {}, test(initial), initial,
                   [&](Term, Term, ArrayRef<Term> carried) {
                     Terms next = call.inlineBlock(1, carried);
                     require(next.size() == carried.size(),
                             "the body needs an output for each input");
                     return Trip{test(next), next, {}};
                   });
}

static Terms convertClassify(Call &call) {
  call.ignore("classes");
  Term probabilities = call.input("probabilities").reshape(-1);
  return {probabilities.apply("reduction_argmax", call.builder.ints(0)),
          probabilities};
}

void addStructure(ConversionTable &table) {
  table["classify"] = convertClassify;
  table["cond"] = [](Call &call) {
    return buildIf(call.builder, call.input("pred"), [&](bool isTrue) {
      return call.inlineBlock(isTrue ? 0 : 1);
    });
  };
  table["identity"] = [](Call &call) { return call.input(); };
  table["read_state"] = [](Call &call) {
    return call.getVariable("input").apply("read_variable");
  };
  table["while_loop"] = convertWhileLoop;
  table["write_state"] = [](Call &call) -> Terms {
    return call.builder.emit("assign_variable",
                             {call.getVariable("input"), call.input("data")},
                             {}, {});
  };
}

} // namespace mps::coreml
