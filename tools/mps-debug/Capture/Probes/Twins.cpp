#include "tools/mps-debug/Capture/Probes/Twins.h"

#include "dialect/IR/ElementTypes.h"
#include "dialect/Support/Errors.h"
#include "tools/Common/Literal.h"
#include "tools/mps-debug/Weights.h"

using namespace mlir;

namespace mps::debug::capture {

TensorSpec getSpec(const Port &port) {
  return {toElementType(port.type),
          cast<ShapedType>(port.type).getShape().vec()};
}

/// `change` is "@SHAPE", "^ORDER" of equal blocks of rows, or empty.
static Tensor rearrange(const Tensor &tensor, StringRef change) {
  TensorSpec spec = tensor.getSpec();
  std::string bytes(tensor.view().getBytes());
  if (change.consume_front("@")) {
    spec.shape = takeOrThrow(parseShape(change));
  } else if (change.consume_front("^")) {
    std::vector<int64_t> order = takeOrThrow(parseShape(change));
    size_t size = bytes.size() / order.size();
    bytes.clear();
    for (int64_t block : order)
      bytes += tensor.view().getBytes().substr(block * size, size);
  }
  return Tensor::fromBytes(spec, bytes);
}

Twin::Twin(const Words &words, FunctionOpInterface probe, ElementType integer)
    : signature(getSignature(probe)), op(words.front()) {
  Operation *original =
      probe.front().getTerminator()->getOperand(0).getDefiningOp();
  for (StringRef word : llvm::drop_begin(words)) {
    if (word.consume_front("+")) {
      unusedResults.push_back(makeTensor(word).getSpec());
      continue;
    }
    Argument &argument = arguments.emplace_back();
    if (llvm::isAlpha(word.front()))
      std::tie(argument.parameter, word) = word.split('=');
    if (unsigned index = 0;
        word.consume_front("$") && !word.consumeInteger(10, index)) {
      Value operand = original->getOperand(index);
      if (auto input = dyn_cast<BlockArgument>(operand))
        argument.input = signature.arguments[input.getArgNumber()].name;
      else
        argument.constant = rearrange(
            takeOrThrow(readHeldValue(operand.getDefiningOp())), word);
    } else if (llvm::isAlpha(word.front()) && word != "true" &&
               word != "false") {
      argument.text = word;
    } else if (word != "_") {
      argument.constant = makeTensor(word, 0, integer);
    }
  }
  if (llvm::any_of(arguments,
                   [](const Argument &given) { return !given.input.empty(); }))
    return;
  for (auto [index, port] : llvm::enumerate(signature.arguments)) {
    StringRef parameter = index == 0 ? "x" : "y";
    arguments.insert(arguments.begin() + static_cast<ptrdiff_t>(index),
                     {llvm::isUpper(op.front()) ? "" : parameter, port.name});
  }
}

} // namespace mps::debug::capture
