#include "dialect/Import/CoreML/RecurrentLoop.h"

#include "dialect/Import/ControlFlow.h"

using namespace mlir;

namespace mps::coreml {

static Term limit(Term x, double magnitude) {
  return magnitude == infinity
             ? x
             : clip(x, x.constant(-magnitude), x.constant(magnitude));
}

static Term activate(StringRef name, Term x) {
  if (name == "hard_sigmoid")
    return hardSigmoid(x, 0.2, 0.5);
  if (name == "lecun_tanh")
    return (x * (2.0 / 3)).apply("tanh") * 1.7159;
  return name == "linear" ? x : x.apply(name);
}

/// `inputs` is this step's projected input. Gives the next state and cell.
static Terms advance(const Cell &cell, Term inputs, ArrayRef<Term> carried) {
  Term state = carried[0];
  auto fire = [&](StringRef name, Term x) {
    return activate(name, limit(x, cell.gateLimit));
  };
  auto project = [](Term x, Term weight) {
    return matmul(x, weight, false, true);
  };
  if (cell.mnemonic == "singlegate_rnn")
    return fire(cell.output, inputs + project(state, cell.weight));

  if (cell.mnemonic == "gru") {
    Terms parts = inputs.split(1, 3, {}), weights = cell.weight.split(0, 3, {});
    Term reset = fire(cell.gate, parts[0] + project(state, weights[0]));
    Term update = fire(cell.gate, parts[2] + project(state, weights[2]));
    return (1 - update) * fire(cell.output,
                               parts[1] + project(state * reset, weights[1])) +
           update * state;
  }

  Terms sums = (inputs + project(state, cell.weight)).split(1, 4, {});
  auto openGate = [&](int64_t i, Term memory) {
    return fire(cell.gate,
                cell.peepholes
                    ? sums[i] + memory * cell.peepholes.reshape({3, -1}).at(i)
                    : sums[i]);
  };
  Term input = openGate(0, carried[1]);
  Term forget = cell.isCoupled ? 1 - input : openGate(1, carried[1]);
  Term memory =
      limit(carried[1] * forget + input * fire(cell.candidate, sums[3]),
            cell.cellLimit);
  return {openGate(2, memory) * activate(cell.output, memory), memory};
}

Terms runCells(importer::ImportBuilder &builder, const Cell &cell, Term x,
               ArrayRef<Term> initial) {
  Term projected = matmul(x.toF32(), cell.inputWeight, false, true);
  if (cell.bias)
    projected = projected + cell.bias;
  Terms results = importer::buildLoop(
      builder, x.dim(0), {},
      llvm::map_to_vector(initial, std::mem_fn(&Term::toF32)),
      [&](Term step, Term, ArrayRef<Term> carried) {
        Terms next = advance(cell, projected.gather(step, 0), carried);
        return importer::Trip{{}, next, next[0]};
      });
  // The loop does not show how many steps it gives.
  Terms steps =
      results.back().reshape({x.dim(0), results[0].dims()}).castLike(x);
  if (initial.size() == 2)
    steps.push_back(results[1].unsqueeze(0).castLike(x));
  return steps;
}

} // namespace mps::coreml
