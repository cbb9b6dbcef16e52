#include "dialect/Formats/Bytecode/Container.h"
#include "test/unit/dialect/LoadedGraph.h"

#include <gmock/gmock.h>
#include <random>

namespace mps::test {
namespace {

using testing::HasSubstr;

/// The one-byte varint of a number below 128.
char encode(uint64_t value) { return static_cast<char>((value * 2) + 1); }

/// The sample as bytecode, with ways to change it in place.
class Scan : public testing::Test {
protected:
  char *locate(Cursor cursor) {
    return bytes.data() + (cursor.readBytes(0).data() - bytes.data());
  }

  /// The first attribute of `dialect` with this code.
  char *findAttribute(llvm::StringRef dialect, uint64_t code) {
    for (const Container::Entry &entry : container.attributes)
      if (entry.dialect == dialect && *locate(entry.bytes) == encode(code))
        return locate(entry.bytes);
    throw std::logic_error("the sample has no such attribute");
  }

  /// The record of the reshape: a single absent slot.
  char *findReshapeRecord() {
    for (const Cursor &record : container.propertyRecords)
      if (record.size() == 1 && *locate(record) == encode(0))
        return locate(record);
    throw std::logic_error("the sample has no such record");
  }

  void rename(const std::string &from, const std::string &to) {
    bytes.replace(bytes.find(from + '\0'), to.size(), to);
  }

  std::string bytes = LoadedGraph(sampleText).write();
  Container container = Container::read(bytes);
};

TEST(Cursor, ReadsVarIntsOfEveryLength) {
  using namespace std::string_literals;
  std::string data =
      "\x0B\xB2\x04\x00\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x0B\x02"s;
  Cursor cursor(data);
  EXPECT_EQ(cursor.readVarInt(), 5U);
  EXPECT_EQ(cursor.readVarInt(), 300U);
  EXPECT_EQ(cursor.readVarInt(), UINT64_MAX);
  EXPECT_EQ(cursor.readSignedVarInt(), -3);
  EXPECT_THROW(cursor.readVarInt(), DamageError);
}

TEST_F(Scan, ListsAllUnknownOpsAndAttributeCodes) {
  rename("conv_2d", "conv_9d");
  rename("sigmoid", "sigmund");
  *findAttribute("mps", 10) = encode(77);
  *findAttribute("mps", 22) = encode(78);
  LoadedGraph graph(bytes);
  EXPECT_TRUE(graph.isUnsupported);
  EXPECT_THAT(graph.error, HasSubstr("ops: mps.conv_9d, mps.sigmund"));
  EXPECT_THAT(graph.error, HasSubstr("attribute codes: 77, 78"));

  ASSERT_EQ(graph.summary.functions.size(), 1U);
  const ModelSummary::Port &input = graph.summary.functions[0].arguments.at(0);
  EXPECT_EQ(input.name, "image");
  EXPECT_EQ(input.type, "tensor<1x1x3x3xf32>");
  EXPECT_EQ(graph.summary.size.weightBytes, 4U);
}

TEST_F(Scan, ReportsAFilledSlotOfUnknownMeaning) {
  *findReshapeRecord() = encode(1);
  LoadedGraph graph(bytes);
  EXPECT_TRUE(graph.isUnsupported);
  EXPECT_THAT(graph.error, HasSubstr("slot 0 of mps.reshape"));
}

TEST_F(Scan, ReportsAnUnknownEnumValue) {
  findAttribute("mps", 22)[1] = encode(99);
  LoadedGraph graph(bytes);
  EXPECT_TRUE(graph.isUnsupported);
  EXPECT_THAT(graph.error, HasSubstr("layout has the unknown value 99"));
}

TEST_F(Scan, RefusesBytesLeftInARecord) {
  // A permute takes the same operands, but has no slot.
  rename("reshape", "permute");
  LoadedGraph graph(bytes);
  EXPECT_FALSE(graph.isUnsupported);
  EXPECT_THAT(graph.error, HasSubstr("1 bytes left over"));
  EXPECT_THAT(graph.error, HasSubstr("mps.permute"));
}

TEST_F(Scan, RefusesAnAttributeThatContainsItself) {
  char *array = findAttribute("builtin", 0);
  for (auto [index, entry] : llvm::enumerate(container.attributes))
    if (locate(entry.bytes) == array)
      array[2] = encode(index);
  EXPECT_THAT(LoadedGraph(bytes).error, HasSubstr("contains itself"));
}

TEST_F(Scan, RefusesAConstantThatDoesNotFitItsType) {
  // The shape constant has 4 bytes, and the strides have 8 for each element.
  char *shape = nullptr;
  char *strides = nullptr;
  for (const Container::Entry &entry : container.attributes)
    if (entry.dialect == "builtin" && *locate(entry.bytes) == encode(18))
      (entry.bytes.size() == 7 ? shape : strides) = locate(entry.bytes);
  ASSERT_TRUE(shape && strides);
  shape[1] = strides[1];
  EXPECT_THAT(LoadedGraph(bytes).error,
              HasSubstr("a constant of 4 bytes does not fit"));
}

TEST_F(Scan, RefusesEveryTruncation) {
  for (size_t size = 0; size < bytes.size(); ++size) {
    LoadedGraph graph(bytes.substr(0, size));
    EXPECT_NE(graph.error, "") << size;
    EXPECT_FALSE(graph.isUnsupported) << size;
  }
}

TEST_F(Scan, RefusesOrFaithfullyKeepsChangedBytes) {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string changed = bytes;
    for (int edits = 1 + (round % 2); edits > 0; --edits)
      changed[random() % changed.size()] = static_cast<char>(random());
    LoadedGraph graph(changed);
    if (graph.root)
      EXPECT_EQ(LoadedGraph(graph.write()).print(), graph.print()) << round;
    else
      EXPECT_NE(graph.error, "") << round;
  }
}

} // namespace
} // namespace mps::test
