#include "tools/Common/Literal.h"

#include <gmock/gmock.h>

namespace mps::test {
namespace {

using testing::HasSubstr;

/// The type and the bytes in hexadecimal, or the error.
std::string parse(llvm::StringRef text) {
  llvm::Expected<Tensor> array = parseLiteral(text);
  if (!array)
    return toString(array.takeError());
  return array->view().getSpec().str() + " " +
         llvm::toHex(array->view().getBytes());
}

TEST(Literal, ReadsListsSplatsAndScalars) {
  EXPECT_EQ(parse("2x2xui8=1,2,3,255"), "2x2xui8 010203FF");
  EXPECT_EQ(parse("2x2xi8=[1 2][3 -128]"), "2x2xsi8 01020380");
  EXPECT_EQ(parse("2xf16=0.5"), "2xf16 00380038");
  EXPECT_EQ(parse("f32=-2"), "f32 000000C0");
  EXPECT_EQ(parse("3xi1=true,0,1"), "3xi1 010001");
  EXPECT_EQ(parse("0x3xf32="), "0x3xf32 ");
}

TEST(Literal, KeepsAllBitsOfLargeIntegers) {
  EXPECT_EQ(parse("ui64=18446744073709551615"), "ui64 FFFFFFFFFFFFFFFF");
  EXPECT_EQ(parse("si64=9007199254740993"), "si64 0100000000002000");
}

TEST(Literal, RoundsFloatsToNearestEven) {
  EXPECT_EQ(parse("2xbf16=257,259"), "2xbf16 80438243");
  EXPECT_EQ(parse("3xf16=2049,-0,-inf"), "3xf16 0068008000FC");
}

TEST(Literal, SaysWhatIsWrong) {
  EXPECT_THAT(parse("3xf32=1,2"), HasSubstr("needs 3 values"));
  EXPECT_THAT(parse("si8=128"), HasSubstr("does not fit si8"));
  EXPECT_THAT(parse("ui8=-1"), HasSubstr("does not fit ui8"));
  EXPECT_THAT(parse("si32=1.5"), HasSubstr("does not fit si32"));
  EXPECT_THAT(parse("f16=1e6"), HasSubstr("does not fit f16"));
  EXPECT_THAT(parse("f32=one"), HasSubstr("not a number"));
  EXPECT_THAT(parse("2x?xf32=1"), HasSubstr("not a shape"));
  EXPECT_THAT(parse("4294967296x4294967296xf32=1"), HasSubstr("no tensor can"));
  EXPECT_THAT(parse("x.npy"), HasSubstr("expected @FILE"));
}

} // namespace
} // namespace mps::test
