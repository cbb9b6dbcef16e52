#include "dialect/Import/StableHlo/Types.h"
#include "dialect/IR/ElementTypes.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps::stablehlo {

/// Null for one that the dialect lacks.
static Type findElement(Type type, Builder &builder) {
  Type found;
  if (isa<quant::UniformQuantizedType, quant::UniformQuantizedPerAxisType>(
          type)) {
    auto quantized = cast<quant::QuantizedType>(type);
    if (!quantized.getStorageType().isInteger() ||
        !findElement(quantized.getExpressedType(), builder))
      return nullptr;
    found = builder.getIntegerType(quantized.getStorageTypeIntegralWidth(),
                                   quantized.isSigned());
  } else if (type.isInteger(1)) {
    found = builder.getI1Type();
  } else if (auto integer = dyn_cast<IntegerType>(type)) {
    found = builder.getIntegerType(integer.getWidth(), !integer.isUnsigned());
  } else if (type.isIndex()) {
    found = builder.getIntegerType(64, /*isSigned=*/true);
  } else if (auto row = lookUpType(&ElementFacts::name,
                                   llvm::formatv("{0}", type).str())) {
    found = toMlirType(*row, builder.getContext());
  }
  return found && isDialectElement(found) ? found : nullptr;
}

void surveyType(Type type, Builder &builder, Survey &survey) {
  if (auto tuple = dyn_cast<TupleType>(type)) {
    for (Type part : tuple.getTypes())
      surveyType(part, builder, survey);
    return;
  }
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || !findElement(tensor.getElementType(), builder))
    survey.noteUnsupported(
        "types", llvm::formatv("{0}", tensor ? tensor.getElementType() : type));
}

SmallVector<RankedTensorType> listTensors(TypeRange types) {
  SmallVector<RankedTensorType> tensors;
  for (Type type : types) {
    if (auto tuple = dyn_cast<TupleType>(type))
      tensors.append(listTensors(tuple.getTypes()));
    else if (auto tensor = dyn_cast<RankedTensorType>(type))
      tensors.push_back(tensor);
    else
      refuse(llvm::formatv("the type {0}", type));
  }
  return tensors;
}

bool isQuantized(RankedTensorType type) {
  return isa<quant::QuantizedType>(type.getElementType());
}

static Type getElement(Type type, Builder &builder) {
  Type found = findElement(type, builder);
  if (!found)
    refuse(llvm::formatv("the type {0}", type));
  return found;
}

Type getStorageType(RankedTensorType type, Builder &builder) {
  return getElement(type.getElementType(), builder);
}

Type getExpressedType(RankedTensorType type, Builder &builder) {
  Type storage = getStorageType(type, builder);
  auto quantized = dyn_cast<quant::QuantizedType>(type.getElementType());
  return quantized ? getElement(quantized.getExpressedType(), builder)
                   : storage;
}

/// The scales and the si64 zero points, ready to broadcast to `x`.
static std::pair<Term, Term> getParameters(Term x, RankedTensorType type) {
  GraphBuilder &builder = x.getBuilder();
  Type expressed = getExpressedType(type, builder);
  if (auto whole = dyn_cast<quant::UniformQuantizedType>(type.getElementType()))
    return {builder.scalar(whole.getScale(), expressed),
            builder.ints(whole.getZeroPoint()).reshape({})};
  auto perAxis =
      cast<quant::UniformQuantizedPerAxisType>(type.getElementType());
  int64_t axis = x.normalize(perAxis.getQuantizedDimension()),
          count = std::ssize(perAxis.getScales());
  require(areCompatible(x.extent(axis), count) &&
              std::ssize(perAxis.getZeroPoints()) == count,
          "needs a scale for each place along the quantised axis");
  Shape shape(x.rank(), 1);
  shape[axis] = count;
  auto scales = llvm::map_to_vector(perAxis.getScales(), [&](double scale) {
    return Attribute(builder.getFloatAttr(expressed, scale));
  });
  return {builder.constant(DenseElementsAttr::get(
              RankedTensorType::get(shape, expressed), scales)),
          builder.ints(perAxis.getZeroPoints()).reshape(shape)};
}

