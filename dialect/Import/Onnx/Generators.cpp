// Ops that make a tensor from its description.

#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

static Results convertConstant(Node &node) {
  for (StringRef name :
       {"value", "value_float", "value_floats", "value_int", "value_ints"})
    if (node.has(name))
      return node.getTensor(name);
  refuse("a sparse or string value");
}

static Results convertConstantOfShape(Node &node) {
  Tensor value = node.has("value")
                     ? node.getTensor("value").reshape({})
                     : node.emitter.number(0, node.emitter.getF32Type());
  return value.broadcast({node.input(0)});
}

static Results convertEyeLike(Node &node) {
  Tensor x = node.input(0).ofRank(2);
  return (x.positions(1) - x.positions(0) ==
          node.emitter.integers(node.getInt("k", 0)))
      .cast(node.getType("dtype", x.type()));
}

static Results convertRange(Node &node) {
  node.ignore("stash_type");
  return makeRange(node.input(0), node.input(1), node.input(2))
      .castLike(node.input(0));
}

void addGenerators(ConversionTable &table) {
  table["Constant"] = convertConstant;
  table["ConstantOfShape"] = convertConstantOfShape;
  table["EyeLike"] = convertEyeLike;
  table["Range"] = convertRange;
}

} // namespace mps::onnx
