#include "dialect/IR/Dialect.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mps {

static ParseResult parseWeightHandle(AsmParser &parser,
                                     FailureOr<WeightHandle> &handle) {
  handle = parser.parseResourceHandle<WeightHandle>();
  return LogicalResult(handle);
}

static void printWeightHandle(AsmPrinter &printer, const WeightHandle &handle) {
  printer.printResourceHandle(handle);
}

template <typename Enum>
static ParseResult parseEnumCase(AsmParser &parser, Enum &value) {
  StringRef keyword;
  if (parser.parseKeyword(&keyword))
    return failure();
  for (const std::string &spelling : {keyword.upper(), keyword.lower()}) {
    if (std::optional<Enum> known = symbolizeEnum<Enum>(spelling)) {
      value = *known;
      return success();
    }
  }
  return parser.emitError(parser.getNameLoc())
         << "'" << keyword << "' is not a case of this attribute";
}

template <typename Enum>
static void printEnumCase(AsmPrinter &printer, Enum value) {
  printer << stringifyEnum(value);
}

Attribute ExtentsAttr::parse(AsmParser &parser, Type) {
  parser.emitError(parser.getNameLoc(), "symbolic extents cannot be read");
  return nullptr;
}

void ExtentsAttr::print(AsmPrinter &printer) const {
  printer << "<";
  llvm::interleaveComma(getValues(), printer,
                        [&](const Extent &value) { printer << value.str(); });
  printer << ">";
}

bool isInt64Attr(Attribute attr) {
  auto integer = dyn_cast<IntegerAttr>(attr);
  return integer && integer.getValue().getBitWidth() <= 64;
}

bool isDoubleAttr(Attribute attr) {
  auto number = dyn_cast<FloatAttr>(attr);
  return number && number.getType().getIntOrFloatBitWidth() <= 64;
}

bool isFlagSet(Attribute attr) {
  auto truth = dyn_cast_if_present<BoolAttr>(attr);
  return truth ? truth.getValue() : attr != nullptr;
}

IntegerAttr getIntAttr(MLIRContext *context, int64_t value) {
  Builder builder(context);
  bool isSmall = llvm::isUInt<32>(value);
  return builder.getIntegerAttr(
      builder.getIntegerType(isSmall ? 32 : 64, !isSmall), value);
}

unsigned getBitWidth(Type elementType) {
  auto complex = dyn_cast<ComplexType>(elementType);
  return complex ? 2 * getBitWidth(complex.getElementType())
                 : elementType.getIntOrFloatBitWidth();
}

Type getPartType(Type elementType) {
  auto complex = dyn_cast<ComplexType>(elementType);
  return complex ? complex.getElementType() : elementType;
}

Type getWideType(Type elementType) {
  if (auto complex = dyn_cast<ComplexType>(elementType))
    return ComplexType::get(getWideType(complex.getElementType()));
  return isa<Float16Type, BFloat16Type>(elementType)
             ? Float32Type::get(elementType.getContext())
             : elementType;
}

int64_t getInt64(const APInt &value, Type type) {
  if (type.isUnsignedInteger() || type.isInteger(1))
    return static_cast<int64_t>(value.getLimitedValue(INT64_MAX));
  return value.trySExtValue().value_or(INT64_MAX);
}

int64_t getInt64(IntegerAttr attr) {
  return getInt64(attr.getValue(), attr.getType());
}

SmallVector<int64_t> getInt64s(DenseIntElementsAttr attr) {
  return llvm::map_to_vector(attr, [&](const APInt &value) {
    return getInt64(value, attr.getElementType());
  });
}

} // namespace mps

#include "dialect/IR/Enums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "dialect/IR/Attributes.cpp.inc"

void mps::MPSDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dialect/IR/Attributes.cpp.inc"
      >();
}
