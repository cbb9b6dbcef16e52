// Ops that make a tensor from its description.

#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

static Terms convertConstant(Node &node) {
  for (StringRef name :
       {"value", "value_float", "value_floats", "value_int", "value_ints"})
    if (node.has(name))
      return node.getTensor(name);
  refuse("a sparse or string value");
}

static Terms convertConstantOfShape(Node &node) {
  Term value = node.has("value")
                   ? node.getTensor("value").reshape({})
                   : node.builder.scalar(0, node.builder.getF32Type());
  return value.broadcast({node.input(0)});
}

static Terms convertEyeLike(Node &node) {
  Term x = node.input(0).ofRank(2);
  return (x.positions(1) - x.positions(0) ==
          node.builder.ints(node.getInt("k", 0)))
      .cast(node.getType("dtype", x.type()));
}

static Terms convertRange(Node &node) {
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