Term dequantize(Term codes, RankedTensorType type) {
  auto [scale, zero] = getParameters(codes, type);
  if (getBitWidth(codes.type()) > 8 || scale.type().isF64() ||
      !type.hasStaticShape() || type.getNumElements() == 0)
    return (codes.toIndex() - zero).castLike(scale) * scale;
  // The compiler keeps the codes of this op as they are.
  GraphBuilder &builder = codes.getBuilder();
  return builder.emit(
      "dequantize", {codes, scale, zero.castLike(codes), {}},
      builder.getNamedAttr("dtype", TypeAttr::get(scale.type())),
      scale.type())[0];
}

Term quantize(Term x, RankedTensorType type) {
  auto quantized = cast<quant::QuantizedType>(type.getElementType());
  GraphBuilder &builder = x.getBuilder();
  auto [scale, zero] = getParameters(x, type);
  Term rounded = (x.castLike(scale) / scale + zero.castLike(scale))
                     .apply("rint")
                     .toIndex();
  auto getBound = [&](int64_t bound) {
    return builder.ints(bound).reshape({});
  };
  return clip(rounded, getBound(quantized.getStorageTypeMin()),
              getBound(quantized.getStorageTypeMax()))
      .cast(getStorageType(type, builder));
}

/// Integers of less than a byte, which MLIR and makeConstant pack differently.
static Bytes packSmallIntegers(DenseIntElementsAttr dense, int64_t count) {
  unsigned width = dense.getElementType().getIntOrFloatBitWidth();
  width = width == 1 ? 8 : width;
  auto bytes =
      std::make_shared<std::string>(llvm::divideCeil(count * width, 8), '\0');
  auto next = dense.begin();
  for (int64_t bit = 0; bit < count * width; bit += width, ++next) {
    char &byte = (*bytes)[bit / 8];
    byte = static_cast<char>(byte | (*next).getZExtValue() << bit % 8);
  }
  return {*bytes, bytes};
}

Term readConstant(GraphBuilder &builder, Attribute value, RankedTensorType type,
                  const std::shared_ptr<const void> &owner) {
  Type element = getStorageType(type, builder);
  RankedTensorType whole =
      getConstantType(type.getShape(), element, "the constant");
  auto elements = dyn_cast_if_present<ElementsAttr>(value);
  auto stated =
      elements ? dyn_cast<RankedTensorType>(elements.getType()) : nullptr;
  require(stated && stated.getShape() == type.getShape() &&
              (isQuantized(type)
                   ? stated.getElementType().isInteger(getBitWidth(element))
                   : stated.getElementType() == type.getElementType()),
          "needs a value of its result's type");
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value)) {
    require(resource.getRawHandle().getBlob(),
            "its value was left out when the program was printed");
    if (getBitWidth(element) < 8 && !element.isInteger(1))
      refuse("a resource of elements under a byte");
    return makeConstant(builder, whole,
                        {llvm::toStringRef(resource.getData()), owner},
                        "the constant");
  }
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  if (!dense)
    refuse("a constant that is not dense");
  if (whole.getNumElements() == 0)
    return makeConstant(builder, whole, {}, "the constant");
  RankedTensorType stored = dense.isSplat() ? whole.clone(Shape()) : whole;
  Bytes bytes = getBitWidth(element) < 8
                    ? packSmallIntegers(cast<DenseIntElementsAttr>(dense),
                                        stored.getNumElements())
                    : Bytes{llvm::toStringRef(dense.getRawData()), owner};
  return makeConstant(builder, stored, bytes, "the constant")
      .broadcast(whole.getShape());
}

} // namespace mps::stablehlo
