#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/Onnx/Sequence.h"

using namespace mlir;

namespace mps::onnx {

static Terms convertIf(Node &node) {
  node.ignore("then_branch");
  node.ignore("else_branch");
  auto convertBranch = [&](bool isTrue) {
    return node.inlineGraph(isTrue ? "then_branch" : "else_branch", {});
  };
  // A sequence then stays a list.
  if (node.input(0).getIntegers().value_or(Shape()).size() == 1)
    return buildIf(node.builder, node.input(0), convertBranch);
  SequenceCarrier carrier(node.getSource());
  return carrier.restore(buildIf(node.builder, node.input(0), [&](bool isTrue) {
    return carrier.flatten(convertBranch(isTrue));
  }));
}

static Trip divide(Term condition, ArrayRef<Term> outputs,
                   size_t carriedCount) {
  require(outputs.size() >= carriedCount, "the body has too few outputs");
  require(llvm::none_of(outputs.drop_front(carriedCount), Sequence::isHeldBy),
          "cannot scan a sequence");
  return {condition, Terms(outputs.take_front(carriedCount)),
          Terms(outputs.drop_front(carriedCount))};
}

static Terms convertLoop(Node &node) {
  SequenceCarrier carrier(node.getSource());
  ArrayRef<Term> initial = node.inputs(2);
  return carrier.restore(buildLoop(
      node.builder, node.optional(0), node.optional(1),
      carrier.flatten(initial),
      [&](Term index, Term condition, ArrayRef<Term> carried) {
        Terms arguments = {index, condition};
        arguments.append(carrier.restore(carried));
        Terms outputs = node.inlineGraph("body", arguments);
        require(!outputs.empty(), "the body has no condition");
        Trip trip = divide(outputs[0], ArrayRef<Term>(outputs).drop_front(),
                           initial.size());
        trip.carried = carrier.flatten(trip.carried);
        return trip;
      }));
}

static Terms convertScan(Node &node) {
  if (node.opset < 9)
    refuse("the batched form of opset 8");
  size_t inputCount = node.getCount("num_scan_inputs");
  require(inputCount <= node.inputs().size(), "has too few inputs");
  ArrayRef<Term> initial = node.inputs().drop_back(inputCount);
  auto getEntry = [&](StringRef name, size_t index) {
    Shape list = node.getInts(name, Shape(index + 1, 0));
    require(index < list.size(), "the attribute '" + name + "' is too short");
    return list[index];
  };
  auto orient = [&](Term x, StringRef name, size_t index) {
    return getEntry(name, index) ? x.reverse(0) : x;
  };
  Terms sequences;
  for (auto [i, x] : llvm::enumerate(node.inputs().take_back(inputCount)))
    sequences.push_back(orient(x.moveAxis(getEntry("scan_input_axes", i), 0),
                               "scan_input_directions", i));

  Terms results =
      buildLoop(node.builder, sequences[0].dim(0), {}, initial,
                [&](Term index, Term, ArrayRef<Term> carried) {
                  // The state of a scan keeps its shape.
                  Terms arguments;
                  for (auto [state, first] : llvm::zip(carried, initial))
                    arguments.push_back(state.reshape(first.dims()));
                  for (Term sequence : sequences)
                    arguments.push_back(sequence.gather(index, 0));
                  Terms outputs = node.inlineGraph("body", arguments);
                  require(llvm::none_of(outputs, Sequence::isHeldBy),
                          "cannot carry a sequence");
                  return divide({}, outputs, carried.size());
                });
  for (auto [i, y] : llvm::enumerate(
           MutableArrayRef<Term>(results).drop_front(initial.size())))
    y = orient(y, "scan_output_directions", i)
            .moveAxis(0, getEntry("scan_output_axes", i));
  return results;
}

void addControlFlow(ConversionTable &table) {
  table["If"] = convertIf;
  table["Loop"] = convertLoop;
  table["Scan"] = convertScan;
}

} // namespace mps::onnx
