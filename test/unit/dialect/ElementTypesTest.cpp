#include "dialect/IR/ElementTypes.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinTypes.h"

#include <gmock/gmock.h>

namespace mps::test {
namespace {

TEST(ElementTypes, EachRowAgreesWithMlir) {
  mlir::MLIRContext context;
  for (const ElementFacts &row : getElementTable()) {
    if (!isModelType(row.type))
      continue;
    SCOPED_TRACE(row.name);
    mlir::Type type = mlir::parseType(row.name, &context);
    EXPECT_TRUE(toMlirType(row.type, &context) == type);
    EXPECT_EQ(toElementType(mlir::UnrankedTensorType::get(type)), row.type);

    mlir::Type part = toMlirType(row.part, &context);
    EXPECT_EQ(part.getIntOrFloatBitWidth(), unsigned(row.bitWidth));
    if (auto real = dyn_cast<mlir::FloatType>(part))
      EXPECT_EQ(real.getFPMantissaWidth(), row.fractionBits + 1U);
  }
}

TEST(ElementTypes, AnUnknownTypeIsNamed) {
  mlir::MLIRContext context;
  for (std::string name : {"f80", "complex<f64>", "complex<si8>", "i32", "si1",
                           "ui128", "index", "f8E4M3FNUZ"})
    EXPECT_THAT([&] { toElementType(mlir::parseType(name, &context)); },
                testing::ThrowsMessage<std::runtime_error>(
                    "the element type " + name + " is not supported"));
}

} // namespace
} // namespace mps::test
