#include "tools/Common/Running/Generation.h"

#include "dialect/IR/ElementTypes.h"
#include "dialect/Support/Errors.h"
#include "kernels/Base/Allocation.h"
#include "runtime/Io/Elements.h"
#include "tools/Common/Running/Binding.h"

#include <random>

using namespace llvm;

namespace mps {

static Tensor generate(const TensorSpec &spec, uint64_t seed) {
  Tensor tensor(spec);
  // The standard fixes the engine's output, but not that of its distributions.
  std::mt19937_64 engine(seed);
  auto draw = [&] {
    uint64_t bits = engine();
    return isFloat(spec.type) ? (static_cast<Number>(bits >> 40) * 0x1p-23) - 1
                              : static_cast<Number>(bits >> 63);
  };
  for (size_t i = 0, count = spec.getElementCount(); i < count; ++i)
    setElement(tensor, i,
               ComplexNumber{draw(), isComplex(spec.type) ? draw() : 0});
  return tensor;
}

static Expected<std::vector<int64_t>>
chooseShape(const Port &port, ArrayRef<NamedShape> shapes, Console &console) {
  for (const auto &[name, shape] : reverse(shapes))
    if (name == port.name || name == port.feature.getAlias())
      return shape;
  auto type = dyn_cast<mlir::RankedTensorType>(port.type);
  std::vector<int64_t> shape =
      type ? type.getShape().vec() : std::vector<int64_t>();
  std::ranges::replace_if(shape, mlir::ShapedType::isDynamic, 1);
  if (port.feature.checkShape(port.name, shape)) {
    console.note("'" + port.name +
                 "' has the first shape that the model allows; choose another "
                 "with --shape " +
                 port.name + "=DIMS");
    return *port.feature.getFirstShape();
  }
  if (!type)
    return makeInputError("the input '" + port.name +
                          "' has no rank; give it one with --shape " +
                          port.name + "=DIMS");
  if (!type.hasStaticShape())
    console.note("the dynamic extents of '" + port.name +
                 "' are set to 1; choose others with --shape " + port.name +
                 "=DIMS");
  return shape;
}

Expected<std::vector<NamedTensor>> generateInputs(const Signature &signature,
                                                  ArrayRef<NamedShape> shapes,
                                                  uint64_t seed,
                                                  Console &console) {
  for (const NamedShape &shape : shapes)
    if (Error error = findArgument(signature, shape.first).takeError())
      return error;
  if (!signature.arguments.empty())
    console.note("no inputs are given, so they are generated with seed " +
                 Twine(seed));
  std::vector<TensorSpec> specs;
  double byteCount = 0;
  for (const Port &port : signature.arguments) {
    Expected<std::vector<int64_t>> shape = chooseShape(port, shapes, console);
    if (!shape)
      return shape.takeError();
    specs.push_back({toElementType(port.type), std::move(*shape)});
    byteCount += static_cast<double>(specs.back().getByteCount());
  }
  // Filling the first ones could take minutes.
  checkTotalMemory(byteCount);

  // Each input has its own stream, so the shape of one does not change another.
  std::mt19937_64 seeds(seed);
  std::vector<NamedTensor> inputs;
  for (auto [port, spec] : zip(signature.arguments, specs))
    inputs.push_back({port.name, generate(spec, seeds())});
  return inputs;
}

} // namespace mps
