#include "dialect/IR/FourierOps.h"
#include "lowering/Conversion/Combiners.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"

using namespace mlir;

namespace mps {

static Value lowerTransform(LoweringBuilder &builder,
                            FastFourierTransformOp op) {
  Type working = ComplexType::get(builder.getF32Type());
  Value x = builder.mapOperands(
      shapeOf(op), op.getInput(), [&](ArrayRef<Scalar> element) {
        return convertElement(element[0], elementTypeOf(op.getInput()),
                              working);
      });
  Shape axes = *getAxes(op, op.getAxes(), rankOf(op));
  double size = 1;
  for (int64_t axis : axes) {
    x = builder.reshape(x, foldAround(shapeOf(op), axis));
    x = builder.callPrimitive(
        builder.getAttr<sched::FourierAttr>(op.getInverse()), x, x.getType());
    size *= static_cast<double>(shapeOf(op)[axis]);
  }

  FFTScalingMode mode = op.getScalingMode();
  double divisor = mode == FFTScalingMode::SIZE      ? size
                   : mode == FFTScalingMode::UNITARY ? std::sqrt(size)
                                                     : 1;
  return builder.map(shapeOf(op), builder.reshape(x, shapeOf(op)),
                     [&](ArrayRef<Scalar> z) {
                       return ComplexScalar::unpack(z[0], working)
                           .scale(1 / divisor)
                           .pack(elementTypeOf(op));
                     });
}

void addFourierLowerings(LoweringTable &table) { table.add(lowerTransform); }

} // namespace mps
