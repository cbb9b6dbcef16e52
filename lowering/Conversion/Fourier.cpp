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
      extentsOf(op), op.getInput(), [&](ArrayRef<Scalar> element) {
        return convertElement(element[0], elementTypeOf(op.getInput()),
                              working);
      });
  Shape axes = *getAxes(op, op.getAxes(), rankOf(op));

  for (int64_t axis : axes) {
    x = builder.reshape(x, foldAround(extentsOf(op), axis));
    x = builder.callPrimitive(
        builder.getAttr<sched::FourierAttr>(op.getInverse()), x, x.getType());
  }

  FFTScalingMode mode = op.getScalingMode();
  return builder.map(
      extentsOf(op), builder.reshape(x, extentsOf(op)),
      [&](ArrayRef<Scalar> z) {
        auto sum = ComplexScalar::unpack(z[0], working);
        Scalar size =
            sum.re.constantOf(mode == FFTScalingMode::NONE
                                  ? Extent(1)
                                  : extentsOf(op).pick(axes).getProduct());
        return sum
            .scale(1 / (mode == FFTScalingMode::UNITARY ? sqrt(size) : size))
            .pack(elementTypeOf(op));
      });
}

void addFourierLowerings(LoweringTable &table) { table.add(lowerTransform); }

} // namespace mps
