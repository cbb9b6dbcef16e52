// State, control flow, and a classifier's last step.

#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static Results convertWhileLoop(Call &call) {
  auto test = [&](ArrayRef<Tensor> values) {
    Results outputs = call.inlineBlock(0, values);
    require(outputs.size() == 1, "needs one condition");
    return outputs.front();
  };
  Results initial = call.inputs("loop_vars");
  return buildLoop(call.emitter, {}, test(initial), initial,
                   [&](Tensor, Tensor, ArrayRef<Tensor> carried) {
                     Results next = call.inlineBlock(1, carried);
                     require(next.size() == carried.size(),
                             "the body needs an output for each input");
                     return Trip{test(next), next, {}};
                   });
}

static Results convertClassify(Call &call) {
  call.ignore("classes");
  call.warn("a classifier's label is given as the index of its class, and its "
            "dictionary as a vector of probabilities");
  Emitter &emitter = call.emitter;
  Tensor probabilities = call.input("probabilities").reshape({-1});
  return {emitter.emit("reduction_argmax", {probabilities, emitter.integers(0)},
                       {}, getSi32(emitter.getContext()))[0],
          probabilities};
}

void addStructure(ConversionTable &table) {
  table["classify"] = convertClassify;
  table["cond"] = [](Call &call) {
    return buildIf(call.input("pred"), [&](bool isTrue) {
      return call.inlineBlock(isTrue ? 0 : 1);
    });
  };
  table["identity"] = [](Call &call) { return call.input(); };
  table["read_state"] = [](Call &call) {
    return call.getVariable("input").apply("read_variable");
  };
  table["while_loop"] = convertWhileLoop;
  table["write_state"] = [](Call &call) -> Results {
    return call.emitter.emit("assign_variable",
                             {call.getVariable("input"), call.input("data")},
                             {}, {});
  };
}

} // namespace mps::coreml
